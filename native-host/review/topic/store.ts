// Reads and writes a topic's reviews.
import { type OnTopic, recallTopic, rememberTopic } from '../../jobs/topics.ts';
import { TOPIC_MIGRATION } from '../migration/topics.ts';
import { NEW_TOPIC, type ReviewTopic } from './topic.ts';

export function recallReviews({ workspace, topic }: OnTopic): ReviewTopic {
  return recallTopic({ workspace, kind: 'review', topic }, TOPIC_MIGRATION) ?? NEW_TOPIC;
}

/**
 * The ledger must have been opened before, since that takes over the findings of a topic in an older format. The jobs
 * that were sent last keep their snapshots, for the next round to compare with.
 */
export function changeReviews(name: OnTopic, change: (topic: ReviewTopic) => Partial<ReviewTopic>): void {
  const before = recallReviews(name);
  const after = { ...before, ...change(before) };
  const needs = new Set([...Object.values(after.lastSent), ...after.rounds.slice(-1).map(({ job }) => job)]);
  rememberTopic({ workspace: name.workspace, kind: 'review', topic: name.topic }, after, [...needs]);
}
