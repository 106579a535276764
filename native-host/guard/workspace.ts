import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { isWithin } from '../system/paths.ts';
import { projectsFile } from '../system/projects.ts';

/** Real paths, as plain JSON. */
export type Workspace = {
  /**
   * Nothing outside it is read or written. It is the repository's top folder, or `folder` outside git.
   * Where the repository reaches beyond what was granted, or is the home folder, it is the part that was granted.
   */
  root: string;
  /** Where relative paths start. */
  folder: string;
};

type WorkspaceRequest = {
  requested?: string;
  /** The CLI's current folder, or an MCP server's roots, start folder or `--workspace`. */
  offered: string[];
  /** An agent or the popup asks, so only offered folders and registered projects will do. */
  confined: boolean;
};

export function resolveWorkspace({ requested, offered, confined }: WorkspaceRequest): Workspace {
  const workspace = confined
    ? amongGrants(requested, offered)
    : around(usableFolder(resolve(offered[0] ?? '', requested ?? '')));
  refuseNestedJujutsu(workspace.folder);
  return workspace;
}

/** A Jujutsu workspace with no `.git` of its own is a checkout of other work than the git repository around it. */
function refuseNestedJujutsu(folder: string): void {
  const top = repositoryTop(folder);
  if (top === undefined || isTooWide(top)) return;
  for (let inner = folder; inner !== top; inner = dirname(inner)) {
    if (!existsSync(join(inner, '.jj'))) continue;
    throw new Failure(
      'bad_workspace',
      `${inner} is a Jujutsu workspace with no .git of its own, so git would read ${top} instead.`,
      `Work in ${top} or in a git worktree. To review this work from there, pass its commit id to \`--commit\`.`,
    );
  }
}

function amongGrants(requested: string | undefined, offered: string[]): Workspace {
  const offers = grantsAmong(offered);
  const projects = grantsAmong(Object.keys(projectsFile.read().projects));
  const grants = [...offers, ...projects];
  if (requested !== undefined && isAbsolute(requested)) return confine(requested, grants);
  // A client whose only folder is closed to us must hear that, and not get some other project.
  if (offers.length === 0) offered.forEach(realFolder);
  const only = onlyWorkspace(offers.length > 0 ? offers : projects, grants);
  return requested === undefined ? only : confine(resolve(only.folder, requested), grants);
}

/** The top folder of the repository that holds `folder`. Looking for `.git` spares every command a git process. */
export function repositoryTop(folder: string): string | undefined {
  const marker = join(folder, '.git');
  const stats = statSync(marker, { throwIfNoEntry: false });
  // A linked worktree or a submodule has a file there.
  if (stats?.isFile() || (stats && existsSync(join(marker, 'HEAD')))) return folder;
  return dirname(folder) === folder ? undefined : repositoryTop(dirname(folder));
}

function around(folder: string): Workspace {
  const top = repositoryTop(folder);
  return { root: top === undefined || isTooWide(top) ? folder : top, folder };
}

function confine(path: string, grants: string[]): Workspace {
  const real = realFolder(path) ?? path;
  const [widest] = grants.filter((grant) => isWithin(grant, real)).sort((a, b) => a.length - b.length);
  if (widest === undefined) {
    throw new Failure('workspace_not_allowed', `${path} is outside the client's folders and the registered projects.`);
  }
  const folder = usableFolder(path);
  const top = repositoryTop(folder) ?? folder;
  return { root: isWithin(widest, top) ? top : widest, folder };
}

function onlyWorkspace(candidates: string[], grants: string[]): Workspace {
  const fitting = candidates.map((candidate) => confine(candidate, grants));
  const roots = [...new Set(fitting.map(({ root }) => root))];
  if (fitting[0] && roots.length === 1) return fitting[0];
  if (roots.length === 0) throw new Failure('workspace_needed');
  throw new Failure(
    'workspace_needed',
    `More than one workspace fits: ${roots.join(', ')}.`,
    'Pass one of them as `workspace`.',
  );
}

/** One folder that cannot be opened must not shut off the others. */
function grantsAmong(paths: string[]): string[] {
  const folders = paths.flatMap((path) => {
    try {
      return realFolder(path) ?? [];
    } catch {
      return [];
    }
  });
  return folders.filter((folder) => !isTooWide(folder));
}

function usableFolder(path: string): string {
  const folder = realFolder(path);
  if (folder === undefined) throw new Failure('bad_workspace', `${path} is not a folder.`);
  if (isTooWide(folder)) throw new Failure('bad_workspace', `${folder} is too wide to be a workspace.`);
  return folder;
}

function isTooWide(folder: string): boolean {
  return dirname(folder) === folder || folder === realFolder(homedir());
}

function realFolder(path: string): string | undefined {
  try {
    // The native call also gives the true case of each name, where the file system ignores case.
    const real = realpathSync.native(path);
    return statSync(real).isDirectory() ? real : undefined;
  } catch (error) {
    if (['EPERM', 'EACCES'].includes(systemCode(error) ?? '')) throw error;
    return undefined;
  }
}
