import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { resolveWorkspace } from '../../native-host/guard/workspace.ts';
import { projectsFile } from '../../native-host/system/projects.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());
afterEach(() => {
  vi.unstubAllEnvs();
  projectsFile.set(['projects'], {});
});

const [one, two] = [1, 2].map(() => sandbox.repository({ 'src/a.ts': '' }).root);
const forAgent = (offered: string[], requested?: string) => resolveWorkspace({ offered, requested, confined: true });
const forPerson = (folder: string, requested?: string) =>
  resolveWorkspace({ offered: [folder], requested, confined: false });
const failure = (code: string) => expect.objectContaining({ code });

test("a person gets the current folder's repository, or any that they name", () => {
  expect(forPerson(join(one, 'src'))).toEqual({ root: one, folder: join(one, 'src') });
  expect(forPerson(one, two).root).toBe(two);
  expect(() => forPerson(one, 'src/a.ts')).toThrow(failure('bad_workspace'));
});

test('/ and the home folder are never a workspace, even if home is a repository', () => {
  vi.stubEnv('HOME', one);
  for (const folder of ['/', one]) {
    expect(() => forPerson(folder)).toThrow(failure('bad_workspace'));
    expect(() => forAgent([folder])).toThrow(failure('workspace_needed'));
    expect(() => forAgent([folder], join(one, 'src'))).toThrow(failure('workspace_not_allowed'));
  }
  expect(forPerson(join(one, 'src')).root).toBe(join(one, 'src'));
  expect(() => forAgent([sandbox.dir], one)).toThrow(failure('bad_workspace'));
});

test('a root or a project that cannot be opened spoils no other, and is named if it is the one that is meant', () => {
  const { native } = realpathSync;
  // No permission binds root, who may be running this.
  const spy = vi.spyOn(realpathSync, 'native').mockImplementation((path) => {
    if (path === two) throw Object.assign(new Error('closed'), { code: 'EACCES' });
    return native(path);
  });
  onTestFinished(() => spy.mockRestore());
  for (const root of [one, two]) projectsFile.set(['projects', root], {});
  expect(forAgent([two, one]).root).toBe(one);
  expect(() => forAgent([two])).toThrow(failure('EACCES'));
  expect(() => forAgent([one], two)).toThrow(failure('EACCES'));
});

test('an agent cannot leave what was offered, by name or by link', () => {
  symlinkSync(two, join(one, 'link'));
  mkdirSync(`${one}-sibling`);
  for (const requested of [two, '..', 'link', join(one, 'link'), `${one}-sibling`, join(two, 'missing')]) {
    expect(() => forAgent([one], requested), requested).toThrow(failure('workspace_not_allowed'));
  }
  expect(forAgent([one], 'src')).toEqual({ root: one, folder: join(one, 'src') });
});

test('an offered part of a repository grants that part, unless the whole is registered', () => {
  const part = join(one, 'src');
  expect(forAgent([part])).toEqual({ root: part, folder: part });
  projectsFile.set(['projects', one], {});
  expect(forAgent([part])).toEqual({ root: one, folder: part });
});

test('the workspace may be left out only where exactly one fits', () => {
  expect(forAgent([one, join(one, 'src')]).root).toBe(one);
  expect(() => forAgent([one, two])).toThrow(`More than one workspace fits: ${one}, ${two}.`);
  projectsFile.set(['projects', two], {});
  expect(forAgent([one]).root).toBe(one);
  expect(forAgent([one], two).root).toBe(two);
  expect(forAgent(['/']).root).toBe(two);
});

test('a Jujutsu workspace inside a checkout is refused, and one with its own .git is not', () => {
  const { root, write } = sandbox.repository({ '.gitignore': 'work/\n' });
  write({ '.jj/repo/store/type': 'git', 'work/tax/.jj/repo': '../../../.jj/repo', 'work/tax/src/a.ts': '' });
  const inner = join(root, 'work/tax');
  const refusal = `${inner} is a Jujutsu workspace with no .git of its own`;
  expect(() => forPerson(inner)).toThrow(refusal);
  expect(() => forPerson(join(inner, 'src'))).toThrow(refusal);
  expect(() => forAgent([inner])).toThrow(refusal);
  expect(() => forAgent([root], inner)).toThrow(refusal);
  expect(forPerson(join(root, 'work')).root).toBe(root);
});
