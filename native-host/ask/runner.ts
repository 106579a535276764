// A question as a job.
import { Failure } from '../../shared/errors/index.ts';
import type { JobResult } from '../../shared/job.ts';
import type { Preview } from '../../shared/popup-messages.ts';
import { workspaceEvidence } from '../context/evidence/evidence.ts';
import { isOverBudget } from '../context/pack/pack.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import { reachConclusion, sendOpening, STILL_ASKING } from '../dialogue/conclusion.ts';
import { Dialogue, type KnownChat, TooLarge } from '../dialogue/dialogue.ts';
import { JobDialogues } from '../dialogue/job-dialogues.ts';
import { sizedByPage } from '../dialogue/message-size.ts';
import { type Opening, titleOf } from '../dialogue/messages.ts';
import { preview } from '../dialogue/preview.ts';
import type { ModelReply } from '../dialogue/reply.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Runner } from '../jobs/runner.ts';
import { type Exchange, recallTopic, rememberTopic } from '../jobs/topics.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { Model } from '../models/model.ts';
import { digest } from '../system/digest.ts';
import {
  type AskRequest,
  explores,
  gatherQuestion,
  planQuestion,
  type Question,
  type QuestionPlan,
} from './question.ts';

type AskTopic = { chat?: KnownChat; exchanges: Exchange[] };

type AskTask = Question & QuestionPlan;

const model: Model = chatgpt;

export const runner: Runner<AskRequest, AskTask> = {
  async prepare({ workspace, topic, request }, folder) {
    const question = await gatherQuestion(workspace, request, folder);
    const { chat } = recall(workspace.root, topic);
    const isTight = ({ opening }: QuestionPlan): boolean => opening.notShown.some(isOverBudget);
    const plan = await sizedByPage(question.choice, () => planQuestion(question, topic, chat?.given ?? []), isTight);
    await model.check(question.choice, chat?.ref);
    const inputs = digest(
      plan.opening.messages.map(({ text, marker, uploads }) => [
        text.replace(marker, ''),
        uploads?.map(({ hash }) => hash),
      ]),
    );
    return { task: { ...question, ...plan }, title: titleOf(question.prompt), inputs, messages: 1 };
  },

  async run(task, job) {
    const { id, workspace, topic: name } = job.record;
    const { mode, prompt, choice, material } = task;
    const topic = recall(workspace, name);
    const exchanges = topic.exchanges.filter((exchange) => exchange.job !== id);
    const dialogues = new JobDialogues(job, task);
    let plan = job.load<QuestionPlan>('plan') ?? task;
    const planAgain = async (): Promise<void> => {
      if (material)
        job.save('plan', (plan = await planQuestion(task as Required<Question>, name, topic.chat?.given ?? [])));
    };
    // A job ahead of this one on the topic may have handed over the same findings.
    if (!dialogues.isUnderWay() && plan.handed.some((each) => topic.chat?.given.includes(each))) await planAgain();

    for (;;) {
      const dialogue = new Dialogue(dialogues, { number: 0, model, choice, earlier: topic.chat });
      let isDropped = false;
      job.update({ notShown: plan.opening.notShown });
      try {
        const result = await answerQuestion(task, plan.opening, dialogue, job.folder);
        const { answer, incomplete } = result;
        exchanges.push({ job: id, at: new Date().toISOString(), mode, prompt, answer: answer ?? '', incomplete });
        return { ...dialogue.summary, ...result, delivery: 'sent' };
      } catch (error) {
        if (!(isDropped = error instanceof TooLarge)) throw error;
        dialogues.dropAllBut([]);
        dialogues.publish();
      } finally {
        await dialogue.close();
        // The topic goes on in this chat even if the answer was cancelled or lost.
        const known = dialogue.knownChat(plan.handed);
        const chat = topic.chat ? { ...topic.chat, given: known?.given ?? topic.chat.given } : known;
        if (!isDropped && (chat || exchanges.length > 0))
          rememberTopic(job.record, { chat, exchanges } satisfies AskTopic);
      }
      await planAgain();
    }
  },

  migrate: (old: AskTask) => ({ ...old, handed: [] }),
};

export function previewQuestion(workspace: Workspace, topic: string | null, request: AskRequest): Promise<Preview> {
  return preview(async (folder) => {
    const question = await gatherQuestion(workspace, request, folder);
    return {
      openings: [(await planQuestion(question, topic, recall(workspace.root, topic).chat?.given ?? [])).opening],
    };
  });
}

async function answerQuestion(
  { workspace, mode }: Question,
  opening: Opening,
  dialogue: Dialogue,
  folder: string,
): Promise<Pick<JobResult, 'answer' | 'incomplete'>> {
  if (!explores(mode)) return { answer: (await sendOpening(dialogue, opening)).at(-1)?.answer.text ?? null };
  const source = { evidence: openSnapshot(folder)?.evidence ?? workspaceEvidence(workspace), workspace };
  const { final, text } = await reachConclusion(dialogue, { opening, source, objection });
  return final ? { answer: final.prose } : { answer: text || null, incomplete: true };
}

function objection(reply: ModelReply): SafeText | undefined {
  if (reply.type === 'evidence') return STILL_ASKING;
  if (reply.type === 'malformed') return reply.problem;
  return reply.prose === '' ? safe`it holds no answer` : undefined;
}

type AskTopicInFormat1 = { thread?: { chat: object; link: string | null }; exchanges: Exchange[] };

/** A follow-up in a new chat would be answered without what it follows. */
function recall(workspace: string, name: string | null): AskTopic {
  const topic = recallTopic<AskTopic>(
    { workspace, kind: 'ask', topic: name },
    ({ thread, exchanges }: AskTopicInFormat1) => ({
      chat: thread && { ref: thread.chat, link: thread.link, given: [] },
      exchanges,
    }),
  );
  if (!topic || topic.chat) return topic ?? { exchanges: [] };
  throw new Failure(
    'chat_unavailable',
    "The topic's chat was temporary or has no link, so it cannot be continued.",
    'Use a new topic.',
  );
}
