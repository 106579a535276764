// A question as a job.
import type { Effort } from '../../shared/efforts.ts';
import { Failure } from '../../shared/errors/index.ts';
import type { JobResult } from '../../shared/job.ts';
import type { Wording } from '../../shared/phrases.ts';
import type { Preview } from '../../shared/popup-messages.ts';
import { workspaceEvidence } from '../context/evidence/evidence.ts';
import { isOverBudget } from '../context/pack/pack.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import { withArchiveNotes } from '../dialogue/archive.ts';
import { reachConclusion, sendOpening, STILL_ASKING } from '../dialogue/conclusion.ts';
import { Dialogue, type KnownChat, TooLarge } from '../dialogue/dialogue.ts';
import { JobDialogues } from '../dialogue/job-dialogues.ts';
import { sizedByPage } from '../dialogue/message-size.ts';
import { type Opening, titleOf } from '../dialogue/messages.ts';
import { preview } from '../dialogue/preview.ts';
import type { ModelReply } from '../dialogue/reply.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Outcome, Runner, RunningJob } from '../jobs/runner.ts';
import { takeTicket } from '../jobs/tickets.ts';
import { type Exchange, recallTopic, rememberTopic, topicQueue } from '../jobs/topics.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { Model } from '../models/model.ts';
import { digest } from '../system/digest.ts';
import {
  type AskRequest,
  explores,
  type Gathered,
  gatherQuestion,
  goesToReviewer,
  planQuestion,
  type Question,
  type QuestionPlan,
} from './question.ts';

type AskTopic = {
  chat?: KnownChat;
  exchanges: Exchange[];
  /** The effort that was last chosen for it. */
  effort?: string;
  /** The effort that the page showed at its first message. */
  leastEffort?: Effort;
};

type AskTask = Question & QuestionPlan;

export const runner: Runner<AskRequest, AskTask> = {
  async prepare({ workspace, topic, request }, folder) {
    const question = await gather(workspace, topic, request, folder);
    const chat = chatFor(question, topic);
    const isTight = ({ opening }: QuestionPlan): boolean => opening.notShown.some(isOverBudget);
    const model = await modelFor(question);
    const makePlan = (): Promise<QuestionPlan> => planQuestion(question, topic, chat?.given ?? []);
    const plan = await (model.isLocal ? makePlan() : sizedByPage(question.choice, makePlan, isTight));
    await model.check(question.choice, chat?.ref);
    const inputs = digest(
      plan.opening.messages.map(({ text, marker, uploads }) => [
        text.replace(marker, ''),
        uploads?.map(({ hash }) => hash),
      ]),
    );
    return {
      task: { ...question, ...plan },
      title: titleOf(question.prompt),
      inputs,
      messages: model.isLocal ? 0 : 1,
      effort: question.choice.effort,
    };
  },

  async run(task, job) {
    if (!task.findings?.chat) return runQuestion(task, job);
    // A round of the review may be under way in the same chat.
    const ticket = await takeTicket(topicQueue({ ...job.record, kind: 'review', topic: task.findings.topic }));
    try {
      await ticket.turn({
        signal: job.signal,
        onWait: () => job.update({ state: 'queued', stage: 'queued_behind_job' }),
      });
      return await runQuestion(task, job);
    } finally {
      ticket.release();
    }
  },

  migrate: (old: AskTask) => ({ ...old, handed: [] }),
};

/** A topic keeps the effort that was chosen for it. */
function gather(workspace: Workspace, topic: string | null, request: AskRequest, folder: string): Promise<Gathered> {
  return gatherQuestion(workspace, topic, request, { folder, topicEffort: readTopic(workspace.root, topic).effort });
}

async function modelFor({ findings }: Question): Promise<Model> {
  if (!findings?.provider) return chatgpt;
  return (await import('../models/provider/model.ts')).providerModel(findings.provider);
}

