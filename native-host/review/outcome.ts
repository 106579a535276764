// Turns a settled round into the job's result and the topic's next state.
import { REVIEWER_NAMES } from '../../shared/findings.ts';
import type { Finding, JobResult } from '../../shared/job.ts';
import { distinctWords, phrase, type Wording } from '../../shared/phrases.ts';
import { firstFew, paragraphs } from '../../shared/text.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import type { KnownChat } from '../dialogue/dialogue.ts';
import { redact } from '../guard/redact.ts';
import { safeName } from '../guard/text.ts';
import type { Outcome } from '../jobs/runner.ts';
import type { JobRecord } from '../jobs/store.ts';
import { readDismissals } from './dismissals.ts';
import { isNear } from './findings.ts';
import { scopePhrase } from './prompts.ts';
import type { Report } from './reports.ts';
import type { Assignment, Review, RoundPlan } from './review.ts';
import { readReviewedCode } from './reviewed-code.ts';
import { settle, standing } from './settle.ts';
import { type ReviewChat, reviewersOf, type ReviewTopic, type Round, type Vote } from './topic.ts';
import { recallReviews, rememberReviews } from './topic-store.ts';

const MOST_NAMED = 10;

/** An assignment that has ended, with its report or with an error. */
export type Ended = {
  assignment: Assignment;
  report: Report;
  error?: unknown;
  /** What the reviewer wrote around its verdict. */
  text: string;
  chat?: KnownChat;
  link: string | null;
  model?: string;
  notes: Wording[];
  /** Those that ended before a `resume` go first again, so that their findings keep their ids. */
  order: number;
};

export async function recordRound(
  plan: RoundPlan,
  results: Ended[],
  review: Review,
  snapshot: Snapshot,
  job: JobRecord,
): Promise<Outcome> {
  const { topic, carried = [] } = plan;
  const reports = [
    ...carried.map(restated),
    ...results.toSorted((a, b) => a.order - b.order).map(({ report }) => report),
  ];
  const dismissals = readDismissals(review.workspace.root);
  const code = await readReviewedCode(snapshot, [
    ...[...topic.open, ...dismissals].map(({ finding }) => finding),
    ...reports.flatMap(({ claims }) => claims),
  ]);
  const latest = recallReviews(job);
  const terms = { request: { ...plan.request, job: job.id }, dismissals, latest };
  const { why, stuck, isLate, ...settled } = settle(topic, code, reports, terms);

  const { verdict, findings, fixed, dismissed, notShown } = settled.round;
  const notes = [
    why,
    verdict === 'changes_requested' && hotSpotNote(findings, topic.rounds),
    stuck.length > 0 && blockedNote(stuck, job),
    ...distinctWords(carried.map(({ reviewer }) => phrase('not_asked_again', REVIEWER_NAMES[reviewer]))),
    ...scopeNotes(snapshot),
    isLate && phrase('late_round'),
  ].filter((note) => note !== undefined && note !== false);
  const answer = redact(answerOf(results)) || null;
  const model = [...new Set(results.flatMap((result) => result.model ?? []))].join(', ') || job.model;
  const round: Round = { ...settled.round, at: new Date().toISOString(), model, answer, notes };
  const next = isLate
    ? { ...latest, ...settled.topic }
    : { ...settled.topic, rounds: [...topic.rounds, round], chats: chatsAfter(plan, results) };
  rememberReviews(job, next);

  return {
    state: stuck.length > 0 ? 'blocked' : 'completed',
    verdict,
    answer,
    findings,
    fixed,
    dismissed,
    notShown,
    model,
    ...extentOf(snapshot),
    link: [...results, ...topic.chats].find(({ link }) => link)?.link ?? null,
    chats:
      results.length > 1
        ? results.map(({ report: { reviewer }, link, model: own }) => ({ reviewer, link, model: own }))
        : undefined,
    notes: [...notes, ...distinctWords(results.flatMap((result) => result.notes))],
  };
}

