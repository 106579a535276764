// One round of a review: its assignments run side by side, and their reports are settled.
import { Failure, systemCode } from '../../shared/errors/index.ts';
import type { Stage } from '../../shared/stages.ts';
import { distinctOmissions } from '../context/pack/omissions.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import { type Conclusion, reachConclusion, STILL_ASKING } from '../dialogue/conclusion.ts';
import { Dialogue, TooLarge } from '../dialogue/dialogue.ts';
import { JobDialogues } from '../dialogue/job-dialogues.ts';
import type { Claim, ModelReply } from '../dialogue/reply.ts';
import { wholeFiles } from '../dialogue/serve-evidence.ts';
import type { SafeText } from '../guard/safe-text.ts';
import type { Outcome, RunningJob } from '../jobs/runner.ts';
import type { CodexChat } from '../models/codex/model.ts';
import { type Ended, recordRound, standingOutcome } from './outcome.ts';
import { planRound } from './plan.ts';
import type { Report } from './reports.ts';
import { type Assignment, choiceFor, type Review, type RoundPlan } from './review.ts';
import { modelFor } from './reviewers.ts';
import { isOvertaken } from './topic.ts';
import { recallReviews, rememberReviews } from './topic-store.ts';

type RoundTerms = { review: Review; snapshot: Snapshot; dialogues: JobDialogues };

export async function runRound(
  review: Review,
  planned: RoundPlan,
  snapshot: Snapshot,
  job: RunningJob,
): Promise<Outcome> {
  const dialogues = new JobDialogues(job, review);
  const terms = { review, snapshot, dialogues };
  let plan = await currentPlan(planned, terms);
  const { carried = [] } = plan;
  if (plan.assignments.length + carried.length === 0) return standingOutcome(plan.topic, review, snapshot);

  const ended = new Map<Assignment, Omit<Ended, 'order'>>();
  for (;;) {
    const { topic, assignments } = plan;
    dialogues.dropAllBut(assignments.map(({ number }) => number));
    job.update({
      round: topic.rounds.length + 1,
      notShown: distinctOmissions(assignments.flatMap(({ opening }) => opening.notShown)),
    });
    const due = assignments.filter((assignment) => !ended.has(assignment));
    await Promise.all(
      due.map(async (assignment) => ended.set(assignment, await runAssignment(assignment, assignments, terms))),
    );

    const dropped = assignments.filter((assignment) => ended.get(assignment)?.error instanceof TooLarge);
    if (dropped.length === 0 || job.signal.aborted) break;
    const kept = assignments.filter((assignment) => !dropped.includes(assignment));
    const smaller = await planRound(review, snapshot, topic, { kept, dropped }).catch((error: unknown) => {
      for (const assignment of dropped) (ended.get(assignment) as Ended).error = error;
    });
    if (!smaller) break;
    job.save('plan', (plan = { ...smaller, request: plan.request, carried }));
  }

  const reported = job.load<{ numbers: number[] }>('reported')?.numbers ?? [];
  const results = plan.assignments.map((assignment): Ended => {
    const place = reported.indexOf(assignment.number);
    return { ...(ended.get(assignment) as Ended), order: place < 0 ? reported.length : place };
  });
  const errors = results.flatMap(({ error }) => (error === undefined ? [] : [error]));
  // What the others have found is kept, and `resume` repeats only those that failed.
  const outcome =
    errors.length < results.length + carried.length
      ? await recordRound(plan, results, review, snapshot, job.record)
      : undefined;
  dialogues.publish();
  if (outcome && errors.length === 0) return { ...outcome, ...(job.record.delivery && { delivery: 'sent' }) };
  const { findings, dismissed, answer, chats } = outcome ?? {};
  if (outcome) job.update({ findings, dismissed, answer, chats });
  const numbers = results.flatMap(({ error, assignment }) => (error === undefined ? assignment.number : []));
  if (outcome) job.save('reported', { numbers: [...new Set([...reported, ...numbers])] });
  throw worstOf(errors, results, job);
}

/** An earlier job on the topic may have ended since this one was prepared. Once a message is out, the plan is fixed. */
async function currentPlan(plan: RoundPlan, { review, snapshot, dialogues }: RoundTerms): Promise<RoundPlan> {
  const { job } = dialogues;
  const { id } = job.record;
  if (dialogues.isUnderWay()) return plan;
  const topic = recallReviews(job.record);
  refuseIfOvertaken(job);
  if (job.resumed && (await snapshot.isStale()))
    throw new Failure(
      'superseded',
      'The files have changed since this review was prepared. Nothing was sent.',
      'Run the review again.',
    );
  const isAsPlanned =
    topic.rounds.at(-1)?.job === plan.topic.rounds.at(-1)?.job &&
    [plan.topic.unfinished, id].includes(topic.unfinished);
  if (isAsPlanned) return plan;
  const fresh = await planRound(review, snapshot, topic);
  job.save('plan', fresh);
  return fresh;
}

