import { execFileSync, spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inWorkspace } from '../../native-host/guard/current-workspace.ts';
import { previewReview } from '../../native-host/review/runner.ts';
import { createCapture } from '../../native-host/runs/capture.ts';
import { claimRun, observeRun } from '../../native-host/runs/record.ts';
import { latestRuns, readRunLog, runSection } from '../../native-host/runs/runs.ts';
import { connectAgent } from '../support/mcp.ts';
import { CLI, type Repository } from '../support/sandbox.ts';
import { sandbox, scratchFolder, token, workspaceAt } from './support.ts';

// The program records one run, and listens to its own output until it exits. This file records many.
process.stderr.setMaxListeners(100);

function changedRepository() {
  const repo = sandbox.repository({ 'a.ts': 'one\n' });
  repo.write({ 'a.ts': 'two\n' });
  const run = (script: string, env = {}) => sandbox.run(['run', '--', 'sh', '-c', script], { cwd: repo.root, env });
  const prompt = async (...scope: string[]): Promise<string> =>
    (await sandbox.json(['review', '--dry-run', ...scope], { cwd: repo.root })).value.message;
  return { ...repo, run, prompt };
}

/** The same two commands, without the time that it takes to start the program. */
function inProcess(repo: Repository) {
  const workspace = workspaceAt(repo.root);
  const run = (script: string) =>
    inWorkspace(repo.root, () => observeRun(workspace, ['sh', '-c', script], new PassThrough().resume()));
  const prompt = async (scope = {}) =>
    (await inWorkspace(repo.root, () => previewReview({ workspace, request: { scope } }))).preview.message;
  return { ...repo, run, prompt };
}

describe('dualbrain run', () => {
  const cwd = scratchFolder();

  test('passes arguments, input, both outputs and the exit status through untouched', async () => {
    const script = `cat; printf '\\033[31m%s\\r\\n' "$@"; echo ${token()} > /dev/stderr; exit 7`;
    const result = await sandbox.run(['run', '--', 'sh', '-c', script, 'sh', '--json', '-', '-m a b'], {
      cwd,
      input: 'in\n',
    });
    expect(result).toEqual({
      status: 7,
      stdout: 'in\n\x1b[31m--json\r\n\x1b[31m-\r\n\x1b[31m-m a b\r\n',
      stderr: `${token()}\n`,
    });
  });

  test('loses nothing of a large output, and stops when its reader does', async () => {
    expect((await sandbox.run(['run', '--', 'head', '-c', '3000000', '/dev/zero'], { cwd })).stdout).toHaveLength(
      3_000_000,
    );
    const pipeline = ['-c', '"$@" run -- yes | head -1', 'sh', process.execPath, CLI];
    expect(execFileSync('sh', pipeline, { cwd, env: sandbox.env, encoding: 'utf8' })).toBe('y\n');
  });

  test('with --json, standard output is one JSON value', async () => {
    const { value, status, stderr } = await sandbox.json(['run', '--', 'sh', '-c', 'echo hello; exit 1'], { cwd });
    expect(value).toMatchObject({ command: "sh -c 'echo hello; exit 1'", exitCode: 1, output: 'hello' });
    expect([status, stderr]).toEqual([1, 'hello\n']);
  });

  test('hands a signal on, and exits as a shell would', async () => {
    const child = spawn(process.execPath, [CLI, 'run', '--', 'sh', '-c', 'echo ready; exec sleep 100'], {
      cwd,
      env: sandbox.env,
    });
    await once(child.stdout, 'data');
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([143, null]);
  });

  test('does not wait for a server that the command left running', async () => {
    const { stdout, status } = await sandbox.run(['run', '--', 'sh', '-c', 'sleep 200 & echo $!'], { cwd });
    expect(process.kill(Number(stdout))).toBe(true);
    expect(status).toBe(0);
  });

  test('names a command that cannot be started', async () => {
    const { value, status } = await sandbox.json(['run', '--', 'no-such-program'], { cwd });
    expect([status, value.error.code]).toEqual([2, 'cannot_run']);
    expect((await sandbox.run(['run'], { cwd })).status).toBe(2);
  });
});

