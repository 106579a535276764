import type { JobKind } from '../../shared/job.ts';
import { digest } from '../system/digest.ts';
import { listFolder } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { type Migration, readStored, readStoredField, writeStored } from '../system/stored.ts';
import type { QueueName } from './tickets.ts';

export type OnTopic = { workspace: string; topic: string | null };
type TopicName = OnTopic & { kind: JobKind };

/** One job's question and answer, as `history` shows them. */
export type Exchange = {
  job: string;
  at: string;
  mode: string;
  prompt: string;
  answer: string;
  incomplete?: boolean;
  /** It named a finding, and so went to the reviewer's chat after the round with this job id. */
  toReviewer?: { round: string; link: string | null };
  /** Codex was seen to read nothing that the guard withholds, so its words may go on to ChatGPT. */
  guarded?: boolean;
};

type StoredTopic = TopicName & { needs: string[] };

/** A topic's jobs run one at a time on this queue, and whoever writes its memory holds it. */
export const topicQueue = ({ workspace, kind, topic }: TopicName): QueueName => ['topic', workspace, kind, topic];

const topicPath = (name: TopicName): string => statePath('topics', digest(...topicQueue(name)));

/** What earlier jobs left for the next one on this topic. A job record will do as the name. */
export function recallTopic<Memory>(name: TopicName, migrate?: Migration<Memory>): Memory | undefined {
  return name.topic === null ? undefined : readStoredField(topicPath(name), 'memory', migrate);
}

/** The questions or the Codex tasks on a topic, oldest first. */
export function exchangesOf(name: TopicName): Exchange[] {
  return recallTopic<{ exchanges?: Exchange[] }>(name)?.exchanges ?? [];
}

/** `needs` names the jobs whose folders the next job will read, which `prune` then keeps. No topic, no memory. */
export function rememberTopic(name: TopicName, memory: unknown, needs: string[] = []): void {
  const { workspace, kind, topic } = name;
  if (topic !== null) writeStored(topicPath(name), { workspace, kind, topic, memory, needs }, { durable: true });
}

/** Every topic, without its memory. */
export function storedTopics(): (TopicName & { needs: string[]; path: string })[] {
  return listFolder(statePath('topics')).flatMap((file) => {
    const path = statePath('topics', file);
    const stored = readStored<StoredTopic>(path);
    return stored
      ? { workspace: stored.workspace, kind: stored.kind, topic: stored.topic, needs: stored.needs, path }
      : [];
  });
}
