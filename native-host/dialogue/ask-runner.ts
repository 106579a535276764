import { Failure } from '../../shared/errors/index.ts';
import { chatgpt } from '../models/chatgpt/model.ts';
import type { Model } from '../models/model.ts';
import { Conversation, type Thread } from './conversation.ts';
import { titleOf } from './messages.ts';
import { type Preview, preview } from './preview.ts';
import { answerQuestion, type AskRequest, prepareQuestion, type Question } from './question.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { Runner } from '../jobs/runner.ts';
import { type Exchange, recallTopic, rememberTopic, type TopicName } from '../jobs/topics.ts';
import { digest } from '../system/digest.ts';

type AskTopic = { thread?: Thread; exchanges: Exchange[] };

export const runner: Runner<AskRequest, Question> = {
  async prepare({ workspace, topic, request }, folder) {
    const task = await prepareQuestion(workspace, request, folder);
    await (chatgpt as Model).check(task.choice, recall({ workspace: workspace.root, kind: 'ask', topic }).thread?.chat);
    const inputs = digest(task.opening.messages.map(({ text, marker }) => text.replace(marker, '')));
    return { task, title: titleOf(task.prompt), inputs };
  },

  async run(question, job) {
    const { id } = job.record;
    const { mode, prompt, choice, opening } = question;
    const topic = recall(job.record);
    const exchanges = topic.exchanges.filter((exchange) => exchange.job !== id);
    const conversation = new Conversation(job, chatgpt, choice, topic.thread);
    job.update({ notShown: opening.notShown });
    try {
      const result = await answerQuestion(question, conversation, job.folder);
      exchanges.push({ job: id, at: new Date().toISOString(), mode, prompt, answer: result.answer ?? '' });
      return { ...conversation.result, ...result };
    } finally {
      await conversation.close();
      // The topic goes on in this chat even if the answer was cancelled or lost.
      const thread = topic.thread ?? conversation.thread;
      if (thread || exchanges.length > 0) rememberTopic(job.record, { thread, exchanges } satisfies AskTopic);
    }
  },
};

export function previewQuestion(workspace: Workspace, request: AskRequest): Promise<Preview> {
  return preview((folder) => prepareQuestion(workspace, request, folder));
}

/** A follow-up in a new chat would be answered without what it follows. */
function recall(name: TopicName): AskTopic {
  const topic = recallTopic<AskTopic>(name);
  if (!topic || topic.thread) return topic ?? { exchanges: [] };
  throw new Failure(
    'chat_unavailable',
    "The topic's chat was temporary or has no link, so it cannot be continued.",
    'Use a new topic.',
  );
}