function refuseIfOvertaken({ record, resumed }: RunningJob): void {
  if (resumed && isOvertaken(recallReviews(record), record.id)) throw new Failure('superseded');
}

async function runAssignment(
  assignment: Assignment,
  all: Assignment[],
  { review, snapshot, dialogues }: RoundTerms,
): Promise<Omit<Ended, 'order'>> {
  const { number, reviewer, opening, chat, findings } = assignment;
  const { job } = dialogues;
  const dialogue = new Dialogue(dialogues, {
    number,
    model: await modelFor(reviewer, snapshot, job),
    choice: choiceFor(review, reviewer),
    earlier: chat,
    about: labelOf(assignment, all),
    checkWanted: () => refuseIfOvertaken(job),
    onSend: () => markUnfinished(job),
  });
  const source = { evidence: snapshot.evidence, workspace: review.workspace };
  const end: { conclusion?: Conclusion; error?: unknown } = await reachConclusion(dialogue, {
    opening,
    source,
    objection,
    openIds: findings,
  }).then(
    (conclusion) => ({ conclusion }),
    (error: unknown) => ({ error: error ?? new Failure('internal') }),
  );
  await dialogue.close();
  const known = dialogue.knownChat(assignment.handed);
  const unguarded = reviewer === 'codex' && (known?.ref as CodexChat | undefined)?.guarded !== true;
  const report = { ...reportOf(assignment, end.conclusion), unguarded };
  return { assignment, report, error: end.error, text: end.conclusion?.text ?? '', chat: known, ...dialogue.summary };
}

function objection(reply: ModelReply): SafeText | undefined {
  if (reply.type === 'verdict') return undefined;
  return reply.type === 'evidence' ? STILL_ASKING : reply.problem;
}

function reportOf({ reviewer, paths, findings, omitted }: Assignment, conclusion: Conclusion | undefined): Report {
  const { replies = [], final, covered = [] } = conclusion ?? {};
  // Asked only to mend its form, a reviewer cannot take back an objection.
  const objects = replies.some((reply) => reply.objects);
  // What is listed beside a request for evidence is a suspicion, which the conclusion replaces. Any other finding stays.
  const given = replies.flatMap((reply) => (final && reply.type === 'evidence' ? [] : reply.claims));
  const isRatedElsewhere = ({ file, line, title }: Claim): boolean =>
    given.some((other) => other.severity && other.file === file && (other.title === title || other.line === line));
  const claims = given.filter(
    (claim) => claim.severity || findings.includes(claim.id ?? '') || !isRatedElsewhere(claim),
  );
  return {
    reviewer,
    verdict: final ? (objects ? 'changes_requested' : 'approved') : null,
    claims,
    fixed: final?.type === 'verdict' ? final.fixed : [],
    sent: paths,
    fetched: wholeFiles(covered),
    omitted,
    findingsShown: findings,
  };
}

function labelOf(assignment: Assignment, all: Assignment[]): Stage[] {
  const own = all.filter(({ reviewer }) => reviewer === assignment.reviewer);
  return [
    ...(own.length < all.length ? [{ code: `by_${assignment.reviewer}` } as const] : []),
    ...(own.length > 1 ? [{ code: 'part' as const, values: [own.indexOf(assignment) + 1, own.length] }] : []),
  ];
}

/** A later job that has begun a round keeps the mark: the chats saw its code last. */
function markUnfinished({ record }: RunningJob): void {
  const topic = recallReviews(record);
  if ((topic.unfinished ?? '') < record.id) rememberReviews(record, { ...topic, unfinished: record.id });
}

/** A message in doubt matters more than any other failure. */
function worstOf(errors: unknown[], results: Ended[], { record }: RunningJob): unknown {
  const isDead = (error: unknown): boolean =>
    ['chat_unavailable', 'conversation_too_long'].includes(systemCode(error) ?? '');
  const dead = results.filter(({ error, assignment }) => isDead(error) && assignment.chat);
  if (dead.length > 0) {
    const topic = recallReviews(record);
    const chats = topic.chats.filter(
      ({ reviewer }) => !dead.some(({ assignment }) => assignment.reviewer === reviewer),
    );
    rememberReviews(record, { ...topic, chats });
  }
  const worst = errors.find((error) => systemCode(error) === 'outcome_unknown') ?? errors[0];
  // A new topic would forget the open findings, and a hook cannot choose one.
  if (!dead.some(({ error }) => error === worst)) return worst;
  return new Failure(
    (worst as Failure).code,
    undefined,
    'Review again: the topic goes on in a new chat, with its open findings.',
  );
}
