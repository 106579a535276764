// What a person can decide about a review: to dismiss a finding, to undo that, or to reopen a blocked topic.
import { randomUUID } from 'node:crypto';
import { Failure } from '../../shared/errors/index.ts';
import { placeOf } from '../../shared/findings.ts';
import type { Finding } from '../../shared/job.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import { ownWords } from '../dialogue/messages.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { exclusively } from '../jobs/tickets.ts';
import { topicQueue } from '../jobs/topics.ts';
import { changeDismissals, type Dismissal, dismissalOf, readDismissals, repositoryOf } from './dismissals.ts';
import { fileState, surroundingsOf } from './findings.ts';
import { locatorFor } from './locate.ts';
import { readReviewedCode } from './reviewed-code.ts';
import { type OpenFinding, reopened } from './topic.ts';
import { recallReviews, rememberReviews } from './topic-store.ts';

const hasId =
  (id: string) =>
  (finding: Finding): boolean =>
    finding.id.toLowerCase() === id.toLowerCase();

export async function dismissFinding(
  record: JobRecord,
  id: string,
  given: string,
  confirm: (what: string) => Promise<boolean>,
): Promise<Finding> {
  const { workspace, topic: name } = record;
  const topic = recallReviews(record);
  const own = [...record.findings, ...(record.dismissed ?? [])].find(hasId(id));
  const known =
    own && (name === null ? await asReviewed(own, record) : topic.open.find(({ finding }) => finding.id === own.id));
  if (!known) {
    const ids = record.findings.map((finding) => finding.id).join(', ') || 'none';
    throw new Failure(
      'no_such_finding',
      own ? `${own.id} has been fixed since.` : `Job ${record.id} has no finding "${id}". It has: ${ids}.`,
    );
  }
  const { finding } = known;
  if (!(await confirm(`${finding.severity} ${finding.id} at ${placeOf(finding)}, "${finding.title}"`)))
    throw new Failure('confirmation_needed', 'Nothing was dismissed: this needs a person to confirm it.');

  const reason = ownWords(given.trim());
  const rounds = topic.rounds.filter(
    ({ findings }, index, { length }) => index === length - 1 || findings.some(hasId(id)),
  );
  const jobs = [...new Set([record.id, ...rounds.map(({ job }) => job)])];
  const dismissal = {
    ...known,
    id: randomUUID(),
    repository: repositoryOf(workspace),
    jobs,
    topic: name,
    reason,
    at: new Date().toISOString(),
  };
  // Dismissing it again only changes the reason.
  const isSame = (other: Dismissal): boolean =>
    other.finding.id === finding.id && other.jobs.some((job) => jobs.includes(job));
  await changeDismissals((all) => [
    ...all.filter((other) => !isSame(other)),
    { ...dismissal, id: all.find(isSame)?.id ?? dismissal.id },
  ]);
  return { ...finding, status: 'dismissed', reason };
}

/** A review with no topic keeps what is known of its findings only in its snapshot. */
async function asReviewed(finding: Finding, { id, findings }: JobRecord): Promise<OpenFinding> {
  const snapshot = openSnapshot(jobPath(id));
  if (!snapshot) throw new Failure('damaged_record', `The snapshot of job ${id} is missing.`);
  const code = await readReviewedCode(snapshot, [finding]);
  // A job gives a line of the file, which in a notebook is not the line that was shown.
  const locate = locatorFor(code);
  const shown = (each: Finding): Finding =>
    code.files.get(each.file)?.newLineMap ? { ...each, ...locate(each) } : each;
  return {
    finding,
    ...fileState(finding.file, code),
    surroundings: surroundingsOf(shown(finding), findings.map(shown), code),
    attempts: 0,
    // Nothing tells any more what Codex read.
    unguarded: finding.by.includes('codex') || undefined,
  };
}

/** `job` is any whose result holds the finding, also as dismissed. */
export async function undoDismissal(root: string, job: string, id: string, record?: JobRecord): Promise<Dismissal> {
  const all = readDismissals(root, job);
  const topic = record && recallReviews(record);
  const known = topic?.open.find(({ finding }) => hasId(id)(finding));
  const shown = record?.dismissed?.find(hasId(id));
  const found =
    all.find(({ jobs, finding }) => jobs.some((each) => each.startsWith(job)) && hasId(id)(finding)) ??
    (topic && known && dismissalOf(known, topic, all)) ??
    all.find((dismissal) => dismissal.id === shown?.dismissal);
  if (!found)
    throw new Failure(
      'no_such_finding',
      `No finding "${id}" of job ${job} is dismissed.`,
      '`dualbrain dismissals` lists those that are.',
    );
  await changeDismissals((dismissals) => dismissals.filter((each) => each.id !== found.id));
  return found;
}

export function reopenTopic(record: JobRecord): Promise<void> {
  return exclusively(topicQueue(record), () => {
    const topic = recallReviews(record);
    if (!topic.blocked || topic.rounds.at(-1)?.job !== record.id)
      throw new Failure(
        'wrong_state',
        `The topic that job ${record.id} blocked has been reopened.`,
        'Run the next review on it.',
      );
    rememberReviews(record, reopened(topic));
  });
}
