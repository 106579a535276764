// A job as its page in the popup shows it.
import { isLive } from '../../shared/job.ts';
import type { JobView, PendingView } from '../../shared/popup-messages.ts';
import { archiveAmong } from '../context/archive/stored.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import { unansweredMessages } from '../dialogue/by-hand.ts';
import { countMasks } from '../guard/redact.ts';
import { pendingMessage } from '../jobs/approval.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { linesOfFindings } from '../review/output/finding-lines.ts';
import { topicViewOf } from '../review/output/topic-view.ts';
import { currentJob, jobInEnglish } from './job-reply.ts';
import { jobText, withId } from './job-text.ts';
import { wordsOf } from './job-words.ts';
import type { Caller } from './operation.ts';

export async function viewOf(record: JobRecord, withLines: boolean, caller: Caller): Promise<JobView> {
  const job = await currentJob(record);
  const printed = jobInEnglish(job);
  const isReviewed = job.kind === 'review' && !isLive(job.state);
  const snapshot = isReviewed && withLines ? openSnapshot(jobPath(job.id)) : undefined;
  return {
    ...job,
    error: job.error && { ...job.error, message: withId(job.error.message, printed, caller.face) },
    text: jobText(printed, caller.face),
    ...wordsOf(record),
    pending: pendingViewOf(record),
    unanswered: unansweredMessages(record),
    ...(job.kind === 'review' && topicViewOf(record)),
    // The findings can be read without them, also once the repository is gone.
    lines: snapshot && (await linesOfFindings(snapshot, job.findings).catch(() => undefined)),
  };
}

function pendingViewOf(record: JobRecord): PendingView | undefined {
  const pending = pendingMessage(record);
  if (!pending) return undefined;
  const { message, files = [], notShown = [] } = pending;
  return { ...pending, files, notShown, masks: countMasks(message), archive: archiveAmong(pending.uploads) };
}
