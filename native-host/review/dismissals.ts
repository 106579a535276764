// The findings that a person has ruled out in one workspace. They outlast jobs and topics.
import type { Finding, Job } from '../../shared/job.ts';
import type { JobRecord } from '../jobs/store.ts';
import { digest } from '../system/digest.ts';
import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { OpenFinding, ReviewTopic } from './topic.ts';

/** `jobs` are those whose results hold the finding under this id. */
export type Dismissal = OpenFinding & { id: string; jobs: string[]; topic: string | null; reason: string; at: string };

const pathOf = (root: string): string => statePath('dismissals', digest(root));

export function readDismissals(root: string): Dismissal[] {
  return readStored<{ dismissals: Dismissal[] }>(pathOf(root))?.dismissals ?? [];
}

export function writeDismissals(root: string, dismissals: Dismissal[]): void {
  writeStored(pathOf(root), { workspace: root, dismissals }, { durable: true });
}

/** The dismissal that covers one of a topic's findings. */
export function dismissalOf(
  known: OpenFinding,
  { rounds }: ReviewTopic,
  dismissals: Dismissal[],
): Dismissal | undefined {
  const isOwn = ({ finding, jobs }: Dismissal): boolean =>
    finding.id === known.finding.id && rounds.some(({ job }) => jobs.includes(job));
  return dismissals.find((dismissal) => dismissal.id === known.dismissal || isOwn(dismissal));
}

/** A job's findings with the rulings that were made after it ended. Its verdict stays what it was. */
export function withRulings({
  id,
  workspace,
  findings,
  dismissed = [],
}: JobRecord): Pick<Job, 'findings' | 'dismissed'> {
  const rulings = readDismissals(workspace).filter(({ jobs }) => jobs.includes(id));
  const reasonFor = (finding: Finding): string | undefined =>
    rulings.find((ruling) => ruling.finding.id === finding.id)?.reason;
  const since = findings
    .filter(reasonFor)
    .map((finding): Finding => ({ ...finding, status: 'dismissed', reason: reasonFor(finding) }));
  return { findings: findings.filter((finding) => !reasonFor(finding)), dismissed: [...dismissed, ...since] };
}
