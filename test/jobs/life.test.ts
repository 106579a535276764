import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { sendCommand } from '../../native-host/jobs/client.ts';
import { readStored } from '../../native-host/system/stored.ts';
import { CLI } from '../support/sandbox.ts';
import { startSearchJobs } from '../support/search-jobs.ts';

test.each(['SIGKILL', 'SIGINT'] as const)(
  "a job outlives %s to its caller's whole process group, and then no worker stays",
  async (signal) => {
    const { sandbox, gateway } = await startSearchJobs();
    const release = gateway.hold();
    const caller = spawn(process.execPath, [CLI, 'search', 'q'], {
      cwd: sandbox.dir,
      env: sandbox.env,
      detached: true,
    });
    await expect.poll(() => gateway.requests.length).toBe(1);
    process.kill(-caller.pid!, signal);
    const [said, [status]] = await Promise.all([text(caller.stdout), once(caller, 'exit')]);

    const [{ id }] = (await sandbox.json(['jobs'])).value;
    if (signal === 'SIGINT') expect([status, said]).toEqual([4, expect.stringContaining(`dualbrain job ${id} --wait`)]);
    expect(await sandbox.json(['job', id])).toMatchObject({ status: 4, value: { state: 'running', answer: null } });
    release();
    expect(await sandbox.json(['job', id, '--wait'])).toMatchObject({
      status: 0,
      value: { state: 'completed', answer: 'An answer.' },
    });
    await expect.poll(() => sandbox.processes('worker')).toEqual([]);
  },
);

test('simultaneous equal requests are one job, and the same request later is a new one', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  const release = gateway.hold();
  const results = await Promise.all([1, 2, 3, 4, 5, 6].map(() => sandbox.json(['search', 'q', '--detach'])));
  const ids = [...new Set(results.map(({ value }) => value.id))];
  expect(readdirSync(join(sandbox.state, 'jobs'))).toEqual(ids);
  expect(ids).toHaveLength(1);
  release();
  await sandbox.run(['job', ids[0], '--wait']);
  expect(gateway.requests).toHaveLength(1);
  expect((await sandbox.json(['search', 'q'])).value.id).not.toBe(ids[0]);
});

test('a killed worker reads as interrupted, to whoever waits and in the list', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  gateway.hold();
  const waiting = sandbox.json(['search', 'q']);
  await expect.poll(() => gateway.requests.length).toBe(1);
  process.kill(sandbox.processes('worker')[0], 'SIGKILL');
  expect(await waiting).toMatchObject({
    status: 3,
    value: { state: 'interrupted', answer: null, error: { code: 'interrupted' } },
  });
  expect((await sandbox.json(['jobs'])).value).toMatchObject([{ state: 'interrupted' }]);
  expect((await sandbox.json(['status'])).value.liveJobs).toBe(0);
});

test('cancel ends a job with no partial answer, and leaves a finished one as it is', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  const done = (await sandbox.json(['search', 'first'])).value;
  gateway.hold('Half');
  const { id } = (await sandbox.json(['search', 'second', '--detach'])).value;
  expect(await sandbox.json(['cancel', id])).toMatchObject({ status: 0, value: { state: 'cancelled', answer: null } });
  expect((await sandbox.json(['job', id])).status).toBe(3);
  expect(await sandbox.json(['resume', id])).toMatchObject({ status: 2, value: { error: { code: 'wrong_state' } } });
  expect((await sandbox.json(['cancel', done.id])).value).toEqual(done);
  expect((await sandbox.json(['resume', done.id])).value).toEqual(done);
});

test("in a project with --approve, an agent's message waits for a decision on exactly that text", async () => {
  const { sandbox, gateway, agent } = await startSearchJobs();
  await sandbox.run(['project', 'add', '--approve']);
  const { call } = await agent();
  const decide = async (id: string, approved: boolean, hash?: string) => {
    const read = (name: string) => readStored<any>(join(sandbox.state, 'jobs', id, name));
    return sendCommand(read('job.json'), { type: 'decide', approved, hash: hash ?? read('pending.json').hash });
  };

  const rejected = await call('web_search', { query: 'one' });
  expect(rejected.text).toContain('awaiting_approval');
  expect(await decide(rejected.id, true, 'another message')).toBe(false);
  expect(await decide(rejected.id, false)).toBe(true);
  expect((await call('get_job', { id: rejected.id, wait: true })).text).toContain('Error (rejected)');

  const approved = await call('web_search', { query: 'two' });
  expect(gateway.requests).toEqual([]);
  await decide(approved.id, true);
  expect((await call('get_job', { id: approved.id, wait: true })).text).toContain('An answer.');
  expect(gateway.requests).toMatchObject([{ body: { input: 'two' } }]);
});

