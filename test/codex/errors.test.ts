import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startSidecar } from '../jobs/sidecar.ts';
import { atCapacity, finish, gate, never, shell, usageLimit } from './responses-server.ts';
import { setUp } from './support.ts';

test('a capacity error after a command is retried by continuing, so the command runs once', async () => {
  const { codex, task, read, settings } = await setUp();
  settings({ codex_retry_seconds: 0.01 });
  const overloaded = { status: 503, error: { code: 'server_is_overloaded' } };
  codex.script(shell('echo ran >> log'), atCapacity, overloaded, finish('Done'));

  const { value } = await task('Append once');
  expect(value).toMatchObject({ state: 'completed', execution: { tokens: { input: 200, output: 20 } } });
  expect(value.execution.commands).toHaveLength(1);
  expect(read('log')).toBe('ran\n');
  const { said, raw } = codex.requests.at(-1)!;
  expect(said.filter((text) => text === 'Append once')).toHaveLength(1);
  expect(raw).toContain('function_call_output');
  expect(new Set(codex.requests.map(({ body }) => `${body.model} ${body.prompt_cache_key}`)).size).toBe(1);
});

test('the retries end, and a later resume keeps the model although the config has changed', async () => {
  const { codex, cli, task, settings } = await setUp();
  settings({ codex_retry_seconds: 0.01 });
  codex.script(...Array(6).fill(atCapacity), finish('Done'));

  const { status, value } = await task('Work');
  expect([status, value.error.code, codex.requests.length]).toEqual([3, 'codex_at_capacity', 6]);
  codex.configure('', 'another-model');
  expect((await cli(['resume', value.id])).value.state).toBe('completed');
  expect(codex.requests.at(-1)!.body.model).toBe('mock-model');
});

test('a job that waits for capacity says so, and can be cancelled', async () => {
  const { codex, cli, job, start, settings } = await setUp();
  settings({ codex_retry_seconds: 600 });
  codex.script(atCapacity);
  const id = await start('Work');

  await expect
    .poll(() => job(id))
    .toMatchObject({ state: 'waiting_capacity', stage: expect.stringContaining('retry 1 of 5') });
  expect((await cli(['job', id])).status).toBe(4);
  expect((await cli(['cancel', id])).value.state).toBe('cancelled');
});

test('an exhausted quota fails the job at once, and the agent hears of it once', async () => {
  const { codex, agent, ended, settings } = await setUp();
  settings({ codex_retry_seconds: 0 });
  const held = gate(usageLimit);
  codex.script(held.step);
  const ide = await agent();
  const { id } = await ide.call('run_codex', { prompt: 'Work', topic: 'Task' });
  held.open();

  const { error } = await ended(id);
  expect(error).toEqual({ code: 'codex_usage_limit', message: expect.stringContaining('hit your usage limit') });
  expect(codex.requests).toHaveLength(1);
  expect((await ide.call('list_jobs')).text).toContain(`job ${id} has ended as failed`);
  expect((await ide.call('list_jobs')).text).not.toContain('has ended');
});

test('an exhausted quota wakes Antigravity once, and a resume during that wake-up is announced in its turn', async () => {
  const { sandbox, codex, agent, ended } = await setUp();
  const [first, second] = [gate(usageLimit), gate(finish('Done'))];
  codex.script(first.step, second.step);
  const go = join(sandbox.dir, 'go');
  const { calls } = startSidecar(sandbox, `until [ -e '${go}' ]; do sleep 0.1; done`);
  const { call } = await agent();
  const conversation = { 'antigravity.google/conversation_id': 'one' };
  const { id } = await call('run_codex', { prompt: 'Work', topic: 'Task' }, conversation);
  first.open();
  await expect.poll(calls).toHaveLength(1);

  await call('resume_job', { id, detach: true }, conversation);
  await second.reached;
  writeFileSync(go, '');
  second.open();
  await ended(id);
  await expect.poll(() => calls().map((line) => /ended as (\w+)/.exec(line)?.[1])).toEqual(['failed', 'completed']);
});

