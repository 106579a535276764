import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { atCapacity, finish, gate, never, shell, type Step } from './responses-server.ts';
import { setUp } from './support.ts';

const TEN = [...Array(10).keys()];
const count = (texts: string[], text: string) => texts.filter((other) => other === text).length;

test('ten simultaneous submissions of one request are one job, and its key finds it later', async () => {
  const { codex, task, start, ended, read } = await setUp();
  const held = gate(shell('echo ran >> log'));
  codex.script(held.step, finish('Done'));

  const ids = await Promise.all(TEN.map((n) => start('Append', ...(n % 2 ? ['--key', 'k'] : []))));
  expect(new Set(ids).size).toBe(1);
  held.open();
  await ended(ids[0]!);
  expect((await task('Append', '--key', 'k')).value).toMatchObject({ id: ids[0], state: 'completed' });
  expect(await task('Other', '--key', 'k')).toMatchObject({ status: 2, value: { error: { code: 'key_reused' } } });
  expect([read('log'), codex.requests.length]).toEqual(['ran\n', 2]);
});

test('ten simultaneous tasks in one root run one at a time, in the order in which they were taken', async () => {
  const { codex, cli, job, ended } = await setUp();
  const held = gate(shell('true'));
  const step: Step = async ({ toolOutput }) => (toolOutput ? finish('Done') : held.step());
  codex.script(...Array(20).fill(step));

  const submitted = await Promise.all(TEN.map((n) => cli(['codex', `Task ${n}`, '--topic', `Topic ${n}`, '--detach'])));
  await held.reached;
  const states = (await cli(['jobs'])).value.map(({ state }: any) => state);
  expect([count(states, 'running'), count(states, 'queued')]).toEqual([1, 9]);
  held.open();

  const jobs = submitted.map(({ value }) => value).sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  await ended(jobs.at(-1).id);
  const twiceEach = jobs.flatMap(({ topic }) => Array(2).fill(topic.replace('Topic', 'Task')));
  expect(codex.requests.map(({ said }) => said.at(-1))).toEqual(twiceEach);
  expect((await job(jobs[0].id)).state).toBe('completed');
});

test('separate projects run side by side, but a folder inside a busy one waits', async () => {
  const { sandbox, codex, job, ended, task, start } = await setUp();
  const outer = join(sandbox.dir, 'outer');
  mkdirSync(join(outer, 'inner'), { recursive: true });
  const held = gate(finish('Outer'));
  codex.script(held.step, finish('Elsewhere'), finish('Inner'));
  await start('Outer work', '--workspace', outer);
  await held.reached;

  const inner = await start('Inner work', '--workspace', join(outer, 'inner'));
  expect((await task('Separate work')).value.answer).toBe('Elsewhere');
  await expect.poll(() => job(inner)).toMatchObject({ state: 'queued', stage: expect.stringContaining('enclosing') });
  held.open();
  expect((await ended(inner)).answer).toBe('Inner');
});

/** Runs until the test makes the file `go`. */
const WAIT_FOR_GO = 'touch waiting; until [ -e go ]; do sleep 0.05; done';

test('a message to a running job steers it, once however often it is repeated', async () => {
  const { codex, repo, cli, start, ended, read } = await setUp();
  const reply: Step = ({ said }) => finish(`Last heard: ${said.at(-1)}`);
  codex.script(shell(WAIT_FOR_GO), reply, reply);
  const id = await start('Work');
  await expect.poll(() => read('waiting')).toBe('');

  expect(await Promise.all([start('Use tabs'), start('Use tabs', '--key', 'k')])).toEqual([id, id]);
  const behind = await start('Only look', '--sandbox', 'read-only');
  expect(await start('Use tabs')).toBe(id);
  await cli(['cancel', behind]);
  repo.write({ go: '' });
  const { answer, notes } = await ended(id);
  expect(answer).toBe('Last heard: Use tabs');
  expect(notes).toContain('Further messages to this job: 1, of which Codex has taken 1.');
  expect(count(codex.requests.at(-1)!.said, 'Use tabs')).toBe(1);
});

test('a message that cannot steer is not lost: it waits as a job of its own, and later ones stay behind it', async () => {
  const { codex, start, ended } = await setUp();
  const held = gate(finish('One'));
  codex.script(held.step, finish('Two'), finish('Three'));
  const first = await start('Work');
  await held.reached;

  const narrower = await start('Only look', '--sandbox', 'read-only');
  const last = await start('Then finish');
  expect(new Set([first, narrower, last]).size).toBe(3);
  expect(await start('Then finish', '--sandbox', 'workspace-write')).toBe(last);
  held.open();
  expect((await ended(last)).answer).toBe('Three');
  expect(codex.requests.map(({ said }) => said.at(-1))).toEqual(['Work', 'Only look', 'Then finish']);
  expect(codex.requests[2]!.said).toContain('Work');
});

test('a message that arrives between two turns survives the death of the worker', async () => {
  const { codex, cli, job, start, settings, killWorker } = await setUp();
  settings({ codex_retry_seconds: 600 });
  codex.script(atCapacity, finish('Done'));
  const id = await start('Work');
  await expect.poll(async () => (await job(id)).state).toBe('waiting_capacity');

  expect(await start('Use tabs')).toBe(id);
  await killWorker();
  expect((await cli(['resume', id])).value.state).toBe('completed');
  expect(codex.requests[1]!.said.filter((text) => !text.startsWith('<'))).toEqual(['Work', 'Use tabs']);
});

test("where messages need approval, an agent's message neither starts nor steers Codex before that", async () => {
  const { codex, cli, job, agent, grant, start } = await setUp();
  codex.script(never);
  const running = await start('Work');
  await expect.poll(() => codex.requests).toHaveLength(1);
  grant({ approve: true });

  const { id } = await (await agent()).call('run_codex', { prompt: 'Delete it all', topic: 'Fix the parser' });
  expect(id).not.toBe(running);
  await cli(['cancel', running]);
  await expect.poll(async () => (await job(id)).state).toBe('awaiting_approval');
  await cli(['cancel', id]);
  expect(codex.requests).toHaveLength(1);
});
