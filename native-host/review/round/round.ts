// One round of a review: its assignments run side by side, and each answer goes into the ledger as it comes.
import type { Effort } from '../../../shared/efforts.ts';
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import type { ReviewerName } from '../../../shared/job.ts';
import type { Stage } from '../../../shared/stages.ts';
import { distinctOmissions } from '../../context/pack/omissions.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { withArchiveNotes } from '../../dialogue/archive.ts';
import { type Conclusion, reachConclusion, STILL_ASKING } from '../../dialogue/conclusion.ts';
import { Dialogue, TooLarge } from '../../dialogue/dialogue.ts';
import { JobDialogues } from '../../dialogue/job-dialogues.ts';
import type { ModelReply } from '../../dialogue/reply.ts';
import type { SafeText } from '../../guard/safe-text.ts';
import type { Outcome, RunningJob } from '../../jobs/runner.ts';
import type { CodexChat } from '../../models/codex/model.ts';
import { recordAnswer } from './answers.ts';
import { isStale } from '../check.ts';
import { readLedger } from '../ledger/store.ts';
import { concludeRound, type Ended } from './outcome.ts';
import { basisOf, planRound } from '../plan/plan.ts';
import { type Assignment, choiceFor, type Review, type RoundPlan } from '../review.ts';
import { modelFor } from './reviewers.ts';
import { reopen } from '../rulings.ts';
import { subjectAfterSending } from '../subject/subject.ts';
import { lastStanding } from '../topic/topic.ts';
import { changeReviews, recallReviews } from '../topic/store.ts';

type RoundTerms = { review: Review; snapshot: Snapshot; dialogues: JobDialogues };

export async function runRound(
  review: Review,
  planned: RoundPlan,
  snapshot: Snapshot,
  job: RunningJob,
): Promise<Outcome> {
  const dialogues = new JobDialogues(job, review);
  const terms = { review, snapshot, dialogues };
  const { plan, results } = await runAssignments(await currentPlan(planned, terms), terms);

  const errors = results.flatMap(({ error }) => (error === undefined ? [] : [error]));
  const hasResult = errors.length < results.length || results.length === 0;
  // What the others have found is kept, and `resume` repeats only those that failed.
  const outcome = hasResult ? await concludeRound(results, { job: job.record.id, review, snapshot, plan }) : undefined;
  dialogues.publish();
  if (outcome && errors.length === 0) return { ...outcome, ...(job.record.delivery && { delivery: 'sent' }) };
  const { findings, dismissed, answer, chats } = outcome ?? {};
  if (outcome) job.update({ findings, dismissed, answer, chats });
  throw worstOf(errors, results, job);
}

/** Other jobs may have ended since this one was prepared. Once a message is out, the plan is fixed. */
async function currentPlan(plan: RoundPlan, { review, snapshot, dialogues }: RoundTerms): Promise<RoundPlan> {
  const { job } = dialogues;
  const ledger = await readLedger(review.workspace.root);
  if (dialogues.isUnderWay()) return plan;
  if (job.resumed && (await isStale(job.record, false))) throw new Failure('files_changed');
  const topic = recallReviews(job.record);
  const current = plan.basis === basisOf(ledger, topic) ? plan : (await planRound(review, snapshot)).plan;
  if (current !== plan) job.save('plan', current);
  if (review.full && review.mayReopen && lastStanding(topic)?.isBlocked) await reopen(job.record, job.record.id);
  return current;
}

/** A message that is refused as too long is planned again, as smaller ones. So is one whose Codex thread is gone. */
async function runAssignments(first: RoundPlan, terms: RoundTerms): Promise<{ plan: RoundPlan; results: Ended[] }> {
  const { review, snapshot, dialogues } = terms;
  const { job } = dialogues;
  const ended = new Map<Assignment, Ended>();
  let plan = first;
  for (;;) {
    const { assignments, round } = plan;
    dialogues.dropAllBut(assignments.map(({ number }) => number));
    if (assignments.length > 0)
      job.update({ round, notShown: distinctOmissions(assignments.flatMap(({ opening }) => opening.notShown)) });
    const due = assignments.filter((assignment) => !ended.has(assignment));
    await Promise.all(due.map(async (each) => ended.set(each, await runAssignment(each, plan, terms))));

    const lost = withLostThreads(assignments, ended);
    forgetChats(job.record, lost);
    const dropped = assignments.filter((each) => lost.includes(each) || ended.get(each)?.error instanceof TooLarge);
    if (dropped.length === 0 || job.signal.aborted) break;
    const kept = assignments.filter((assignment) => !dropped.includes(assignment));
    const smaller = await planRound(review, snapshot, { job: job.record.id, kept, dropped }).catch((error: unknown) => {
      for (const assignment of dropped) (ended.get(assignment) as Ended).error = error;
    });
    if (!smaller) break;
    plan = { ...plan, assignments: smaller.plan.assignments, starts: { ...plan.starts, ...smaller.plan.starts } };
    job.save('plan', plan);
  }
  return { plan, results: plan.assignments.map((assignment) => ended.get(assignment) as Ended) };
}

