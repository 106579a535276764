// A question that names a finding goes to the chat that raised it, since only that one has seen the change.
import type { Finding } from '../../shared/job.ts';
import { openRepository } from '../context/git/git.ts';
import { readBranches } from '../context/git/trunk.ts';
import type { KnownChat } from '../dialogue/dialogue.ts';
import { exchangesOf, type OnTopic } from '../jobs/topics.ts';
import type { ModelChoice } from '../models/model.ts';
import { usualTopic } from '../review/subject/topic-name.ts';
import { recallReviews } from '../review/topic/store.ts';

/** Plain JSON. There is no `chat` if ChatGPT did not review, or its chat was temporary. */
export type NamedFindings = {
  /** The review's. */
  topic: string;
  /** The job of its last round. */
  round: string;
  isFollowUp: boolean;
  /** Each as `file:line`. */
  places: string[];
  chat?: KnownChat;
  choice: ModelChoice;
};

/** If it `mayFollowUp`, a question that names none stays with the reviewer, until the next round. */
export async function findingsNamedIn(
  prompt: string,
  { workspace: root, topic: named }: OnTopic,
  mayFollowUp: boolean,
): Promise<NamedFindings | undefined> {
  const topic = named ?? (/\bF\d/.test(prompt) ? await topicOfBranch(root) : undefined);
  if (topic === undefined) return undefined;
  const { rounds, chats, subject } = recallReviews({ workspace: root, topic });
  const { findings = [], dismissed = [] } = rounds.at(-1) ?? {};
  const words = new Set(prompt.match(/\w+(?:-\w+)*/g));
  const meant = [...findings, ...dismissed].filter(({ id }) => /\d/.test(id) && /\D/.test(id) && words.has(id));

  const own = chats.filter(({ reviewer }) => reviewer === 'chatgpt');
  const round = rounds.at(-1)?.job ?? '';
  const last = exchangesOf({ workspace: root, topic, kind: 'ask' }).at(-1)?.toReviewer;
  const isFollowUp = meant.length === 0;
  const chat = isFollowUp
    ? own.find(({ link }) => mayFollowUp && last?.round === round && last.link === link)
    : (own.find(({ paths }) => meant.some(({ file }) => paths.includes(file))) ?? own[0]);
  // With no topic, "F1" may be a key or a score. That must not send code which ChatGPT has never had.
  if (!chat && (isFollowUp || named === null)) return undefined;
  const { model, effort } = subject?.reviewers.find(({ name }) => name === 'chatgpt') ?? {};
  return { topic, round, isFollowUp, places: meant.flatMap(placeOf), chat, choice: { model, effort } };
}

const placeOf = ({ file, line, verified, removed }: Finding): string[] =>
  verified && !removed ? [`${file}:${line}`] : [];

async function topicOfBranch(root: string): Promise<string | undefined> {
  const repository = openRepository(root);
  return repository && usualTopic(repository, await readBranches(repository.git), {}, false);
}
