import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { connectAgent, type McpOptions } from '../support/mcp.ts';
import { createSandbox, type Files, type RunOptions } from '../support/sandbox.ts';
import { installCodex } from './offline-codex.ts';

export const onLinux = process.platform === 'linux';

/**
 * A scratch user with a project and an offline Codex. After every test it checks the two promises that hold whatever
 * a job does: no process is left, and Codex's config is as the user wrote it.
 */
export async function setUp(files: Files = { 'README.md': 'Hello\n' }) {
  const sandbox = createSandbox();
  const codex = await installCodex(sandbox);
  const repo = sandbox.repository(files);
  const agents: { close(): Promise<void> }[] = [];

  const cli = (args: string[], options?: RunOptions) => sandbox.json(args, { cwd: repo.root, ...options });
  const job = async (id: string) => (await cli(['job', id])).value;
  const ended = async (id: string) => (await cli(['job', id, '--wait'])).value;
  const task = (prompt: string, ...more: string[]) => cli(['codex', prompt, '--topic', 'Fix the parser', ...more]);
  const start = async (prompt: string, ...more: string[]) =>
    (await task(prompt, '--detach', ...more)).value.id as string;
  const read = (path: string) =>
    existsSync(join(repo.root, path)) ? readFileSync(join(repo.root, path), 'utf8') : undefined;
  const processes = () => processesOf(sandbox.home);
  const noProcessIsLeft = () => expect.poll(processes).toEqual([]);

  /** Codex as the user runs it. */
  function runCodex(...args: string[]) {
    const running = promisify(execFile)('codex', args, { cwd: repo.root, env: sandbox.env });
    running.child.stdin?.end();
    return running;
  }

  async function agent(options?: McpOptions) {
    const connected = await connectAgent(sandbox, { cwd: repo.root, ...options });
    agents.push(connected);
    return connected;
  }

  function store(name: string, value: object) {
    mkdirSync(sandbox.state, { recursive: true });
    writeFileSync(join(sandbox.state, name), JSON.stringify(value));
  }

  const settings = (values: object) => store('settings.json', values);

  /** What `project add` stores once a person has confirmed. */
  function grant(rules: { fullAccess?: boolean; approve?: boolean }) {
    store('projects.json', { projects: { [repo.root]: rules } });
  }

  async function killWorker() {
    const workers = () => processes().filter(({ command }) => command.endsWith('cli.js worker'));
    // The worker of an earlier call may still be exiting.
    await expect.poll(workers).toHaveLength(1);
    process.kill(workers()[0]!.pid, 'SIGKILL');
    await expect.poll(workers).toEqual([]);
  }

  onTestFinished(async () => {
    try {
      await Promise.all(agents.map((connected) => connected.close()));
      await noProcessIsLeft();
      expect(readFileSync(codex.configPath, 'utf8')).toBe(codex.writtenConfig());
    } finally {
      for (const { pid } of processes()) process.kill(pid, 'SIGKILL');
      codex.close();
      sandbox.dispose();
    }
  });

  return {
    sandbox,
    codex,
    repo,
    cli,
    job,
    ended,
    task,
    start,
    read,
    runCodex,
    agent,
    grant,
    settings,
    processes,
    noProcessIsLeft,
    killWorker,
  };
}

/** Every process that runs as this scratch user. */
function processesOf(home: string): { pid: number; command: string }[] {
  if (!onLinux) {
    const lines = execFileSync('ps', ['-axEww', '-o', 'pid=,command='], { encoding: 'utf8' }).split('\n');
    return lines
      .filter((line) => line.includes(` HOME=${home}`))
      .map((line) => ({ pid: parseInt(line), command: line.replace(/^\s*\d+ /, '').replace(/ \w+=.*/, '') }));
  }
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const fields = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0');
      if (!fields('environ').includes(`HOME=${home}`)) return [];
      return { pid: Number(pid), command: fields('cmdline').join(' ').trim() };
    } catch {
      return [];
    }
  });
}