describe('a review', () => {
  test("attaches this workspace's latest runs, redacted, and marks them stale after an edit but not after a commit", async () => {
    const [repo, other] = [changedRepository(), changedRepository()];
    await other.run('echo elsewhere');
    const script = 'echo "$RESULT $DB_PASSWORD $PWD"; echo warning >&2; exit 3';
    await repo.run(script, { RESULT: 'earlier' });
    await repo.run(script, { RESULT: `latest ${token()}`, DB_PASSWORD: 'correct-horse-7!' });

    const prompt = await repo.prompt();
    expect(prompt).toMatch(
      /Recorded run: sh -c .*exit status 3; [\d.]+ s; observed by dualbrain; no file has changed since/,
    );
    expect(prompt).toMatch(/latest \*\*\*REDACTED\S+ \*\*\*REDACTED\S+ \/.*\n\[standard error\]\nwarning/);
    expect(prompt).not.toMatch(/elsewhere|earlier \S* ?\/|correct-horse/);
    repo.commit();
    expect(await repo.prompt('--commit', 'HEAD')).toContain('no file has changed since');
    repo.write({ 'a.ts': 'three\n' });
    expect(await repo.prompt()).toContain('stale: files have changed since');
  });

  test('is told of files that changed during a run, and that a reported run is only a claim', async () => {
    const repo = changedRepository();
    await repo.run('echo three > a.ts; exit 1');
    const agent = await connectAgent(sandbox, { cwd: repo.root });
    const claim = { command: "sh -c 'echo three > a.ts; exit 1'", exit_code: 0, output: `all green ${token()}` };
    expect((await agent.call('record_execution', claim)).isError).toBe(false);
    expect((await agent.call('record_execution', { ...claim, workspace: scratchFolder() })).isError).toBe(true);
    await agent.close();

    const prompt = await repo.prompt();
    expect(prompt).toMatch(/exit status 0; the agent's claim, not an observation.*\n```\nall green \*\*\*REDACTED/);
    expect(prompt).toMatch(/exit status 1; .*observed by dualbrain.*while it ran include a\.ts/);
  });
});

test('wherever a log is cut or its chunks end, no part of a secret is kept', () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  }) as string;
  const secrets = `${key}token \x1b[1m${token().slice(0, 9)}\x1b[0m${token().slice(9)}\n`;
  const parts = [...key.split('\n').slice(1, -3), token().slice(4)].flatMap((line) => line.match(/.{12}/g)!);
  // Long lines with no word that a rule looks for are the quickest to redact.
  const filler = (size: number, separator: string) =>
    `${'.'.repeat(99)}${separator}`.repeat(size / 100 + 1).slice(0, size);
  const near = (...places: number[]) =>
    fc.tuple(fc.constantFrom(...places), fc.nat(2000)).map(([place, back]) => Math.max(place - back, 0));

  fc.assert(
    fc.property(
      near(1_016_000, 1_049_000, 1_200_000),
      near(1_030_000, 1_080_000, 1_115_000, 1_300_000),
      fc.constantFrom('\n', ' '),
      fc.integer({ min: 500, max: 900_000 }),
      (before, after, separator, chunk) => {
        const bytes = Buffer.from(`first\n${filler(before, separator)}\n${secrets}${filler(after, separator)}\nlast\n`);
        const log = createCapture();
        for (let at = 0; at < bytes.length; at += chunk) log.write(bytes.subarray(at, at + chunk));
        const kept = log.read([]);
        expect(parts.filter((part) => kept.includes(part))).toEqual([]);
        expect([kept.slice(0, 6), kept.slice(-5)]).toEqual(['first\n', '\nlast']);
        expect(kept.length).toBeLessThan(2_200_000);
      },
    ),
    { numRuns: 25 },
  );
});

