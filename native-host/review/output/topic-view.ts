// What a review's page shows of its topic, and what its form for the next round starts with.
import { reviewerOption } from '../../../shared/findings.ts';
import type { JobView, ReviewOptions } from '../../../shared/popup-messages.ts';
import { type Scope, subjectKind } from '../../context/snapshot/scope.ts';
import { openSnapshot } from '../../context/snapshot/snapshot.ts';
import { jobPath, type JobRecord } from '../../jobs/store.ts';
import { readStoredField, unlessDamaged } from '../../system/stored.ts';
import { withRulings } from '../ledger/ruled.ts';
import { TASK_MIGRATION } from '../migration/tasks.ts';
import type { Review } from '../review.ts';
import { type Subject, subjectOf } from '../subject/subject.ts';
import { lastStanding } from '../topic/topic.ts';
import { recallReviews } from '../topic/store.ts';

type TopicView = Pick<JobView, 'rounds' | 'isBlocked' | 'openFindings' | 'fixedSince' | 'nextRound'>;

export function reviewOf(job: string): Review | undefined {
  try {
    return readStoredField(jobPath(job, 'task.json'), 'task', TASK_MIGRATION)?.review;
  } catch (error) {
    return unlessDamaged(error);
  }
}

/** The topic's, or the job's own if that is an audit or a document, or the topic has had no round. */
export function subjectAfter(record: JobRecord): Subject | undefined {
  const { subject, rounds } = recallReviews(record);
  const round = rounds.find(({ job }) => job === record.id);
  if (subject && !(round && subjectKind(round.scope))) return subject;
  const [review, snapshot] = [reviewOf(record.id), openSnapshot(jobPath(record.id))];
  return review && snapshot ? subjectOf(review, snapshot) : subject;
}

export function topicViewOf(record: JobRecord): TopicView {
  const topic = recallReviews(record);
  const last = lastStanding(topic);
  const latest = topic.rounds.at(-1)?.job ?? record.id;
  const isOpen = (id: string): boolean => !last || [...last.findings, ...last.dismissed].some((each) => each.id === id);
  const subject = subjectAfter(record);
  const { model, effort } = subject?.reviewers[0] ?? {};
  return {
    rounds: topic.rounds.map((round) => ({
      id: round.job,
      verdict: withRulings(round.job, round).verdict ?? round.verdict,
    })),
    isBlocked: latest === record.id ? last?.isBlocked : undefined,
    openFindings: last?.findings ?? [],
    fixedSince: record.findings.map(({ id }) => id).filter((id) => !isOpen(id)),
    nextRound: subject && {
      // A topic with a round knows its own range, as it does for every other face.
      ...(topic.subject && !subjectKind(subject.scope) ? {} : optionsOf(subject.scope)),
      path: subject.scope.paths?.specs,
      topic: record.topic ?? undefined,
      reviewer: reviewerOption(subject.reviewers),
      focus: reviewOf(latest)?.focus,
      model,
      effort,
    },
  };
}

function optionsOf(scope: Scope): ReviewOptions {
  if (scope.audit) return { audit: scope.audit.specs };
  if (scope.document) return { document: scope.document.file ?? '' };
  if (scope.type === 'base') return { base: scope.ref, head: scope.head };
  if (scope.type === 'commit') return { commit: scope.ref };
  return scope.type === 'staged' ? { staged: true } : { since: scope.since };
}
