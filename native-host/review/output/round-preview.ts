// A review's preview as the popup shows it: also which round it would be, and whether sending it would be a waste.
import type { ReviewPreview } from '../../../shared/popup-messages.ts';
import { liveJobs } from '../../jobs/live.ts';
import { scopePhrase } from '../messages/prompts.ts';
import { isReviewOf, previewReview, type ReviewOrder } from '../runner.ts';

export async function previewRound(order: ReviewOrder): Promise<ReviewPreview> {
  const { preview, review, scope, fingerprint, plan, standing } = await previewReview(order);
  // The message for a round depends on how the round before it ends.
  const running = (await liveJobs()).find(
    (job) =>
      job.kind === 'review' &&
      job.workspace === review.workspace.root &&
      (job.topic === review.topic || isReviewOf(fingerprint, job)),
  );
  const job = [...standing.readings.values()].flatMap(({ reads }) => reads).at(-1)?.job;
  // A finding of dualbrain's own may be newer than that job, and can be dismissed only in one that has it.
  const stands = job && preview.messages === 0 && !preview.findings?.length;
  return {
    ...preview,
    topic: review.topic ?? undefined,
    round: plan.round,
    covers: scopePhrase(scope),
    openFindings: standing.findings.length,
    running: running?.id,
    standing: stands ? { job, verdict: standing.verdict } : undefined,
  };
}