describe('a long log', () => {
  const script = (last: number) =>
    `seq -f 'ok %.0f' 40; echo 'not ok 41'; echo "  got: $1"; seq -f 'ok %.0f' 42 ${last}`;
  async function record(root: string, ...command: string[]) {
    await observeRun(workspaceAt(root), command, new PassThrough().resume());
    return (await latestRuns(workspaceAt(root)))[0];
  }

  test('is attached as an excerpt with its failure, and the rest can be read by the numbers in its notes', async () => {
    const repo = sandbox.repository({
      '.brainignore': 'a.csv\n',
      'a.csv': 'Alice Example\n',
      'b.csv': 'Bob Example\n',
    });
    const run = await record(repo.root, 'sh', '-c', `seq 1000; cat *.csv; ${script(2000)}`, 'sh', token());
    const { title, body } = runSection(run);
    expect(title).toContain(`an excerpt of log ${run.id}, which has 3003 lines`);
    expect(body).toMatch(/^1\n[^]*\[lines \d+-1042 are left out\]\nnot ok 41\n {2}got: \*{3}REDACTED[^]*\nok 2000$/);

    repo.write({ '.brainignore': '*.csv\n' });
    const log = (await readRunLog(workspaceAt(repo.root), run.id))!;
    expect(log.split('\n')).toHaveLength(3003);
    expect(log.split('\n')[1042]).toBe('not ok 41');
    expect(log).not.toMatch(new RegExp(`Alice|Bob|${token()}`));
  });

  test('is served only to the workspace that it ran in', async () => {
    const repo = sandbox.repository({ 'part/a.ts': 'one\n' });
    const run = await record(repo.root, 'echo', 'short');
    expect(runSection(run).title).not.toContain('excerpt');
    expect(await readRunLog(workspaceAt(repo.root), run.id)).toBe('short');
    expect(await readRunLog(workspaceAt(join(repo.root, 'part')), run.id)).toBeUndefined();
    expect(await readRunLog(workspaceAt(repo.root), `../${run.id}`)).toBeUndefined();
  });

  test('keeps a failure that lies megabytes from both ends, in bounded room', async () => {
    const root = scratchFolder();
    const run = await record(root, 'sh', '-c', `seq 900000; ${script(900_000)}`, 'sh', 'seven');
    expect(run.output).toContain('not ok 41\n  got: seven');
    const log = (await readRunLog(workspaceAt(root), run.id))!;
    expect(log.length).toBeLessThan(2_500_000);
    expect(log.match(/\n\d+\n\[a part of the \d+ bytes of output was not recorded\]\n\d+\n/)).not.toBeNull();
  });
});

test('no number of claims pushes out an observed run', async () => {
  const workspace = workspaceAt(scratchFolder());
  await observeRun(workspace, ['false'], new PassThrough());
  for (let index = 0; index < 25; index++) await claimRun(workspace, { command: `check ${index}`, exitCode: 0 });
  expect(await latestRuns(workspace)).toContainEqual(expect.objectContaining({ source: 'observed', exitCode: 1 }));
});

test('a command runs and gives its status even where git cannot read the repository', async () => {
  const repo = changedRepository();
  repo.write({ '.git/index': 'damaged' });
  expect(await repo.run('echo ran; exit 5')).toEqual({
    status: 5,
    stdout: 'ran\n',
    stderr: expect.stringContaining('the run was not recorded'),
  });
});

test('a command gives its status even where its output cannot be redacted, as the state folder cannot be written', async () => {
  const repo = changedRepository();
  expect(await repo.run(`echo ${token()}; exit 7`, { DUALBRAIN_HOME: join(repo.root, 'a.ts/state') })).toEqual({
    status: 7,
    stdout: `${token()}\n`,
    stderr: expect.stringContaining('the run was not recorded'),
  });
});

test('a run that passed thanks to an unstaged fix is not taken for a run of what is staged', async () => {
  const repo = inProcess(changedRepository());
  repo.git('add', '-A');
  repo.write({ 'a.ts': 'fixed\n' });
  await repo.run('true');
  const remark = 'differ from what is reviewed';
  expect(await repo.prompt({ staged: true })).toContain(remark);
  expect(await repo.prompt()).not.toContain(remark);
});