/** A vote of the last round, as a report that names the same findings again. */
function restated({ reviewer, verdict, findings }: Vote): Report {
  const claims = findings.map((id) => ({ id, file: '', line: null, quote: '', title: '', detail: '' }));
  return { reviewer, verdict, claims, fixed: [], sent: [], fetched: [], omitted: [], findingsShown: [] };
}

export function standingOutcome(topic: ReviewTopic, review: Review, snapshot: Snapshot): Outcome {
  const { answer, notShown } = topic.rounds.at(-1) as Round;
  const { verdict, findings, dismissed, why } = standing(topic, readDismissals(review.workspace.root));
  const round = topic.rounds.length;
  const note = phrase('verdict_stands', round);
  const notes = [note, ...(why ? [why] : []), ...scopeNotes(snapshot)];
  return {
    verdict,
    answer,
    findings,
    dismissed,
    notShown,
    round,
    link: topic.chats[0]?.link ?? null,
    notes,
    ...extentOf(snapshot),
  };
}

const extentOf = ({ scope }: Snapshot): Pick<JobResult, 'reviewed' | 'paths'> => ({
  reviewed: scopePhrase(scope),
  paths: scope.paths?.specs,
});

export function scopeNotes({ leftOut, scope }: Snapshot): Wording[] {
  if (leftOut.length === 0) return [];
  return [
    phrase(
      scope.type === 'staged' ? 'unstaged_edits' : 'uncommitted_edits',
      firstFew(leftOut.map(safeName), MOST_NAMED),
    ),
  ];
}

function answerOf(results: Ended[]): string {
  return paragraphs(
    ...results.map((result, _, all) => {
      const {
        text,
        report: { reviewer },
      } = result;
      const own = all.filter(({ report }) => report.reviewer === reviewer);
      const part = own.length > 1 ? `, part ${own.indexOf(result) + 1}` : '';
      return text && all.length > 1 ? `${REVIEWER_NAMES[reviewer]}${part}: ${text}` : text;
    }),
  );
}

/** A round that builds on the last keeps the chats that it did not use, as the next change may be in their files. */
function chatsAfter({ topic, request }: RoundPlan, results: Ended[]): ReviewChat[] {
  const used = results.flatMap(({ assignment: { reviewer, paths, chat: earlier }, chat }) =>
    chat ? { ...chat, reviewer, paths: [...new Set([...(earlier?.paths ?? []), ...paths])] } : [],
  );
  const isUnused = (chat: ReviewChat): boolean =>
    reviewersOf(request.reviewer).includes(chat.reviewer) &&
    !results.some(({ assignment }) => JSON.stringify(assignment.chat?.ref) === JSON.stringify(chat.ref));
  return [...used, ...(request.incremental ? topic.chats.filter(isUnused) : [])];
}

/** Notes are in dualbrain's voice, so they name only a file that exists. */
const named = ({ id, file, line, verified }: Finding): string => (verified ? `${id} at ${safeName(file)}:${line}` : id);

function blockedNote(stuck: Finding[], { id, topic }: JobRecord): Wording {
  const name = topic !== null && /^\w[\w ./-]*$/.test(topic) ? `"${topic}"` : 'TOPIC';
  return phrase('blocked', stuck.map(named).join(', '), name, id, stuck[0]?.id ?? '', id);
}

/** Says so when this round and the two before it have all hit one place, and it is still yielding new findings. */
function hotSpotNote(findings: Finding[], earlier: Round[]): Wording | undefined {
  // A round with no verdict only carries findings over.
  const lastTwo = earlier.filter(({ verdict }) => verdict !== 'incomplete').slice(-2);
  const wasHit = (finding: Finding, { findings: then }: Round): boolean =>
    then.some((other) => other.id !== finding.id && isNear(finding, other));
  const hot = findings.filter(
    (finding) => !finding.status && lastTwo.filter((round) => wasHit(finding, round)).length === 2,
  );
  return hot.length > 0 ? phrase('hot_spot', hot.map(named).join(', ')) : undefined;
}
