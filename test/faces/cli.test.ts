import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completed, delta, stream } from '../support/gateway.ts';
import { CLI } from '../support/sandbox.ts';
import { startSearchJobs } from '../support/search-jobs.ts';
import { runInTerminal } from '../support/terminal.ts';

test('wrong usage exits 2 with the cause and a next step, as one JSON value under --json', async () => {
  const { sandbox } = await startSearchJobs();
  const cases: [string[], string, string][] = [
    [['serch', 'q'], 'usage', 'Did you mean search?'],
    [[], 'usage', 'Name a command'],
    [['search'], 'usage', 'dualbrain search --help'],
    [['search', ' '], 'usage', 'query: It is empty'],
    [['provider', 'set', 'x', '--key=hidden'], 'usage', "unknown option '--key'"],
    [['search', 'a', 'b'], 'usage', 'too many arguments'],
    [['jobs', '--limit', 'ten'], 'usage', '--limit'],
    [['job', '../settings'], 'no_such_job', 'dualbrain jobs'],
    [['job', '00000000-000000000000'], 'no_such_job', 'dualbrain jobs'],
  ];
  for (const [args, code, detail] of cases) {
    expect(await sandbox.json(args)).toMatchObject({
      status: 2,
      stderr: '',
      value: { error: { code, message: expect.stringContaining(detail) } },
    });
  }
  expect(await sandbox.run(['search'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('query'),
  });
  expect(await sandbox.run(['search', '-'], { input: 'x'.repeat(500_001) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('500000'),
  });
});

test('a prompt arrives unchanged, whatever it looks like', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  const prompts = ['-m pytest --json fails', '- a\n- "b" $HOME 中文', '--provider'];
  await sandbox.run(['search', prompts[0]]);
  await sandbox.run(['search', '-'], { input: `\uFEFF${prompts[1]}\n` });
  await sandbox.run(['search', '--', prompts[2]]);
  expect(gateway.requests.map(({ body }) => body.input)).toEqual(prompts);
});

test("the options after run's command are that command's", async () => {
  const { sandbox } = await startSearchJobs();
  expect((await sandbox.run(['run', process.execPath, '--version'])).stdout.trim()).toBe(process.version);
});

test("a model's control characters never reach the terminal, and JSON keeps them as data", async () => {
  const { sandbox, gateway } = await startSearchJobs();
  const answer = 'a\u001B]0;title\u0007b\u009B2J\rc\u202Ed\u007F\te';
  gateway.respond = stream(delta(answer), completed);
  const [plain, json] = [await sandbox.run(['search', 'q']), await sandbox.json(['search', 'q'])];
  expect(plain.stdout).toContain('a\\u001b]0;title\\u0007b\\u009b2J\\u000dc\\u202ed\\u007f\te');
  expect(json.stdout).toMatch(/^[\n -~]*$/);
  expect(json.value.answer).toBe(answer);
});

test('granting full access or dropping approval takes a person at a terminal', async () => {
  const { sandbox } = await startSearchJobs();
  const projects = async () => (await sandbox.json(['project', 'list'])).value;
  const confirm = (args: string[], answer: string) =>
    runInTerminal(sandbox, ['project', ...args], { question: '[y/N]', answer });
  await sandbox.run(['project', 'add', '--approve']);

  for (const args of [['add', '--full-access'], ['add', '--uploads'], ['remove']]) {
    expect(await sandbox.json(['project', ...args], { input: 'y\n' })).toMatchObject({
      status: 2,
      value: { error: { code: 'confirmation_needed' } },
    });
    expect((await confirm(args, '')).status).toBe(2);
  }
  await sandbox.run(['project', 'add']);
  expect(await projects()).toEqual([
    { root: sandbox.dir, fullAccess: false, approve: true, uploads: false, archive: false },
  ]);

  await confirm(['add', '--full-access'], 'y');
  expect(await projects()).toEqual([
    { root: sandbox.dir, fullAccess: true, approve: true, uploads: false, archive: false },
  ]);
  await confirm(['remove'], 'yes');
  expect(await projects()).toEqual([]);
});

test('on a terminal a typed key is not echoed, progress shows, and a person can waive an approval', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  const key = randomBytes(16).toString('hex');
  const typed = await runInTerminal(sandbox, ['provider', 'set', 'test', '--key-stdin'], {
    question: 'Paste',
    answer: key,
  });
  expect(typed.screen).not.toContain(key);

  await sandbox.run(['project', 'add', '--approve']);
  const release = gateway.hold();
  const watch = (shown: string) => /\d s {2}\w/.test(shown) && release();
  const { status, screen } = await runInTerminal(sandbox, ['search', 'q'], { question: '[y/N]', answer: 'y', watch });
  expect([status, screen]).toEqual([0, expect.stringMatching(/\d s {2}\w+.*An answer\./s)]);
  expect(gateway.requests).toMatchObject([{ authorization: `Bearer ${key}` }]);
});

test('a terminal alone lifts no approval, and a command without one says what it waits for', async () => {
  const { sandbox, gateway } = await startSearchJobs();
  await sandbox.run(['project', 'add', '--approve']);
  const { screen } = await runInTerminal(sandbox, ['search', 'q', '--detach'], { question: '[y/N]', answer: '' });
  const [, id] = /Job (\S+)/.exec(screen);
  await expect.poll(async () => (await sandbox.json(['job', id])).value.state).toBe('awaiting_approval');

  const waiter = spawn(process.execPath, [CLI, 'job', id, '--wait'], { env: sandbox.env });
  expect(String(await once(waiter.stderr, 'data'))).toBe(`dualbrain: job ${id} is waiting for approval in the popup\n`);
  await Promise.all([once(waiter, 'exit'), sandbox.run(['cancel', id])]);
  expect(gateway.requests).toEqual([]);
});

test('adding one package of a repository opens only that package to agents', async () => {
  const { sandbox, agent } = await startSearchJobs();
  const { root } = sandbox.repository({ 'pkg/web/a.js': '', 'pkg/api/b.js': '' });
  const web = join(root, 'pkg/web');
  expect((await sandbox.json(['project', 'add', web])).value.root).toBe(web);
  const { call } = await agent({ cwd: sandbox.home });
  expect((await call('list_jobs', { workspace: web })).isError).toBe(false);
  expect((await call('list_jobs', { workspace: join(root, 'pkg/api') })).text).toContain('workspace_not_allowed');
});
