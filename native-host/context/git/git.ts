import { spawn } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { devNull } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { relativePath } from '../../guard/paths.ts';
import { type Bounds, readRegularFile } from '../../guard/read-file.ts';
import { repositoryTop } from '../../guard/workspace.ts';
import { findProgram } from '../../system/programs.ts';
import { settingsFile } from '../../system/settings.ts';

type GitOptions = {
  input?: string;
  /** Exit statuses besides 0 that are answers, such as 1 for "no match". */
  allow?: number[];
  /** The command compares or hashes files on disk, for which git would run the repository's filters. */
  readsFiles?: boolean;
  /** An index to read in place of the repository's own. */
  index?: string;
  /** The pathspecs are a user's: they may hold wildcards and magic, and start in this folder. */
  pathspecsFrom?: string;
};

/** Runs git so that it writes nothing, fetches nothing and starts no program that the repository configures. */
export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>;

/** git runs in `top`, and all paths start there. `pathspec` ends a command so as to keep it within `root`. */
export type Repository = Bounds & { git: Git; pathspec: string[] };

type GitConfig = [name: string, value: string][];

const CONFIG: GitConfig = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', devNull],
  ['core.safecrlf', 'false'],
  ['diff.autoRefreshIndex', 'false'],
  ['diff.suppressBlankEmpty', 'false'],
  ['log.showSignature', 'false'],
  ['submodule.recurse', 'false'],
];

const ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  GIT_NO_REPLACE_OBJECTS: '1',
  LC_ALL: 'C',
};

/** A hook inherits variables that point at its own repository. Those that locate the user's configuration stay. */
const INHERITED = /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/i;

/** The repository around a workspace's root, if there is one. */
export function openRepository(root: string): Repository | undefined {
  const top = repositoryTop(root);
  if (top === undefined) return undefined;
  const part = relativePath(top, root);
  return { top, root, git: gitIn(top, `--work-tree=${top}`), pathspec: part ? ['--', part] : ['--'] };
}

/** Where git keeps a work tree's own data. A linked worktree or a submodule names it in a file. */
export function gitFolder(top: string): string {
  const marker = readRegularFile(join(top, '.git'));
  const folder = resolve(top, 'refused' in marker ? '.git' : marker.toString().replace('gitdir:', '').trim());
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}

/** `git commit -a` and `git commit PATH` stage into a temporary index, which they name to their hooks. */
export function indexBeingCommitted(top: string): string | undefined {
  const index = resolve(top, process.env.GIT_INDEX_FILE ?? '');
  if (!/^(?:next-)?index.*\.lock$/.test(basename(index)) || !existsSync(index)) return undefined;
  return realpathSync.native(dirname(index)) === gitFolder(top) ? index : undefined;
}

/** `location` is the option that pins the work tree or the git folder, whatever the configuration says. */
export function gitIn(folder: string, location: string): Git {
  const program = findGit();
  let withoutFilters: Promise<GitConfig> | undefined;

  async function blankFilters(): Promise<GitConfig> {
    const names = fields(await git(['config', '-z', '--list', '--name-only']));
    // An older git passes over the variables that carry `CONFIG`, without a word.
    if (!names.includes('diff.suppressblankempty')) throw new Failure('git_missing', 'git 2.31 or later is needed.');
    const drivers = new Set(names.flatMap((name) => /^filter\..*\./s.exec(name) ?? []));
    return [...drivers].flatMap((driver): GitConfig => [
      [`${driver}clean`, ''],
      [`${driver}smudge`, ''],
      [`${driver}process`, ''],
      [`${driver}required`, 'false'],
    ]);
  }

  const git: Git = async (args, options = {}) => {
    const config = options.readsFiles ? [...CONFIG, ...(await (withoutFilters ??= blankFilters()))] : CONFIG;
    return run(program, ['--no-pager', location, ...args], folder, config, options);
  };
  return git;
}

/** The fields of output that was asked for with `-z`. */
export function fields(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}

function run(program: string, args: string[], cwd: string, config: GitConfig, options: GitOptions): Promise<Buffer> {
  return new Promise((succeed, reject) => {
    const { index, pathspecsFrom } = options;
    const env = { ...environment(config), GIT_INDEX_FILE: index, GIT_LITERAL_PATHSPECS: pathspecsFrom ? '0' : '1' };
    const child = spawn(program, args, { cwd: pathspecsFrom ?? cwd, env, windowsHide: true });
    const output: Buffer[] = [];
    let complaint = '';
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-1000)));
    // A git that fails stops reading, and its exit status tells.
    child.stdin.on('error', () => {}).end(options.input);
    child.on('error', reject).on('close', (status) => {
      if (status === 0 || options.allow?.includes(status ?? -1)) succeed(Buffer.concat(output));
      else reject(failure(complaint.trim()));
    });
  });
}

function failure(complaint: string): Failure {
  if (/promisor|lazy fetch|unable to read tree|bad tree object|transport '.*' not allowed/.test(complaint))
    return new Failure('history_missing');
  if (/not a git repository/.test(complaint)) return new Failure('not_a_repository');
  return new Failure(
    /Operation not permitted/.test(complaint) ? 'permission_denied' : 'git_failed',
    `git: ${complaint}.`,
  );
}

function environment(config: GitConfig): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED.test(name));
  // Unlike `-c`, these take a name that holds `=`.
  const settings = config.flatMap(([name, value], index): GitConfig => [
    [`GIT_CONFIG_KEY_${index}`, name],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries([...inherited, ...settings]), ...ENVIRONMENT, GIT_CONFIG_COUNT: `${config.length}` };
}

export function findGit(): string {
  const program = findProgram([process.platform === 'win32' ? 'git.exe' : 'git'], () => settingsFile.read().git_path);
  if (program === undefined) throw new Failure('git_missing');
  return program;
}
