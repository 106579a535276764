// A review's preview as the popup shows it: also which round it would be, and whether sending it would be a waste.
import type { Wording } from '../../shared/phrases.ts';
import type { ReviewPreview } from '../../shared/popup-messages.ts';
import { liveJobs } from '../jobs/live.ts';
import { readDismissals } from './dismissals.ts';
import { scopePhrase } from './prompts.ts';
import { isReviewOf, previewReview, type ReviewOrder } from './runner.ts';
import { standing } from './settle.ts';
import { recallReviews } from './topic-store.ts';

export async function previewRound(order: ReviewOrder): Promise<ReviewPreview> {
  let covers: Wording = '';
  let fingerprint = '';
  const preview = await previewReview(order, (snapshot) => {
    [covers, fingerprint] = [scopePhrase(snapshot.scope), snapshot.fingerprint];
  });
  const name = { workspace: order.workspace.root, topic: order.topic ?? null };
  const topic = recallReviews(name);
  const { verdict, findings } = standing(topic, readDismissals(name.workspace));
  const last = topic.rounds.at(-1);
  // The message for a round depends on how the round before it ends.
  const running = (await liveJobs()).find(
    (job) =>
      job.kind === 'review' &&
      job.workspace === name.workspace &&
      (job.topic === name.topic || isReviewOf(fingerprint, job)),
  );
  return {
    ...preview,
    topic: name.topic ?? undefined,
    round: topic.rounds.length + 1,
    covers,
    openFindings: findings.length,
    running: running?.id,
    standing: last && preview.messages === 0 ? { job: last.job, verdict } : undefined,
  };
}
