// The findings that a person has ruled out in one repository. They outlast jobs, topics and worktrees.
import { join, resolve } from 'node:path';
import type { Finding, Job } from '../../shared/job.ts';
import { gitFolder } from '../context/git/git.ts';
import { repositoryTop } from '../guard/workspace.ts';
import type { JobRecord } from '../jobs/store.ts';
import { exclusively } from '../jobs/tickets.ts';
import { readText } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { OpenFinding, ReviewTopic } from './topic.ts';

/** `jobs` are those whose results hold the finding under this id. */
export type Dismissal = OpenFinding & {
  id: string;
  repository: string;
  jobs: string[];
  topic: string | null;
  reason: string;
  at: string;
};

/** The git folder that all of a repository's worktrees and subfolders share. */
export function repositoryOf(root: string): string {
  const own = gitFolder(repositoryTop(root) ?? root);
  return resolve(own, readText(join(own, 'commondir'))?.trim() ?? '');
}

const path = (): string => statePath('dismissals.json');
const readAll = (): Dismissal[] => readStored<{ dismissals: Dismissal[] }>(path())?.dismissals ?? [];

/** Those of the workspace's repository, and those of a `job`, whose worktree may be gone. */
export function readDismissals(root: string, job = ''): Dismissal[] {
  const all = readAll();
  const own = all.length > 0 && repositoryOf(root);
  return all.filter(({ repository, jobs }) => repository === own || jobs.includes(job));
}

export function changeDismissals(edit: (all: Dismissal[]) => Dismissal[]): Promise<void> {
  return exclusively(['dismissals'], () => writeStored(path(), { dismissals: edit(readAll()) }, { durable: true }));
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
  const { id, findings, dismissed = [], verdict } = record;
  const rulings = readAll();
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
