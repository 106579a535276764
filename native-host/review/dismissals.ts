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

/** A job's result with the rulings that were made or undone after it ended. A dismissal never turns it into an approval. */
export function withRulings(record: JobRecord): Pick<Job, 'findings' | 'dismissed' | 'verdict'> {
  const { id, workspace, findings, dismissed = [], verdict } = record;
  const rulings = readDismissals(workspace);
  const now = [...findings, ...dismissed].map(({ dismissal, ...finding }): Finding => {
    const ruling = rulings.find(
      (each) => each.id === dismissal || (each.jobs.includes(id) && each.finding.id === finding.id),
    );
    if (ruling) return { ...finding, status: 'dismissed', reason: ruling.reason, dismissal: ruling.id };
    return dismissal ? { ...finding, status: 'open', reason: undefined } : finding;
  });
  const isUndone = now.slice(findings.length).some(({ dismissal }) => !dismissal);
  return {
    findings: now.filter(({ dismissal }) => !dismissal),
    dismissed: now.filter(({ dismissal }) => dismissal),
    verdict: isUndone && verdict === 'approved' ? 'changes_requested' : verdict,
  };
}