async function runQuestion(task: AskTask, job: RunningJob): Promise<Outcome> {
  const { id, workspace, topic: name } = job.record;
  const { mode, prompt, choice, material, findings } = task;
  const earlier = chatFor(task, name);
  const model = await modelFor(task);
  const toReviewer =
    findings && goesToReviewer(task) ? { round: findings.round, link: findings.chat?.link ?? null } : undefined;
  const topic = readTopic(workspace, name);
  const exchanges = topic.exchanges.filter((exchange) => exchange.job !== id);
  const dialogues = new JobDialogues(job, task);
  let plan = job.load<QuestionPlan>('plan') ?? task;
  const planAgain = async (): Promise<void> => {
    if (material) job.save('plan', (plan = await planQuestion(task as Gathered, name, earlier?.given ?? [])));
  };
  // A job ahead of this one on the topic may have handed over the same things.
  if (!dialogues.isUnderWay() && plan.handed.some((each) => earlier?.given.includes(each))) await planAgain();

  /** The topic goes on in its chat even if the answer was cancelled or lost. The reviewer's chat never becomes the topic's. */
  function remember(known: KnownChat | undefined): void {
    const own = toReviewer ? undefined : known;
    const chat = topic.chat ? { ...topic.chat, given: own?.given ?? topic.chat.given } : own;
    const effort = model.isLocal ? topic.effort : choice.effort;
    const efforts = { effort, leastEffort: topic.leastEffort ?? dialogues.firstEffort };
    if (chat || exchanges.length > 0) rememberTopic(job.record, { chat, exchanges, ...efforts } satisfies AskTopic);
  }

  for (;;) {
    const dialogue = new Dialogue(dialogues, { number: 0, model, choice, leastEffort: topic.leastEffort, earlier });
    let isDropped = false;
    job.update({ notShown: plan.opening.notShown });
    try {
      const result = await answerQuestion(task, plan.opening, dialogue, job);
      if ((result.notes ?? dialogue.summary.notes).some(isAboutMadeFiles)) result.incomplete = true;
      const { answer, incomplete } = result;
      const at = new Date().toISOString();
      exchanges.push({ job: id, at, mode, prompt, answer: answer ?? '', incomplete, toReviewer });
      return { ...dialogue.summary, ...result, delivery: 'sent' };
    } catch (error) {
      if (!(isDropped = error instanceof TooLarge)) throw error;
      dialogues.dropAllBut([]);
      dialogues.publish();
    } finally {
      await dialogue.close();
      if (!isDropped) remember(dialogue.knownChat(plan.handed));
    }
    await planAgain();
  }
}

export function previewQuestion(workspace: Workspace, topic: string | null, request: AskRequest): Promise<Preview> {
  return preview(async (folder) => {
    const question = await gather(workspace, topic, request, folder);
    const provider = question.findings?.provider;
    return {
      openings: [(await planQuestion(question, topic, chatFor(question, topic)?.given ?? [])).opening],
      notes: provider ? [`It goes to ${provider}, which raised the finding.`] : [],
    };
  });
}

async function answerQuestion(
  question: Question,
  opening: Opening,
  dialogue: Dialogue,
  { folder, record }: RunningJob,
): Promise<Pick<JobResult, 'answer' | 'incomplete'> & Partial<Pick<JobResult, 'notes'>>> {
  if (!explores(question)) return { answer: (await sendOpening(dialogue, opening)).at(-1)?.answer.text ?? null };
  const { workspace } = question;
  const source = { evidence: openSnapshot(folder)?.evidence ?? workspaceEvidence(workspace), workspace };
  const conclusion = await reachConclusion(dialogue, { opening, source, objection });
  const { final, text } = conclusion;
  const own = dialogue.summary.notes;
  const notes = question.findings?.provider ? own : withArchiveNotes(own, conclusion, opening, record);
  return final ? { answer: final.prose, notes } : { answer: text || null, incomplete: true, notes };
}

/** What ChatGPT wrote to a file is missing from the answer. */
const isAboutMadeFiles = (note: Wording): boolean => typeof note === 'object' && note.code === 'made_files';

function objection(reply: ModelReply): SafeText | undefined {
  if (reply.type === 'evidence') return STILL_ASKING;
  if (reply.type === 'malformed') return reply.problem;
  return reply.prose === '' ? safe`it holds no answer` : undefined;
}

/** A follow-up in a new chat would be answered without what it follows. */
function chatFor(question: Question, name: string | null): KnownChat | undefined {
  if (goesToReviewer(question)) return question.findings?.chat;
  const { chat, exchanges } = readTopic(question.workspace.root, name);
  if (chat || exchanges.every(({ toReviewer }) => toReviewer)) return chat;
  throw new Failure(
    'chat_unavailable',
    "The topic's chat was temporary or has no link, so it cannot be continued.",
    'Use a new topic.',
  );
}

type AskTopicInFormat1 = { thread?: { chat: object; link: string | null }; exchanges: Exchange[] };

function readTopic(workspace: string, name: string | null): AskTopic {
  const topic = recallTopic<AskTopic>(
    { workspace, kind: 'ask', topic: name },
    ({ thread, exchanges }: AskTopicInFormat1) => ({
      chat: thread && { ref: thread.chat, link: thread.link, given: [] },
      exchanges,
    }),
  );
  return topic ?? { exchanges: [] };
}
