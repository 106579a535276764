// What a person can decide about a review: to dismiss a finding, to undo that, or to reopen a blocked topic.
import { randomUUID } from 'node:crypto';
import { Failure } from '../../shared/errors/index.ts';
import { placeOf } from '../../shared/findings.ts';
import type { Finding } from '../../shared/job.ts';
import { ownWords } from '../dialogue/messages.ts';
import type { JobRecord } from '../jobs/store.ts';
import { exclusively } from '../jobs/tickets.ts';
import { type OnTopic, topicQueue } from '../jobs/topics.ts';
import { changeDismissals, type Dismissal, readDismissals, repositoryOf } from './ledger/dismissals.ts';
import type { Raised, Reported } from './ledger/facts.ts';
import { isRaised } from './ledger/findings.ts';
import { withRulings } from './ledger/ruled.ts';
import { readLedger, record as recordFacts } from './ledger/store.ts';
import { topicKey } from './topic/topic.ts';
import { changeReviews, recallReviews } from './topic/store.ts';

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
  const finding = [...record.findings, ...(record.dismissed ?? [])].find(hasId(id));
  if (!finding) {
    const ids = record.findings.map((each) => each.id).join(', ') || 'none';
    throw new Failure('no_such_finding', `Job ${record.id} has no finding "${id}". It has: ${ids}.`);
  }
  const raised = finding.own ? ownReport(finding) : await lastReportOf(finding, record);
  if (!raised) throw new Failure('no_such_finding', `${finding.id} is no longer open.`);
  if (!(await confirm(`${finding.severity} ${finding.id} at ${placeOf(finding)}, "${finding.title}"`)))
    throw new Failure('confirmation_needed', 'Nothing was dismissed: this needs a person to confirm it.');

  const { key, version, text, surroundings, unguarded } = raised;
  const reason = ownWords(given.trim());
  const rounds = recallReviews(record).rounds.filter(({ findings }) => findings.some(hasId(id)));
  const dismissal: Dismissal = {
    finding: { ...raised.finding, id: finding.id },
    key,
    version,
    text,
    surroundings,
    unguarded,
    id: randomUUID(),
    repository: repositoryOf(record.workspace),
    jobs: [...new Set([record.id, ...rounds.map(({ job }) => job)])],
    topic: record.topic,
    reason,
    at: new Date().toISOString(),
  };
  // Dismissing it again only changes the reason.
  const isSame = (other: Dismissal): boolean =>
    (other.key === key && other.repository === dismissal.repository) ||
    (other.finding.id === finding.id && other.jobs.includes(record.id));
  await changeDismissals((all) => [
    ...all.filter((other) => !isSame(other)),
    { ...dismissal, id: all.find(isSame)?.id ?? dismissal.id },
  ]);
  return { ...finding, status: 'dismissed', reason };
}

/** The ledger holds none of dualbrain's own findings. Their keys say all there is to say of their code. */
function ownReport({
  status: _status,
  reason: _reason,
  dismissal: _dismissal,
  ...finding
}: Finding): Reported & { key?: string } {
  return { finding, key: finding.key };
}

/** A result in an older format has no keys, and names a finding only by its id. */
async function lastReportOf({ id, key }: Finding, record: JobRecord): Promise<Raised | undefined> {
  const reports = (await readLedger(record.workspace)).facts.filter(isRaised);
  if (key) return reports.findLast((report) => report.key === key);
  const topic = topicKey(record);
  const isOwn = (report: Raised): boolean => report.job === record.id || (topic !== null && report.topic === topic);
  return reports.findLast((report) => report.finding.id === id && isOwn(report));
}

/** `job` is any whose result holds the finding. It has no `record` if it was pruned. */
export async function undoDismissal(root: string, job: string, id: string, record?: JobRecord): Promise<Dismissal> {
  const shown = record && withRulings(record.id, record).dismissed.find(hasId(id));
  const found = readDismissals(root, job).find(
    (each) => each.id === shown?.dismissal || (each.jobs.some((own) => own.startsWith(job)) && hasId(id)(each.finding)),
  );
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
  return exclusively(topicQueue(record), async () => {
    const last = recallReviews(record).rounds.at(-1);
    if (last?.job !== record.id || last.reopenedAt)
      throw new Failure(
        'wrong_state',
        `The topic that job ${record.id} blocked has been reopened.`,
        'Run the next review on it.',
      );
    await reopen(record, record.id);
  });
}

/** The findings stay open, and each gets two more attempts. The caller holds the topic's queue. */
export async function reopen(name: OnTopic, job: string): Promise<void> {
  await recordFacts(name.workspace, `${job} reopened`, async () => [{ type: 'reopened', topic: topicKey(name) }]);
  const reopenedAt = new Date().toISOString();
  changeReviews(name, ({ rounds }) => ({
    rounds: rounds.map((round, index) => (index === rounds.length - 1 ? { reopenedAt, ...round } : round)),
  }));
}