test('prune deletes finished jobs, and keeps live ones and those that can go on', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  const done = (await sandbox.json(['search', 'first'])).value;
  const kept = ['unknown', 'interrupted', 'failed', 'needs_input', 'blocked'].map((state, index) => {
    const id = `00000000-00000000000${index}`;
    mkdirSync(join(sandbox.state, 'jobs', id));
    writeFileSync(
      join(sandbox.state, 'jobs', id, 'job.json'),
      JSON.stringify({ format: 1, ...done, id, kind: 'codex', state }),
    );
    return id;
  });
  gateway.hold();
  const live = (await sandbox.json(['search', 'second', '--detach'])).value.id;
  const remaining = () => readdirSync(join(sandbox.state, 'jobs')).sort();

  expect((await sandbox.json(['prune', '--days', '1'])).value).toEqual({ deleted: 0, kept: 7, topics: 0, runs: 0 });
  await sandbox.run(['prune']);
  expect(remaining()).toEqual([...kept, live]);
  await sandbox.run(['prune', '--all']);
  expect(remaining()).toEqual([live]);
});

test('prune deletes a question once it has been answered, and not because a follow-up failed', async () => {
  const { sandbox } = await startSearchJobs();
  const done = (await sandbox.json(['search', 'first'])).value;
  const ids = ['a needs_input', 'b needs_input', 'c blocked', 'a completed', 'b cancelled', 'c needs_input'].map(
    (job, index) => {
      const [topic, state] = job.split(' ');
      const id = `00000000-00000000000${index}`;
      mkdirSync(join(sandbox.state, 'jobs', id));
      writeFileSync(
        join(sandbox.state, 'jobs', id, 'job.json'),
        JSON.stringify({ format: 3, ...done, id, kind: 'codex', topic, state }),
      );
      return id;
    },
  );
  await sandbox.run(['prune']);
  expect(readdirSync(join(sandbox.state, 'jobs')).sort()).toEqual([ids[1], ids[5]]);
});

test('prune clears the notices, queues and sockets that jobs leave behind, and nothing of a live one', async () => {
  const { sandbox, gateway, agent } = await startSearchJobs();
  const { call } = await agent();
  const release = gateway.hold();
  await call('web_search', { query: 'killed', detach: true });
  await expect.poll(() => gateway.requests).toHaveLength(1);
  process.kill(sandbox.processes('worker')[0], 'SIGKILL');
  const { id } = await (await agent({ name: 'other' })).call('web_search', { query: 'live', detach: true });
  await expect.poll(() => gateway.requests).toHaveLength(2);
  const entries = (folder: string) => readdirSync(join(sandbox.state, folder));
  for (const folder of ['queues', 'run'])
    for (const name of entries(folder)) utimesSync(join(sandbox.state, folder, name), 0, 0);

  await sandbox.run(['prune']);
  // The one queue is that of `prune` itself.
  expect(['notices', 'queues', 'run'].map((folder) => entries(folder).length)).toEqual([1, 1, 1]);
  release();
  expect((await sandbox.json(['job', id, '--wait'])).value.state).toBe('completed');
});

test('a damaged record is reported when asked for, and does not take the list down', async () => {
  const { sandbox } = await startSearchJobs();
  const [good, bad] = [await sandbox.json(['search', 'a']), await sandbox.json(['search', 'b'])].map(
    ({ value }) => value.id,
  );
  writeFileSync(join(sandbox.state, 'jobs', bad, 'job.json'), '');
  expect((await sandbox.json(['jobs'])).value).toMatchObject([{ id: good }]);
  expect((await sandbox.json(['job', bad])).value.error.code).toBe('damaged_record');
});
