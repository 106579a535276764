// One round of a review, from its plan to the job's outcome and the topic's new state.
import { Failure } from '../../shared/errors/index.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import { redact } from '../guard/redact.ts';
import type { SafeText } from '../guard/safe-text.ts';
import type { Outcome, RunningJob } from '../jobs/runner.ts';
import type { JobRecord } from '../jobs/store.ts';
import { recallTopic } from '../jobs/topics.ts';
import type { Model } from '../models/model.ts';
import { Conversation } from '../dialogue/conversation.ts';
import { type Dialogue, holdDialogue, STILL_ASKING } from '../dialogue/dialogue.ts';
import { isOut, readTurns } from '../dialogue/journal.ts';
import type { Reply } from '../dialogue/reply.ts';
import { keepTopic, type ReviewTopic, type Round } from './topic.ts';
import { updateLedger } from './ledger.ts';
import { type Plan, planRound, type Review } from './plan.ts';
import { blockedReport, decide, hotSpotNote, stuckFindings } from './rules.ts';

export type ReviewTask = { review: Review; plan: Plan };

const lastJob = (topic: ReviewTopic | undefined): string | undefined => topic?.rounds.at(-1)?.job;

export async function runRound(task: ReviewTask, snapshot: Snapshot, job: RunningJob, brain: Model): Promise<Outcome> {
  const { review } = task;
  const plan = await currentPlan(task, snapshot, job);
  const { topic, opening } = plan;
  if (opening.messages.length === 0) return standingOutcome(topic);

  const overtaker = markUnfinished(job);
  job.update({ round: topic.rounds.length + 1, notShown: opening.notShown });
  const conversation = new Conversation(job, brain, review.choice, topic.thread);
  const open = topic.open.map(({ finding }) => finding);
  const dialogue = await holdDialogue(conversation, { opening, evidence: snapshot.evidence, objection, open })
    .catch((error: unknown) => leaveDeadChat(job, error))
    .finally(() => conversation.close());
  const next = await conclude({ review, plan }, snapshot, dialogue, job.record, conversation);
  const { verdict, answer, findings, fixed, notShown, notes } = next.rounds.at(-1) as Round;
  job.signal.throwIfAborted();

  // A job that is resumed late must not take the topic back to an older state of the code.
  const isLatest = [lastJob(topic), job.record.id].includes(lastJob(recallTopic(job.record)));
  if (isLatest) keepTopic(job.record, { ...next, unfinished: overtaker });
  const { notes: remarks, ...result } = conversation.result;
  const late = isLatest ? [] : ['The topic has had later rounds, so this one is not a part of its history.'];
  const state = next.blocked && isLatest ? 'blocked' : 'completed';
  return { ...result, state, verdict, answer, findings, fixed, notShown, notes: [...notes, ...remarks, ...late] };
}

/** An earlier job on the topic may have ended since this one was prepared. Once a message is out, the plan is fixed. */
async function currentPlan({ review, plan: prepared }: ReviewTask, snapshot: Snapshot, job: RunningJob): Promise<Plan> {
  const plan = job.load<Plan>('plan') ?? prepared;
  const topic = recallTopic<ReviewTopic>(job.record);
  const isAsPlanned =
    lastJob(topic) === lastJob(plan.topic) && [plan.topic.unfinished, job.record.id].includes(topic?.unfinished);
  if (isUnderWay(job) || isAsPlanned) return plan;
  const fresh = await planRound(review, snapshot, topic);
  job.save('plan', fresh);
  return fresh;
}

const isUnderWay = (job: RunningJob): boolean => job.pastedAnswer !== undefined || readTurns(job.folder).some(isOut);

/** Gives the job, if any, that began a round after this one's first message went. The chat saw that one's code last. */
function markUnfinished(job: RunningJob): string | undefined {
  const { record } = job;
  const topic = recallTopic<ReviewTopic>(record);
  if (topic?.unfinished && topic.unfinished !== record.id && isUnderWay(job)) return topic.unfinished;
  if (topic) keepTopic(record, { ...topic, unfinished: record.id });
  return undefined;
}

/** A new topic would forget the open findings, and a hook cannot choose one. */
function leaveDeadChat({ record }: RunningJob, error: unknown): never {
  const topic = recallTopic<ReviewTopic>(record);
  const isDead = error instanceof Failure && ['chat_unavailable', 'conversation_too_long'].includes(error.code);
  if (!topic || !isDead) throw error;
  keepTopic(record, { ...topic, thread: undefined });
  throw new Failure(error.code, undefined, 'Review again: the topic goes on in a new chat, with its open findings.');
}

function objection(reply: Reply): SafeText | undefined {
  if (reply.type === 'verdict') return undefined;
  return reply.type === 'evidence' ? STILL_ASKING : reply.problem;
}

function standingOutcome({ rounds, thread }: ReviewTopic): Outcome {
  const { verdict, answer, findings, notShown } = rounds.at(-1) as Round;
  const note = `Nothing has changed since round ${rounds.length}, so nothing was sent and its verdict stands.`;
  return { verdict, answer, findings, notShown, round: rounds.length, link: thread?.link ?? null, notes: [note] };
}

async function conclude(
  { review, plan }: ReviewTask,
  snapshot: Snapshot,
  dialogue: Dialogue,
  job: JobRecord,
  conversation: Conversation,
): Promise<ReviewTopic> {
  const { topic, incremental, question } = plan;
  const { notShown } = plan.opening;
  const { reviewer, focus, reply } = review;
  const ledger = await updateLedger({
    snapshot,
    reviewer,
    claims: dialogue.replies.flatMap(({ claims }) => claims),
    earlier: topic.open,
    usedIds: topic.rounds.flatMap(({ findings }) => findings.map(({ id }) => id)),
    reply,
    notShown,
    concluded: dialogue.conclusion !== undefined,
  });
  const { verdict, why } = decide(dialogue, ledger, notShown);
  const findings = ledger.open.map(({ finding }) => finding);
  const stuck = verdict === 'changes_requested' ? stuckFindings(ledger.open) : [];
  const notes = [
    why,
    verdict === 'changes_requested' && hotSpotNote(findings, topic.rounds),
    stuck.length > 0 && blockedReport(stuck, job),
  ].filter((note) => typeof note === 'string');

  const round: Round = {
    job: job.id,
    at: new Date().toISOString(),
    reviewer,
    model: conversation.result.model,
    scope: snapshot.scope,
    base: snapshot.base,
    incremental,
    question,
    focus,
    reply,
    verdict,
    answer: redact(dialogue.prose) || null,
    findings,
    fixed: ledger.fixed,
    notShown,
    notes,
  };
  return {
    thread: conversation.thread,
    rounds: [...topic.rounds, round],
    open: ledger.open,
    blocked: stuck.length > 0,
  };
}
