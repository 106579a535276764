import { execFileSync } from 'node:child_process';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { editsNow, excuses, omissions, sandbox, snapshotOf } from './support.ts';

afterEach(() => vi.useRealTimers());

const HOUR = 3_600_000;
const excusesIn = async (root: string) => excuses(await snapshotOf(root));

/** Commits nothing, dated so that every file on disk is older. */
function commitInAnHour(root: string) {
  const env = { ...sandbox.env, GIT_COMMITTER_DATE: new Date(Date.now() + HOUR).toISOString() };
  execFileSync('git', ['commit', '-qm', 'Later', '--allow-empty'], { cwd: root, env });
}

const waitTwoHours = () => vi.setSystemTime(Date.now() + 2 * HOUR);

describe('a rule that git does not have', () => {
  test('in .brainignore excuses only once it is older than the base commit, whatever its date says', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write({ '.brainignore': 'a.ts\n', 'a.ts': 'two\n' });
    utimesSync(join(repo.root, '.brainignore'), 1, 1);
    expect(await excusesIn(repo.root)).toEqual({ 'a.ts': false });
    commitInAnHour(repo.root);
    expect(await excusesIn(repo.root)).toEqual({ 'a.ts': false });
    waitTwoHours();
    expect(await excusesIn(repo.root)).toEqual({ 'a.ts': true });
  });

  test('in a .gitignore that ignores itself hides no code, unless it is older than the base commit', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write({ 'a.ts': 'two\n', 'lib/.gitignore': '*\n', 'lib/hidden.ts': 'x\n' });
    repo.write({ 'py/.gitignore': '*\n', 'py/pyvenv.cfg': '', 'py/bin/activate.fish': 'x\n' });
    expect(await excusesIn(repo.root)).toEqual({ 'lib/hidden.ts': false, 'py/bin/': true });
    commitInAnHour(repo.root);
    waitTwoHours();
    expect(await excusesIn(repo.root)).toEqual({});
  });
});

describe("a folder's name alone excuses nothing", () => {
  test('code in it is source, unless it was compiled before the change', async () => {
    const paths = ['cmd/dist/build.go', 'src/venv/builder.py', 'node_modules/a/index.js', 'dist/index.js'];
    const repo = sandbox.repository(Object.fromEntries(paths.map((path) => [path, 'one\n'])));
    repo.commit({ 'lib/a.js': 'one\n//# sourceMappingURL=a.js.map\n' });
    repo.write(Object.fromEntries([...paths, 'lib/a.js'].map((path) => [path, 'two\n'])));
    const { files } = await snapshotOf(repo.root);
    expect(files.filter(({ kind }) => kind !== 'source').map(({ path }) => path)).toEqual(['lib/a.js']);
  });

  test('code that a new rule hides in it is output only where a tool would write it', async () => {
    const repo = sandbox.repository({ 'web/package.json': '{}', 'build/release.py': 'one\n', 'tmp/.keep': '' });
    const output = ['web/dist/', 'dist/', 'tmp/a.js'];
    const source = ['cmd/dist/', 'src/venv/', 'src/node_modules/', 'build/hidden.py'];
    repo.write(Object.fromEntries([...output, ...source].map((path) => [path.replace(/\/$/, '/a.js'), 'x\n'])));
    repo.write({ '.gitignore': [...output, ...source].join('\n') });
    expect(await excusesIn(repo.root)).toEqual(
      Object.fromEntries([...output, ...source].map((path) => [path, output.includes(path)])),
    );
  });
});

describe('an approval stays possible when a change', () => {
  test('starts to ignore what tools and people leave lying about', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    const ignored = ['.svelte-kit/', 'tmp/', 'cmake-debug/', 'next-env.d.ts', 'config.local.js'];
    repo.write(Object.fromEntries(ignored.map((path) => [path.replace(/\/$/, '/a.js'), 'x\n'])));
    repo.write({ '.gitignore': ignored.join('\n'), 'cmake-debug/CMakeCache.txt': '' });
    expect(await excusesIn(repo.root)).toEqual(Object.fromEntries(ignored.map((path) => [path, true])));
  });

  test('deletes a file that is not text', async () => {
    const repo = sandbox.repository({ 'old.ps1': 'echo\n\0' });
    rmSync(join(repo.root, 'old.ps1'));
    expect(omissions(await snapshotOf(repo.root))).toEqual([
      { path: 'old.ps1', reason: 'deleted, and not text', excused: true },
    ]);
  });

  test("lies beside another agent's worktree, and work there does not make it stale", async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.git('worktree', 'add', '-q', 'trees/other');
    repo.write({ 'a.ts': 'two\n' });
    const snapshot = await snapshotOf(repo.root);
    repo.write({ 'trees/other/b.ts': 'x\n' });
    expect(excuses(snapshot)).toEqual({ 'trees/other': true });
    expect(await editsNow(snapshot)).toEqual(snapshot.survey.reviewed);
  });
});

test('what is staged and then undone on disk is named, as the next commit would hold it', async () => {
  const repo = sandbox.repository({ 'a.ts': 'one\n' });
  repo.write({ 'a.ts': 'backdoor\n', 'b.ts': 'backdoor\n', 'c.ts': 'staged\n' });
  repo.git('add', '-A');
  repo.write({ 'a.ts': 'one\n', 'c.ts': 'edited\n' });
  rmSync(join(repo.root, 'b.ts'));
  expect(await excusesIn(repo.root)).toEqual({ 'a.ts': false, 'b.ts': false });
});
