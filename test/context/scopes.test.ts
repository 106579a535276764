import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  excuses,
  lines,
  omissions,
  sandbox,
  served,
  scratchFolder,
  sent,
  snapshotOf,
  titles,
  token,
} from './support.ts';

describe('scopes', () => {
  test('uncommitted work is staged, unstaged and new files together, without ignored ones', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n', 'b.ts': 'two\n', 'c.ts': 'three\n', '.gitignore': '*.log\n' });
    repo.write({ 'a.ts': 'staged\n' });
    repo.git('add', 'a.ts');
    repo.write({ 'a.ts': 'on disk\n', 'new/deep/d.ts': 'four\n', 'debug.log': 'noise\n' });
    rmSync(join(repo.root, 'b.ts'));

    const { files, notShown } = await snapshotOf(repo.root);
    expect(titles(files)).toEqual(['a.ts (modified)', 'b.ts (deleted)', 'new/deep/d.ts (added)']);
    expect(files[0].diff).toBe('@@ -1 +1 @@\n-one\n+on disk');
    expect(notShown).toEqual([]);

    const staged = await snapshotOf(repo.root, { type: 'staged' });
    expect(staged.files.map(({ diff }) => diff)).toEqual(['@@ -1 +1 @@\n-one\n+staged']);
  });

  test('a branch is compared from its merge base, with its redacted commit messages', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.git('switch', '-qc', 'feature');
    repo.commit({ 'a.ts': 'two\n' }, 'First step');
    repo.commit({ 'b.ts': 'new\n' }, `Second step\n\nTried with ${token()}`);
    repo.git('switch', '-q', 'main');
    repo.commit({ 'later-on-main.ts': 'main\n' }, 'Elsewhere');
    repo.git('switch', '-q', 'feature');
    repo.write({ 'a.ts': 'uncommitted\n' });

    const snapshot = await snapshotOf(repo.root, { type: 'base', ref: 'main' });
    expect(titles(snapshot.files)).toEqual(['a.ts (modified)', 'b.ts (added)']);
    expect(snapshot.commits).toEqual([
      expect.stringMatching(/^\w+ First step$/),
      expect.stringMatching(/Second step\n\nTried with \*\*\*REDACTED/),
    ]);
    expect(sent(snapshot)).not.toContain('uncommitted');
  });

  test('a root commit adds its files, and a merge commit shows what it brought in', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.git('tag', '-am', 'First', 'first');
    repo.git('switch', '-qc', 'side');
    repo.commit({ 'side.ts': 'side\n' });
    repo.git('switch', '-q', 'main');
    repo.commit({ 'main.ts': 'main\n' });
    repo.git('merge', '-q', '--no-edit', 'side');

    const of = async (ref: string) => titles((await snapshotOf(repo.root, { type: 'commit', ref })).files);
    expect(await of('first')).toEqual(['a.ts (added)']);
    expect(await of('HEAD')).toEqual(['side.ts (added)']);
  });

  test('work before the first commit can be reviewed', async () => {
    const repo = sandbox.repository();
    repo.write({ 'a.ts': 'one\n', 'b.ts': 'two\n', 'c.ts': 'three\n' });
    repo.git('add', 'a.ts');
    repo.git('add', '--intent-to-add', 'b.ts');
    expect((await snapshotOf(repo.root)).files.map(({ path }) => path)).toEqual(['a.ts', 'b.ts', 'c.ts']);
    expect(titles((await snapshotOf(repo.root, { type: 'staged' })).files)).toEqual(['a.ts (added)']);
  });

  test('what cannot be reviewed is refused with its cause', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    utimesSync(join(repo.root, 'a.ts'), 1, 1);
    await expect(snapshotOf(repo.root)).rejects.toMatchObject({ code: 'nothing_to_review' });
    await expect(snapshotOf(scratchFolder())).rejects.toMatchObject({ code: 'not_a_repository' });
    for (const ref of ['nowhere', '--output=x', '', 'HEAD\nHEAD', 'HEAD:a.ts', '@{upstream}']) {
      await expect(snapshotOf(repo.root, { type: 'base', ref })).rejects.toMatchObject({ code: 'bad_ref' });
    }
    repo.write(Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`many/${index}`, ''])));
    await expect(snapshotOf(repo.root)).rejects.toThrow('5001 files, and the limit is 5000');
  });
});

