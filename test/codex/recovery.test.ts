import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { finish, gate, never, shell, usageLimit } from './responses-server.ts';
import { onLinux, setUp } from './support.ts';

const LONG_COMMAND = 'sleep 600 & echo started >> log; sleep 600; touch late';

test("a job finishes although the MCP server's whole process group is killed", async () => {
  const { sandbox, codex, repo, ended, read } = await setUp();
  const held = gate(shell('echo done > out'));
  codex.script(held.step, finish('Done'));
  const server = spawn(process.execPath, [CLI, 'mcp'], { cwd: repo.root, env: sandbox.env, detached: true });
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const clientInfo = { name: 'ide', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  await replies.next();
  send({ id: 2, method: 'tools/call', params: { name: 'run_codex', arguments: { prompt: 'Work', topic: 'Task' } } });
  const id = /Job (\S+)/.exec((await replies.next()).value)![1]!;

  await held.reached;
  process.kill(-server.pid!, 'SIGKILL');
  await once(server, 'exit');
  held.open();
  expect(await ended(id)).toMatchObject({ state: 'completed', answer: 'Done' });
  expect(read('out')).toBe('done\n');
});

test('a killed worker reads as interrupted, takes its commands along, frees the root and resumes without a replay', async () => {
  const { codex, cli, job, start, read, killWorker, noProcessIsLeft } = await setUp();
  codex.script(shell('touch first'), shell(LONG_COMMAND));
  const id = await start('Do the work');
  await expect.poll(() => read('log')).toBe('started\n');
  await expect.poll(async () => (await job(id)).execution.commands).toHaveLength(2);
  await expect.poll(async () => (await job(id)).execution.changedFiles).toContain('first');

  await killWorker();
  await noProcessIsLeft();
  const { state, execution, notes } = await job(id);
  expect(state).toBe('interrupted');
  expect(execution.commands[1]).toEqual({ command: LONG_COMMAND, exitCode: null });
  expect(notes.join()).toContain('may be missing');

  codex.script(finish('Other'), finish('Finished'));
  expect((await cli(['codex', 'Other work', '--topic', 'Another task'])).value.state).toBe('completed');
  expect((await cli(['prune'])).value).toEqual({ deleted: 1, kept: 1, topics: 0, runs: 0 });
  const { value } = await cli(['resume', id]);
  expect(value).toMatchObject({ id, state: 'completed', answer: 'Finished', error: null });
  expect(value.execution).toMatchObject({ threadId: execution.threadId, changedFiles: ['first', 'log'] });
  expect(codex.requests.at(-1)!.said.filter((text) => text === 'Do the work')).toHaveLength(1);
  expect(read('log')).toBe('started\n');
});

test('a task whose record is deleted is not given to Codex again', async () => {
  const { sandbox, codex, cli, job, start, killWorker } = await setUp();
  codex.script(never, finish('Finished'));
  const id = await start('Do the work');
  await expect.poll(() => codex.requests).toHaveLength(1);
  await expect.poll(async () => (await job(id)).messages).toBe(1);
  await killWorker();
  const folder = join(sandbox.state, 'jobs', id);
  for (const name of readdirSync(folder)) if (name.startsWith('codex-')) rmSync(join(folder, name));

  expect((await cli(['resume', id])).value.error.code).toBe('damaged_journal');
  expect(codex.requests).toHaveLength(1);
});

test('a prompt that Codex took just before the worker could note it is not given again', async () => {
  const { sandbox, codex, cli, start, killWorker } = await setUp();
  codex.script(never, finish('Finished'));
  const id = await start('Do the work');
  await expect.poll(() => codex.requests).toHaveLength(1);
  await killWorker();
  const folder = join(sandbox.state, 'jobs', id);
  const ledger = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('codex-'))!,
  );
  writeFileSync(ledger, readFileSync(ledger, 'utf8').replaceAll(/"(taken|used)":true/g, '"$1":false'));

  expect((await cli(['resume', id])).value.state).toBe('completed');
  expect(codex.requests[1]!.said.filter((text) => text === 'Do the work')).toHaveLength(1);
});

test('a job that is resumed after a later one on its topic tells Codex which work to take up', async () => {
  const { codex, cli, task } = await setUp();
  codex.script(usageLimit, finish('Other'), finish('Finished'));
  const { id } = (await task('Port the lexer')).value;
  await task('Rename a file');
  await cli(['resume', id]);
  expect(codex.requests[2]!.said.at(-1)).toContain('earlier message that starts "Port the lexer"');
});

test("a worker that dies after Codex's last word leaves the whole result to resume, with no further turn", async () => {
  const { sandbox, codex, cli, task } = await setUp();
  codex.script(finish('Done'));
  const { id, notes } = (await task('Work')).value;
  const path = join(sandbox.state, 'jobs', id, 'job.json');
  const record = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...record, state: 'running', answer: null }));

  expect((await cli(['resume', id])).value).toMatchObject({ state: 'completed', answer: 'Done', notes });
  expect(codex.requests).toHaveLength(1);
});

