// The findings that a person has ruled out. They are kept beside the ledgers, since they outlast even `prune --all`.
import { join, resolve } from 'node:path';
import type { Finding } from '../../../shared/job.ts';
import { gitFolder } from '../../context/git/git.ts';
import { repositoryTop } from '../../guard/workspace.ts';
import { exclusively } from '../../jobs/tickets.ts';
import { readText } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { readStored, writeStored } from '../../system/stored.ts';
import type { Raised, Reported } from './facts.ts';

/** `jobs` are those whose results hold the finding under its id. One stored in format 2 has no `key`. */
export type Dismissal = Reported & {
  id: string;
  key?: string;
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

export const allDismissals = (): Dismissal[] => readStored<{ dismissals: Dismissal[] }>(path())?.dismissals ?? [];

/** Those of the workspace's repository, and those of a `job`, whose worktree may be gone. */
export function readDismissals(root: string, job = ''): Dismissal[] {
  const all = allDismissals();
  const own = all.length > 0 && repositoryOf(root);
  return all.filter(({ repository, jobs }) => repository === own || jobs.includes(job));
}

export function changeDismissals(edit: (all: Dismissal[]) => Dismissal[]): Promise<void> {
  const write = (): void => writeStored(path(), { dismissals: edit(allDismissals()) }, { durable: true });
  return exclusively(['dismissals'], write);
}

/** One of dualbrain's own findings is never shown to a reviewer, and covers none that a reviewer raises. */
export const isOfReviewer = ({ finding }: Dismissal): boolean => finding.own === undefined;

/** The dismissal of this very finding, or an earlier one that covers it. */
export function dismissalOf(finding: Pick<Raised, 'key' | 'dismissal'>, all: Dismissal[]): Dismissal | undefined {
  return all.find(({ id, key }) => id === finding.dismissal || key === finding.key);
}

export const asDismissed = (finding: Finding, { id, reason }: Dismissal): Finding => ({
  ...finding,
  status: 'dismissed',
  reason,
  dismissal: id,
});