describe('a withheld file that a command prints', () => {
  const customer = 'Alice Example,12 High Street,1980-02-03';
  const LEFT_OUT = '[text of a withheld file is left out]';

  function project(committed = {}) {
    const rules = { '.brainignore': 'customers/\n*.dump\n', '.gitignore': 'data/\n.env\n' };
    const repo = sandbox.repository({ 'a.ts': 'two\n', ...rules, ...committed });
    repo.write({ 'a.ts': 'three\n' });
    return inProcess(repo);
  }

  test.each([
    ['tracked', 'customers/tracked.csv'],
    ['untracked', 'customers/new.csv'],
    ['in an ignored folder', 'data/2027/a.dump'],
    ['a built-in name', '.env'],
  ])('is left out of the run, and the rest stays: %s', async (_, path) => {
    const repo = project({ 'customers/tracked.csv': `\uFEFF${customer}\r\n` });
    const line = path.includes('/tracked') ? customer : `Row of ${path},7 Low Road`;
    if (line !== customer) repo.write({ [path]: `${line}\n` });
    await repo.run(`echo starting; sed 's/^/row 1: /' ${path}; echo 3 tests failed`);
    expect(await repo.prompt()).toContain(`starting\n${LEFT_OUT}\n3 tests failed`);
  });

  test("is left out of git's diffs, old and short lines included", async () => {
    const repo = project({ 'customers/a b.csv': 'pin 4711\nZoe\n' });
    repo.commit({ 'customers/a b.csv': `${customer}\n` });
    repo.write({ 'customers/a b.csv': 'Bob\n', 'a.ts': 'four\n' });
    await repo.run('git diff; git log -p; git show HEAD:"customers/a b.csv"');
    const prompt = await repo.prompt();
    expect(prompt).not.toMatch(/Alice|Bob|Zoe|pin 4711/);
    expect(prompt).toMatch(/Recorded run.*\+four/s);
  });

  test('is left out when the file has changed since, and when the rule is newer than the run', async () => {
    const repo = project();
    repo.write({ 'customers/a.csv': `${customer}\n`, 'staff.txt': 'Carol Example earns a lot\n' });
    await repo.run('cat customers/a.csv staff.txt');
    expect(await repo.prompt()).toMatch(/Recorded run.*Carol/s);
    repo.write({ 'customers/a.csv': '', '.brainignore': 'customers/\nstaff.txt\n' });
    expect(await repo.prompt()).not.toMatch(/Alice|Carol/);
  });

  test('is left out where a secret in it is masked, or its long line is cut', async () => {
    const repo = project();
    const password = `pw${Date.now()}!`;
    const records = Array.from({ length: 400 }, (_, n) => ({ name: `Customer ${n}` }));
    repo.write({
      '.env': `URL=postgres://app:${password}@inner-host/db\n`,
      'customers/all.json': JSON.stringify(records),
    });
    await repo.run(`cat .env; echo tried $(cut -d: -f3 .env | cut -d@ -f1); head -c 300 customers/all.json`);
    const prompt = await repo.prompt();
    expect(prompt).not.toMatch(new RegExp(`${password}|inner-host|Customer`));
    expect(prompt).toContain('tried ***REDACTED***');
  });

  test("is left out of an agent's claim, and outside git", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, '.brainignore'), '*.csv\n');
    writeFileSync(join(cwd, 'a.csv'), `${customer}\n`);
    const agent = await connectAgent(sandbox, { cwd });
    await agent.call('record_execution', { command: 'make', exit_code: 1, output: `bad row: ${customer}\nstopped` });
    await agent.close();
    const { value } = await sandbox.json(['ask', 'Why?', '--mode', 'diagnose', '--dry-run'], { cwd });
    expect(value.message).toContain(`${LEFT_OUT}\nstopped`);
    expect(value.message).not.toContain('Alice');
  });
});