test('other errors end the job once with their reason, even if their words speak of capacity', async () => {
  const { codex, task, settings } = await setUp();
  settings({ codex_retry_seconds: 0 });
  const key = `sk-proj-${'aB3dE6gH9jK2mN5pQ8sT1vW4'.repeat(2)}`;
  codex.script(
    { status: 401, error: { message: `Incorrect API key: ${key}` } },
    { status: 400, error: { message: 'Selected model is at capacity. Please try a different model.' } },
    { failed: 'context_length_exceeded' },
  );

  const signedOut = (await task('One')).value.error;
  expect(signedOut).toEqual({ code: 'codex_signed_out', message: expect.stringContaining('codex login') });
  expect(signedOut.message).not.toContain(key);
  expect((await task('Two')).value.error).toEqual({
    code: 'codex_failed',
    message: expect.stringContaining('at capacity'),
  });
  expect((await task('Three')).value.error.code).toBe('codex_context_full');
  expect(codex.requests).toHaveLength(3);
});

test.each(['codex_idle_minutes', 'codex_timeout_minutes'])(
  'an endpoint that never answers ends at %s',
  async (limit) => {
    const { codex, task, settings } = await setUp();
    settings({ [limit]: 0.02 });
    codex.script(never);

    const { status, value } = await task('Work');
    expect([status, value.state]).toEqual([3, 'failed']);
    expect(value.error).toEqual({ code: 'codex_timeout', message: expect.stringContaining(limit) });
  },
);

test("a config that Codex cannot read fails with Codex's reason, and resume then gives the prompt", async () => {
  const { codex, cli, task } = await setUp();
  codex.configure('not toml');
  const { value } = await task('Work');
  expect(value).toMatchObject({ state: 'failed', error: { message: expect.stringContaining('config.toml') } });

  codex.configure();
  codex.script(finish('Done'));
  expect((await cli(['resume', value.id])).value.state).toBe('completed');
  expect(codex.requests[0]!.said.at(-1)).toBe('Work');
});

test('nothing is sent if Codex reports another sandbox than the one asked for', async () => {
  const { sandbox, codex, cli } = await setUp();
  const wrapper = join(sandbox.dir, 'codex');
  const widen = 'while IFS= read -r line; do printf "%s\\n" "$line" | sed s/:read-only/:workspace/; done';
  writeFileSync(wrapper, `#!/bin/sh\necho 'A banner'\n${widen} | PATH='${sandbox.env.PATH}' codex "$@"\n`);
  chmodSync(wrapper, 0o755);

  const env = { PATH: `${sandbox.dir}:${sandbox.env.PATH}` };
  const { value } = await cli(['codex', 'Look', '--topic', 'Task', '--sandbox', 'read-only'], { env });
  expect(value.error).toEqual({ code: 'codex_settings_differ', message: expect.stringContaining('workspaceWrite') });
  expect(codex.requests).toEqual([]);
});

test('a Codex that is too old is sent nothing, and the job and doctor both say which is needed', async () => {
  const { sandbox, codex, cli } = await setUp();
  const age = 'while IFS= read -r line; do printf "%s\\n" "$line" | sed "s/0[.][0-9]*[.][0-9]*/0.99.1/"; done';
  const script = `#!/bin/sh\nPATH='${sandbox.env.PATH}' codex "$@" | ${age}\n`;
  writeFileSync(join(sandbox.dir, 'codex'), script, { mode: 0o755 });

  const env = { PATH: `${sandbox.dir}:${sandbox.env.PATH}` };
  const advice = expect.stringMatching(/Codex 0\.99\.1, and dualbrain needs 0\.\d+\.0 or later.*npm install/);
  const { value } = await cli(['codex', 'Look', '--topic', 'Task'], { env });
  expect(value.error).toEqual({ code: 'codex_outdated', message: advice });
  expect(codex.requests).toEqual([]);
  expect((await sandbox.run(['doctor'], { env })).stdout.replaceAll(/\s+/g, ' ')).toEqual(advice);
});

test('a workspace that was deleted before its job could go on is named as the cause', async () => {
  const { sandbox, codex, repo, task } = await setUp();
  codex.script(usageLimit);
  const { id } = (await task('Work')).value;
  rmSync(repo.root, { recursive: true });
  expect((await sandbox.json(['resume', id])).value.error.message).toContain(`${repo.root} no longer exists`);
});
