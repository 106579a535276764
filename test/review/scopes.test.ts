import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { admitNew } from '../../native-host/jobs/admit.ts';
import { loadRunner } from '../../native-host/operations/runners.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { PNG } from '../context/support.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges, START } from './replies.ts';
import { lastSent, model, project, sandbox, script, work } from './support.ts';

/** A branch with one commit, and uncommitted work on top. Main has moved on since. */
function branch() {
  const repo = project({}, { ...START, 'gone.txt': 'Old\n', 'back.txt': 'Same\n' });
  repo.git('branch', 'feature');
  repo.commit({ 'main-only.txt': 'Later\n' });
  repo.git('checkout', '-q', 'feature');
  repo.git('rm', '-q', 'gone.txt');
  repo.commit({ ...BUGGY, 'back.txt': 'Edited\n', 'docs/a.md': 'Committed\n' }, 'Add the tax');
  repo.write({ 'docs/a.md': 'Uncommitted\n', 'back.txt': 'Same\n' });
  return repo;
}

const headings = (text: string) => text.match(/^### .*\((?:added|modified|deleted)\)$/gm);

test('--since covers the commits and the uncommitted work, as one change', async () => {
  const { message } = await branch().preview({ scope: { since: 'main' } });
  expect(headings(message)).toEqual(['### src/cart.js (modified)', '### docs/a.md (added)', '### gone.txt (deleted)']);
  expect(message).toMatch(/Add the tax[^]*\+Uncommitted/);
});

test('--base and --staged say which edits they did not review', async () => {
  const { review, git, write } = branch();
  script(approve);
  expect((await review({ scope: { base: 'main' } })).notes).toEqual([
    expect.stringMatching(/^Uncommitted edits were not reviewed: back.txt, docs\/a.md/),
  ]);
  git('add', '-A');
  write({ 'docs/a.md': 'Unstaged\n' });
  expect((await review({ scope: { staged: true } })).notes).toEqual([
    expect.stringMatching(/^Unstaged edits were not reviewed: docs\/a.md\./),
  ]);
});

test('--head reviews another branch with no checkout, and only that branch makes it stale', async () => {
  const { review, git, commit, write, cli } = branch();
  git('checkout', '-qf', 'main');
  script(askFor({ type: 'read_file', path: 'docs/a.md' }), approve);
  const { id, notes } = await review({ scope: { base: 'main', head: 'feature' } });
  expect(notes.filter((note: string) => !note.includes('--archive'))).toEqual([]);
  expect(lastSent()).toContain('1: Committed');
  write(MENDED);
  expect((await cli('job', id)).status).toBe(0);
  git('checkout', '-qf', 'feature');
  commit(MENDED);
  git('checkout', '-q', 'main');
  expect((await cli('job', id)).value.stale).toBe(true);
  expect((await review()).reviewed).toBe('the commits of feature since main');
});

test('--path limits the change and the verdict, and not the evidence', async () => {
  const { review, write, cli, root } = branch();
  script(askFor({ type: 'read_file', path: 'docs/a.md' }), approve);
  const { id } = await review({ scope: { since: 'main', paths: ['src', '*.txt', ':!gone.txt'] } });
  expect(headings(model.received[0].text)).toEqual(['### src/cart.js (modified)']);
  expect(lastSent()).toContain('1: Uncommitted');
  const env = { DUALBRAIN_HOME: statePath() };
  expect((await sandbox.run(['job', id], { cwd: root, env })).stdout).toContain(
    'Verdict: approved, only for src, *.txt, :!gone.txt',
  );

  write({ 'docs/b.md': 'Elsewhere\n' });
  expect((await cli('job', id)).value.stale).toBe(false);
  write({ 'src/new.js': 'more();\n' });
  expect((await cli('job', id)).value.stale).toBe(true);
  const fromFolder = await sandbox.json(['review', '--path', '.', '--dry-run'], { cwd: join(root, 'docs'), env });
  expect(headings(fromFolder.value.message)).toEqual(['### docs/a.md (modified)', '### docs/b.md (added)']);
});

test('a file that comes from a withheld one outside --path stays withheld, and hidden code inside it is a gap', async () => {
  const { preview, git } = project(
    { ...BUGGY, '.gitignore': 'evil.js\n', 'src/evil.js': 'evil();\n' },
    { ...START, '.env': 'MOTTO=quite hush-hush\n' },
  );
  git('mv', '.env', 'src/motto.txt');
  const { message, notShown } = await preview({ scope: { paths: ['src'] } });
  expect(message).not.toContain('hush');
  expect(notShown).toMatchObject([{ path: 'src/motto.txt' }, { path: 'src/evil.js', excused: false }]);
});

test.each([
  [['main'], /git revision.*--since main.*--commit main/],
  [['main..feature'], /--base main --head feature/],
  [['--', 'src/cart.js'], /is a path.*--path src\/cart\.js/],
  [['src/*.js'], /--path "src\/\*\.js"/],
  [['src/cart.js docs/a.md'], /--path src\/cart\.js --path docs\/a\.md/],
  [['--', 'src/cart.js', 'docs'], /--path before each path/],
  [['--path', 'docs', '--path', 'scr'], /"scr" matches no file/],
  [['--path', ':(nonsense)src'], /nonsense/],
  [['--path', 'src'], /no uncommitted changes to review in those paths/],
  [['--head', 'feature'], /needs `base`/],
  [['--since', 'main', '--staged'], /name different changes/],
  [['--since', 'nowhere'], /names no commit/],
])('review %j says what was probably meant, and sends nothing', async (args, advice) => {
  expect(await branch().cli('review', ...args)).toMatchObject({
    status: 2,
    value: { error: { message: expect.stringMatching(advice) } },
  });
});

test('a topic goes on from its base after a commit, and committing what was approved costs no message', async () => {
  const { review, commit } = project();
  script(requestChanges(BUG), approve);
  await review();
  commit(MENDED);
  expect(await review()).toMatchObject({ round: 2, verdict: 'approved', fixed: [{ id: 'F1' }] });
  expect(lastSent()).toMatch(/only what changed[^]*-  return net \* \(1 \+ TAX \/ 100\)/);

  const other = project();
  await other.review();
  other.commit();
  expect(await other.review()).toMatchObject({ verdict: 'approved', messages: 0 });
});

test('a topic that began with --since follows its branch through a rebase', async () => {
  const { review, commit, git } = branch();
  script(requestChanges(BUG), approve);
  await review({ scope: { since: 'main' } });
  commit(MENDED);
  git('rebase', '-q', 'main');
  expect((await review()).verdict).toBe('approved');
  expect(lastSent()).not.toContain('main-only');
});

test('a change of which nothing can be shown is not sent, and its files are named', async () => {
  const { cli } = project({ '.env': 'MOTTO=hush\n', 'logo.png': PNG });
  expect(await cli('review')).toMatchObject({
    status: 2,
    value: {
      error: { code: 'nothing_to_review', message: expect.stringMatching(/\.env \(withheld.*logo\.png \(binary/) },
    },
  });
});

test('a topic goes on after its base was amended', async () => {
  const { review, commit, write, git } = project({});
  commit({ 'src/first.js': 'export const first = 1;\n' });
  write(BUGGY);
  script(requestChanges(BUG), approve);
  await review();
  write(MENDED);
  git('commit', '-qa', '--amend', '--no-edit');
  expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
});

test.each([
  ['pulled from a colleague', 'colleague@example.com', true],
  ['made here under another name', 'agent@example.com', false],
  ['pushed', 'me@example.com', true],
])('between rounds, a commit that was %s is sent', async (_, email, isOnRemote) => {
  const { review, write, git } = project();
  git('config', 'user.email', 'me@example.com');
  script(requestChanges(BUG), approve);
  await review();
  write({ 'other.js': 'export const other = 1;\n', ...MENDED });
  git('add', 'other.js');
  git('commit', '-qm', 'Other', `--author=Someone <${email}>`);
  if (isOnRemote) git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  await review();
  expect(lastSent()).toContain('+export const other');
});

test('a finding in a file that a partial clone lacks is kept', async () => {
  const { git, root } = project({}, { ...START, 'lib/far.js': 'export const far = 1;\n' });
  git('config', 'uploadpack.allowFilter', 'true');
  const folder = `${root}-partial`;
  git('clone', '-q', '--filter=blob:none', '--sparse', pathToFileURL(root).href, folder);
  git('-C', folder, 'sparse-checkout', 'set', 'src');
  writeFileSync(join(folder, 'src/cart.js'), BUGGY['src/cart.js']);
  script(requestChanges({ ...BUG, file: 'lib/far.js', quote: 'far' }));
  const order: any = { workspace: { root: folder, folder }, kind: 'review', topic: null, request: { scope: {} } };
  expect((await work(await admitNew(order, loadRunner))).findings).toMatchObject([{ file: 'lib/far.js' }]);
});

test("evidence gives no log of a withheld folder, and no empty search of a path that isn't there", async () => {
  const { review, commit, write } = project({}, { ...START, '.brainignore': 'private/\n' });
  commit({ 'private/a.txt': 'Soon\n' }, 'Buy Initech');
  write(BUGGY);
  script(askFor({ type: 'log', path: 'private' }, { type: 'search', text: 'TAX', path: 'lib/' }), approve);
  await review();
  expect(lastSent()).not.toContain('Initech');
  expect(lastSent().match(/^Refused/gm)).toHaveLength(2);
});

test("a deleted file's path is no focus either, but a sentence about it is", async () => {
  const { preview, root } = project();
  rmSync(join(root, 'src/tax.js'));
  await expect(preview({ focus: 'src/tax.js' })).rejects.toThrow('--path src/tax.js');
  expect((await preview({ focus: 'Check src/tax.js' })).messages).toBe(1);
});

test("a topic goes on after a repository's first commit", async () => {
  const { review, commit, write } = project({ ...START, ...BUGGY }, {});
  script(requestChanges(BUG), approve);
  await review();
  commit();
  write(MENDED);
  expect(await review()).toMatchObject({ round: 2, verdict: 'approved', fixed: [{ id: 'F1' }] });
  expect(lastSent()).toContain('only what changed');
  commit();
  expect(await review()).toMatchObject({ verdict: 'approved', messages: 0 });
});

test.each([
  ['a rebase', 2, (git: (...args: string[]) => string) => git('rebase', '-q', 'main')],
  ['a pull that merges', 0, (git: (...args: string[]) => string) => git('merge', '-q', '--no-edit', 'main')],
])("a topic goes on after %s, without a colleague's commits", async (_, ownCommits, update) => {
  const { review, commit, write, git } = project({});
  git('config', 'user.email', 'me@example.com');
  git('checkout', '-qb', 'feature');
  for (let count = 0; count < ownCommits; count++) commit({ 'early.js': `early(${count});\n` });
  write(BUGGY);
  script(requestChanges(BUG), approve);
  await review();
  commit(MENDED);
  git('checkout', '-q', 'main');
  write({ 'theirs.js': 'theirs();\n' });
  git('add', '-A');
  git('commit', '-qm', 'Theirs', '--author=Someone <colleague@example.com>');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('checkout', '-q', 'feature');
  update(git);
  expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
  expect(lastSent()).not.toContain('+theirs');
});

test('in a subfolder workspace, a list or a diff of everything gives that subfolder', async () => {
  const folder = join(project({ ...BUGGY, 'beside.txt': 'Private\n' }).root, 'src');
  script(askFor({ type: 'list' }, { type: 'diff', path: '.' }), approve);
  const order: any = { workspace: { root: folder, folder }, kind: 'review', topic: null, request: { scope: {} } };
  await work(await admitNew(order, loadRunner));
  expect(lastSent()).toMatch(/Files in[^]*^src\/$[^]*### src\/cart\.js \(modified\)/m);
  expect(lastSent()).not.toMatch(/Refused|beside\.txt/);
});