test('cancel ends the running command, leaves no stray folder, and the topic can go on', async () => {
  const { codex, repo, cli, task, start, read, processes } = await setUp();
  codex.script(shell(LONG_COMMAND), finish('Again'));
  const id = await start('Do the work');
  await expect.poll(() => read('log')).toBe('started\n');

  const { value } = await cli(['cancel', id]);
  expect(value).toMatchObject({ state: 'cancelled', execution: { changedFiles: ['log'] } });
  await expect.poll(() => processes().filter(({ command }) => command.includes('sleep'))).toEqual([]);
  expect(readdirSync(repo.root)).toEqual(['.git', 'README.md', 'log']);
  expect((await task('Try again')).value.execution.threadId).toBe(value.execution.threadId);
});

test.runIf(onLinux).each([
  ['completed', 'include_only = ["PATH", "HOME"]'],
  ['interrupted', 'filters = { PATH = "include", HOME = "include" }'],
])(
  "under full access, not even a daemon outlives a job that ends as %s, although the user's config has %s",
  async (state, policy) => {
    const { codex, task, grant, processes, killWorker } = await setUp();
    grant({ fullAccess: true });
    codex.configure(`shell_environment_policy.${policy}\n`);
    const daemons = () => processes().filter(({ command }) => command === 'sleep 600');
    const last = gate(finish('Done'));
    codex.script(shell('setsid -w sh -c "sleep 600 &" >/dev/null 2>&1'), last.step);

    const running = task('Start a server');
    await last.reached;
    await expect.poll(daemons).toHaveLength(1);
    if (state === 'completed') last.open();
    else await killWorker();
    expect((await running).value.state).toBe(state);
    await expect.poll(daemons).toEqual([]);
  },
);

test('a Codex that is killed fails the job, which can be resumed', async () => {
  const { codex, cli, ended, start, processes } = await setUp();
  codex.script(never, finish('Finished'));
  const id = await start('Do the work');
  await expect.poll(() => codex.requests).toHaveLength(1);

  process.kill(processes().find(({ command }) => command.endsWith('bin/codex app-server'))!.pid, 'SIGKILL');
  expect(await ended(id)).toMatchObject({ state: 'failed', error: { code: 'codex_crashed' } });
  expect((await cli(['resume', id])).value.answer).toBe('Finished');
});

test('a thread that is open in another Codex is named as the cause, and resume gives the message later', async () => {
  const { sandbox, codex, repo, cli, task } = await setUp();
  const held = gate(finish('By hand'));
  codex.script(finish('One'), held.step, finish('Two'));
  const { threadId } = (await task('First')).value.execution;
  const other = spawn('codex', ['exec', 'resume', threadId, 'Hello'], {
    cwd: repo.root,
    env: sandbox.env,
    stdio: 'ignore',
  });
  await held.reached;

  const { id, error } = (await task('Second')).value;
  expect(error.code).toBe('codex_thread_busy');
  held.open();
  await once(other, 'exit');
  expect((await cli(['resume', id])).value).toMatchObject({ answer: 'Two', execution: { tokens: { input: 100 } } });
  expect(codex.requests[2]!.said.at(-1)).toBe('Second');
});

test('a task goes on in an archived thread, and after a deleted one in a new thread that knows the earlier tasks', async () => {
  const { codex, task, runCodex } = await setUp();
  codex.script(finish('Made the lexer'), finish('Two'), finish('Three'), finish('Four'));
  const { threadId } = (await task('Write a lexer')).value.execution;
  await runCodex('archive', threadId);
  expect((await task('Second')).value).toMatchObject({ answer: 'Two', execution: { threadId } });

  rmSync(join(codex.home, 'sessions'), { recursive: true });
  const { value } = await task('Third');
  expect(value).toMatchObject({
    answer: 'Three',
    notes: expect.arrayContaining([expect.stringContaining('began a new one')]),
  });
  expect(codex.requests[2]!.said.at(-1)).toMatch(/Write a lexer.*Made the lexer.*Third$/s);
  expect((await task('Fourth')).value.execution.threadId).toBe(value.execution.threadId);
  expect(codex.requests[3]!.said.at(-1)).toBe('Fourth');
});

test('work that had begun is not started again when its thread is gone', async () => {
  const { codex, cli, task } = await setUp();
  codex.script(usageLimit);
  const { id } = (await task('First')).value;
  rmSync(join(codex.home, 'sessions'), { recursive: true });

  expect((await cli(['resume', id])).value.error.code).toBe('codex_thread_missing');
  expect(codex.requests).toHaveLength(1);
});