describe('kinds of change', () => {
  test('renames, modes and links are described, and no link is followed', async () => {
    const repo = sandbox.repository({ 'old.ts': lines(20), 'run.sh': 'echo\n', 'was-file': 'text\n', 'd/e.ts': 'e\n' });
    const outside = scratchFolder();
    writeFileSync(join(outside, 'e.ts'), 'outside content\n');
    rmSync(join(repo.root, 'old.ts'));
    repo.write({ 'new.ts': `${lines(20)}more\n` });
    chmodSync(join(repo.root, 'run.sh'), 0o755);
    for (const [name, target] of [
      ['was-file', join(outside, 'e.ts')],
      ['d', outside],
    ]) {
      rmSync(join(repo.root, name), { recursive: true });
      symlinkSync(target, join(repo.root, name));
    }

    const snapshot = await snapshotOf(repo.root);
    expect(titles(snapshot.files)).toEqual([
      'd (added; a symbolic link, shown as its target)',
      'd/e.ts (deleted)',
      'new.ts (renamed from old.ts)',
      'run.sh (modified; mode 100644 to 100755)',
      'was-file (modified; a symbolic link, shown as its target; mode 100644 to 120000)',
    ]);
    expect(snapshot.files[2].diff.match(/^[+-].*/gm)).toEqual(['+more']);
    expect(sent(snapshot)).not.toContain('outside content');
  });

  test('any name keeps its identity, and none can forge a header', async () => {
    const names = [
      ' lead',
      'trail ',
      'a"b',
      "it's",
      '..foo',
      '..\\foo',
      '-n',
      ':(top)x',
      '*',
      '中文 文件.ts',
      'a\n### b',
    ];
    const repo = sandbox.repository(Object.fromEntries(names.map((name, index) => [name, `old ${index}\r\n`])));
    repo.write(Object.fromEntries(names.map((name, index) => [name, `new ${index}\r\n`])));

    const snapshot = await snapshotOf(repo.root);
    for (const [index, name] of names.entries()) {
      expect(await snapshot.texts([name])).toEqual([{ before: `old ${index}\n`, after: `new ${index}\n` }]);
    }
    expect(sent(snapshot).match(/^### /gm)).toHaveLength(names.length);
    expect(sent(snapshot)).toContain('### 中文 文件.ts (modified)');
  });

  test.runIf(process.platform === 'linux')('a file whose name is not UTF-8 is reported', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    writeFileSync(Buffer.from(`${repo.root}/caf\xe9.ts`, 'latin1'), 'code\n');
    expect(omissions(await snapshotOf(repo.root))).toMatchObject([
      { path: 'caf\ufffd.ts', reason: 'its name is not UTF-8', excused: false },
    ]);
  });

  test('a BOM and CRLF read like a clean file, and a change of only those is said to be that', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\ntwo\n', 'b.sh': 'echo\n' });
    repo.write({ 'a.ts': '\ufeffone\r\nthree\r\n', 'b.sh': 'echo\r\n' });
    const { files } = await snapshotOf(repo.root);
    expect(files[0].diff).toBe('@@ -1,2 +1,2 @@\n one\n-two\n+three');
    expect(files[1]).toMatchObject({ diff: '', title: 'b.sh (modified; line ends changed from LF to CRLF)' });
  });

  test('under autocrlf, line ends on disk are no change', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n', 'b.ts': 'two\n' });
    repo.git('config', 'core.autocrlf', 'true');
    repo.write({ 'a.ts': 'one\r\n', 'b.ts': 'three\r\n' });
    expect(titles((await snapshotOf(repo.root)).files)).toEqual(['b.ts (modified)']);
  });

  test('each of the seven conflict states is named', async () => {
    const repo = sandbox.repository({ uu: 'base\n', ud: lines(5, 'ud'), du: lines(5, 'du'), dd: lines(5, 'dd') });
    const side = (name: string, deleted: string, edited: string) => {
      repo.git('rm', '-q', deleted);
      renameSync(join(repo.root, 'dd'), join(repo.root, `moved-by-${name}`));
      repo.commit({ uu: `${name}\n`, aa: `${name} added\n`, [edited]: `${name} edit\n` });
    };
    repo.git('switch', '-qc', 'theirs');
    side('them', 'ud', 'du');
    repo.git('switch', '-q', 'main');
    side('us', 'du', 'ud');
    expect(() => repo.git('merge', 'theirs')).toThrow();

    const snapshot = await snapshotOf(repo.root);
    const states = snapshot.files.map(({ path, title }) => [path, /conflict: ([\w ]+)/.exec(title)?.[1]]);
    expect(Object.fromEntries(states)).toEqual({
      aa: 'both added',
      dd: 'both deleted',
      du: 'deleted by us',
      'moved-by-them': 'added by them',
      'moved-by-us': 'added by us',
      ud: 'deleted by them',
      uu: 'both modified',
    });
    expect(sent(snapshot)).toContain('+<<<<<<< HEAD\n us\n+=======\n+them');
    const staged = await snapshotOf(repo.root, { type: 'staged' });
    expect(Object.values(excuses(staged))).toEqual(Array(7).fill(false));
  });
});

