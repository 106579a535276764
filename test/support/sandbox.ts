import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';

export const DIST = join(import.meta.dirname, '../../dist');
export const CLI = join(DIST, 'cli.js');

/** Variables that would lead a program back to the real user's configuration. */
const PERSONAL = /^(XDG_|GIT_|CODEX_|CLAUDE_|GEMINI_|ANTIGRAVITY_|DUALBRAIN_|SUDO_|SSH_|WSL_|CHROME_CONFIG_HOME$)/;

export type Files = Record<string, string | Uint8Array>;
export type RunOptions = { cwd?: string; input?: string; env?: NodeJS.ProcessEnv };
export type Run = { status: number | null; stdout: string; stderr: string };
export type Sandbox = ReturnType<typeof createSandbox>;
export type Repository = ReturnType<Sandbox['repository']>;

/** A throwaway user: a home folder, a state folder, repositories, and the built CLI run inside them. */
export function createSandbox() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'dualbrain-')));
  const home = join(dir, 'home');
  const state = join(dir, 'state');
  mkdirSync(home);
  writeFileSync(
    join(home, '.gitconfig'),
    // git would start a process for maintenance after each commit.
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n',
  );
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !PERSONAL.test(name))),
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'AppData/Roaming'),
    LOCALAPPDATA: join(home, 'AppData/Local'),
    DUALBRAIN_HOME: state,
  } as Record<string, string>;

  async function run(args: string[], options: RunOptions = {}): Promise<Run> {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: options.cwd ?? dir, env: { ...env, ...options.env } });
    // A command that refuses its arguments exits without reading.
    child.stdin.on('error', () => {}).end(options.input);
    const exit = new Promise<number | null>((resolve) => child.on('close', resolve));
    const [status, stdout, stderr] = await Promise.all([exit, text(child.stdout), text(child.stderr)]);
    return { status, stdout, stderr };
  }

  /** Runs a command with `--json`. */
  async function json(args: string[], options?: RunOptions): Promise<Run & { value: any }> {
    const result = await run(['--json', ...args], options);
    try {
      return { ...result, value: JSON.parse(result.stdout) };
    } catch {
      throw new Error(`Not one JSON value: ${JSON.stringify(result)}`);
    }
  }

  /** A new repository, with `files` as its first commit if there are any. */
  function repository(files: Files = {}, name = 'repo-') {
    const root = mkdtempSync(join(dir, name));
    const git = (...args: string[]) =>
      execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
    const write = (contents: Files) => {
      for (const [path, content] of Object.entries(contents)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    };
    const commit = (contents: Files = {}, message = 'Change') => {
      write(contents);
      git('add', '-A');
      git('commit', '-qm', message);
    };
    git('init', '-q');
    if (Object.keys(files).length > 0) commit(files, 'Start');
    return { root, git, write, commit };
  }

  /** The ids of this user's dualbrain processes in one role, such as `worker`. */
  function processes(role: string): number[] {
    // `e` adds each process's environment, which names the state folder.
    const rows = execFileSync('ps', ['axeww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: 2 ** 28 }).split(
      '\n',
    );
    const ours = rows.filter(
      (row) => row.includes(`cli.js ${role} `) && `${row} `.includes(` DUALBRAIN_HOME=${state} `),
    );
    return ours.map((row) => Number.parseInt(row));
  }

  const dispose = () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  return { dir, home, state, env, run, json, repository, processes, dispose };
}