/** Codex's assignments, if it has the thread of none of them. No message has gone then, so the round can start again. */
function withLostThreads(assignments: Assignment[], ended: Map<Assignment, Ended>): Assignment[] {
  const own = assignments.filter(({ reviewer }) => reviewer === 'codex');
  const isLost = (each: Assignment): boolean => systemCode(ended.get(each)?.error) === 'codex_thread_missing';
  return own.every((each) => each.chat && isLost(each)) ? own : [];
}

/** Their reviewers go on in new chats. */
function forgetChats(record: RunningJob['record'], dead: Assignment[]): void {
  const reviewers = dead.map(({ reviewer }) => reviewer);
  if (dead.length > 0)
    changeReviews(record, ({ chats }) => ({ chats: chats.filter(({ reviewer }) => !reviewers.includes(reviewer)) }));
}

async function runAssignment(assignment: Assignment, plan: RoundPlan, terms: RoundTerms): Promise<Ended> {
  const { review, snapshot, dialogues } = terms;
  const { number, reviewer, opening, chat, findings } = assignment;
  const { job } = dialogues;
  const dialogue = new Dialogue(dialogues, {
    number,
    model: await modelFor(reviewer, snapshot, job),
    choice: choiceFor(review, reviewer),
    leastEffort: recallReviews(job.record).leastEffort,
    earlier: chat,
    about: labelOf(assignment, plan.assignments),
    checkWanted: () => refuseIfOvertaken(job, plan),
    onSend: (effort) => markSent(assignment, terms, effort),
  });

  function onReply(replies: ModelReply[], isLast: boolean): Promise<void> {
    const isFinal = isLast && replies.at(-1)?.type === 'verdict';
    const unguarded = reviewer === 'codex' && (dialogue.knownChat([])?.ref as CodexChat | undefined)?.guarded !== true;
    const said = { replies, isLast, isFinal, unguarded, effort: dialogue.summary.effort };
    return recordAnswer(assignment, said, { job: job.record.id, review, snapshot, plan });
  }
  const source = { evidence: snapshot.evidence, workspace: review.workspace };
  const end: { conclusion?: Conclusion; error?: unknown } = await reachConclusion(dialogue, {
    opening,
    source,
    objection,
    openIds: findings,
    onReply,
  }).then(
    (conclusion) => ({ conclusion }),
    (error: unknown) => ({ error: error ?? new Failure('internal') }),
  );
  await dialogue.close();
  const { conclusion, error } = end;
  const said = { hasVerdict: conclusion?.final !== undefined, text: conclusion?.text ?? '' };
  const { summary } = dialogue;
  if (conclusion && reviewer === 'chatgpt')
    summary.notes = withArchiveNotes(summary.notes, conclusion, opening, job.record);
  return { assignment, error, ...said, chat: dialogue.knownChat(assignment.handed), ...summary };
}

function objection(reply: ModelReply): SafeText | undefined {
  if (reply.type === 'verdict') return undefined;
  return reply.type === 'evidence' ? STILL_ASKING : reply.problem;
}

function stageOf(reviewer: ReviewerName): Stage {
  if (reviewer === 'chatgpt' || reviewer === 'codex') return { code: `by_${reviewer}` };
  return { code: 'by_provider', values: [reviewer] };
}

function labelOf(assignment: Assignment, all: Assignment[]): Stage[] {
  const own = all.filter(({ reviewer }) => reviewer === assignment.reviewer);
  return [
    ...(own.length < all.length ? [stageOf(assignment.reviewer)] : []),
    ...(own.length > 1 ? [{ code: 'part' as const, values: [own.indexOf(assignment) + 1, own.length] }] : []),
  ];
}

/** A later job has sent its own code, so what this one has not sent is no longer needed. */
function refuseIfOvertaken({ record, resumed }: RunningJob, { after }: RoundPlan): void {
  const isLater = (job: string): boolean => job !== record.id && !after.includes(job);
  if (resumed && Object.values(recallReviews(record).lastSent).some(isLater)) throw new Failure('superseded');
}

function markSent(
  { reviewer }: Assignment,
  { review, snapshot, dialogues: { job } }: RoundTerms,
  effort?: Effort,
): void {
  if (recallReviews(job.record).lastSent[reviewer] === job.record.id) return;
  changeReviews(job.record, ({ subject, lastSent, leastEffort = effort }) => ({
    subject: subjectAfterSending(subject, review, snapshot),
    leastEffort,
    lastSent: { ...lastSent, [reviewer]: job.record.id },
  }));
}

/** A message in doubt matters more than any other failure. */
function worstOf(errors: unknown[], results: Ended[], { record }: RunningJob): unknown {
  const isDead = (error: unknown): boolean =>
    ['chat_unavailable', 'conversation_too_long', 'codex_thread_missing', 'codex_context_full'].includes(
      systemCode(error) ?? '',
    );
  const dead = results.filter(({ error, assignment }) => isDead(error) && assignment.chat);
  forgetChats(
    record,
    dead.map(({ assignment }) => assignment),
  );
  const worst = errors.find((error) => systemCode(error) === 'outcome_unknown') ?? errors[0];
  if (!dead.some(({ error }) => error === worst)) return worst;
  const fix = 'Review again: the topic goes on in a new chat, with its open findings.';
  return new Failure((worst as Failure).code, undefined, fix);
}