describe('kinds of repository', () => {
  function clone(source: string, ...options: string[]) {
    const root = scratchFolder();
    sandbox.repository().git('clone', '-q', ...options, `file://${source}`, root);
    return root;
  }

  test('a linked worktree has its own changes and the shared excludes', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    const linked = join(scratchFolder(), 'linked');
    repo.git('worktree', 'add', '-q', '--detach', linked);
    repo.write({ '.git/info/exclude': 'mine.txt\n', 'main-only.ts': 'main\n' });
    writeFileSync(join(linked, 'a.ts'), 'two\n');
    writeFileSync(join(linked, 'mine.txt'), 'private\n');
    expect(titles((await snapshotOf(linked)).files)).toEqual(['a.ts (modified)']);
  });

  test('a moved submodule is shown, and edits in it or in a nested repository are reported', async () => {
    const library = sandbox.repository({ 'lib.ts': 'one\n' });
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    for (const name of ['moved', 'dirty', 'clean']) {
      repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, name);
    }
    repo.git('config', '-f', '.gitmodules', 'submodule.moved.ignore', 'all');
    repo.commit();
    repo.git('-C', 'moved', 'commit', '-qm', 'Next', '--allow-empty');
    repo.git('init', '-q', 'nested');
    repo.write({ 'dirty/lib.ts': 'inner edit\n', 'nested/n.ts': 'inner edit\n' });

    const snapshot = await snapshotOf(repo.root);
    expect(titles(snapshot.files)).toEqual(['moved (modified; a submodule)']);
    expect(sent(snapshot)).toContain(`+Subproject commit ${repo.git('-C', 'moved', 'rev-parse', 'HEAD')}`);
    expect(excuses(snapshot)).toEqual({ dirty: false, nested: false });
    expect(sent(snapshot)).not.toContain('inner edit');
  });

  test('a sparse checkout invents no deletions, and edits that git hides stay hidden', async () => {
    const repo = sandbox.repository({ 'in/a.ts': 'one\n', 'in/local.json': '{}\n', 'out/b.ts': 'two\n' });
    repo.git('sparse-checkout', 'set', '--sparse-index', 'in');
    repo.git('update-index', '--assume-unchanged', 'in/local.json');
    repo.write({ 'in/a.ts': 'edit\n', 'in/local.json': 'private edit\n' });
    const snapshot = await snapshotOf(repo.root);
    expect(titles(snapshot.files)).toEqual(['in/a.ts (modified)']);
    expect((await served(snapshot.evidence, { type: 'read_file', path: 'in/local.json' })).text).toContain('1: {}');
  });

  test('missing history is an error, never a commit that seems to add everything', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n', 'b.ts': 'two\n' });
    repo.commit({ 'a.ts': 'edit\n' });
    repo.git('config', 'uploadpack.allowFilter', 'true');
    for (const root of [clone(repo.root, '--depth=1'), clone(repo.root, '--filter=blob:none')]) {
      await expect(snapshotOf(root, { type: 'commit', ref: 'HEAD' })).rejects.toMatchObject({
        code: 'history_missing',
      });
      writeFileSync(join(root, 'b.ts'), 'edit\n');
      expect(titles((await snapshotOf(root)).files)).toEqual(['b.ts (modified)']);
    }
  });

  test('SHA-256 repositories work', async () => {
    const root = scratchFolder();
    const { git } = sandbox.repository();
    git('init', '-q', '--object-format=sha256', root);
    mkdirSync(join(root, 'src'));
    writeFileSync(join(root, 'src/a.ts'), lines(5));
    git('-C', root, 'add', '-A');
    git('-C', root, 'commit', '-qm', 'Start');
    expect(titles((await snapshotOf(root, { type: 'commit', ref: 'HEAD' })).files)).toEqual(['src/a.ts (added)']);
    renameSync(join(root, 'src/a.ts'), join(root, 'src/b.ts'));
    expect(titles((await snapshotOf(root)).files)).toEqual(['src/b.ts (renamed from src/a.ts)']);
  });
});
