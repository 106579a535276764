import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildArchive } from '../../native-host/context/archive/archive.ts';
import { viewOfArchive } from '../../native-host/context/archive/stored.ts';
import { currentView } from '../../native-host/context/evidence/evidence.ts';
import { takeSnapshot } from '../../native-host/context/snapshot/snapshot.ts';
import { isCitation } from '../../native-host/dialogue/archive.ts';
import { sendCommand } from '../../native-host/jobs/client.ts';
import { pendingMessage } from '../../native-host/jobs/approval.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { writeStored } from '../../native-host/system/stored.ts';
import * as zips from '../support/archive.ts';
import { runInTerminal } from '../support/terminal.ts';
import { approve, askFor, BUGGY, MENDED, PNG, START } from './replies.ts';
import { model, project, sandbox, script, work } from './support.ts';

const setArchive = (root: string, archive = true) =>
  writeStored(statePath('projects.json'), { projects: { [root]: { archive } } });
const secret = () => `ghp_${randomBytes(18).toString('hex')}`;

const unzip = (file: string) => zips.unzip(readFileSync(file));
const tokenIn = ({ uploads }: any) => zips.tokenIn(readFileSync(uploads[0].file));
const notesOf = (job: any) => job.notes.join('\n');

test('the zip holds the reviewed revision, masked, and nothing that is withheld or ignored', async () => {
  const key = secret();
  const { root, cli, write, git } = project(BUGGY, {
    ...START,
    'src/密钥.js': `export const key = '${key}';\n`,
    '.gitignore': 'local.js\n',
    '.brainignore': 'private/\n',
    'private/plan.js': 'merger();\n',
    'deploy/.env': 'HOST=inside\n',
    'logo.png': PNG,
  });
  symlinkSync('private/plan.js', join(root, 'link.js'));
  git('add', '.');
  write({ 'local.js': 'mine();\n', 'src/tax.js': 'unstaged();\n' });
  setArchive(root);
  const { archive, message } = (await cli('review', '--staged', '--dry-run')).value;

  const { 'README.txt': readme, ...files } = unzip(archive.file);
  expect(archive.files).toEqual(['.brainignore', '.gitignore', 'src/cart.js', 'src/tax.js', 'src/密钥.js']);
  expect(Object.keys(files).sort()).toEqual(archive.files.map((path: string) => `repository/${path}`));
  expect(files).toMatchObject({
    'repository/src/cart.js': BUGGY['src/cart.js'],
    'repository/src/tax.js': START['src/tax.js'],
    'repository/src/密钥.js': expect.stringContaining("key = '***REDACTED***["),
  });
  expect(readme).toContain('logo.png: binary');
  expect(readme).not.toMatch(/plan\.js|\.env|local\.js/);
  expect(message).toContain(archive.name);
  expect(message).toContain('5:+  return net');
  expect(message).not.toContain(tokenIn({ uploads: [archive] }));
});

test('a new secret or rule also applies to the files that an earlier zip held', async () => {
  const password = 'tiger7walrus9';
  const files = {
    ...START,
    '.gitignore': '.env\n',
    'notes.md': `It was ${password} then.\n`,
    'old.js': 'oldPrices();\n',
    'copy.js': 'oldPrices();\n',
  };
  const { root, cli, write } = project(BUGGY, files);
  setArchive(root);
  const zipped = async () => unzip((await cli('review', '--dry-run')).value.archive.file);
  expect(await zipped()).toMatchObject({
    'repository/notes.md': files['notes.md'],
    'repository/old.js': 'oldPrices();\n',
  });
  write({ '.brainignore': 'old.js\n' });
  expect(Object.values(await zipped())).not.toContain('oldPrices();\n');
  write({ '.env': `DB_PASSWORD=${password}\n` });
  expect((await zipped())['repository/notes.md']).toMatch(/^It was \*+REDACTED/);
});

test('the zip of an older commit holds no file that git has come to ignore, unless it still tracks it', async () => {
  const { root, git, commit } = sandbox.repository({ 'data/customers.csv': 'Ann\n', 'data/kept.csv': 'fr\n' });
  commit({ 'a.js': 'one();\n' });
  git('rm', '-q', '--cached', 'data/customers.csv');
  commit({ '.gitignore': 'data/\n' });
  const folder = mkdtempSync(join(sandbox.dir, 'job-'));
  const view = await (await takeSnapshot({ root, folder: root }, { type: 'commit', ref: 'HEAD~' }, folder)).view();
  expect(viewOfArchive(await buildArchive(view, { root, near: [], folder })).files).toEqual(['a.js', 'data/kept.csv']);
  expect(await view.read(['data/customers.csv'])).toEqual([{ refused: expect.stringContaining('git ignores it') }]);
});

test('a job sends the very zip of its dry run, and says so if the answer lacks its token', async () => {
  const { root, review, preview, write, ask } = project();
  setArchive(root);
  const { archive } = await preview();
  script((message) => `Token: \`${tokenIn(message)}\`\n\nFine.\n\n${approve(message)}`);
  expect(await review()).toMatchObject({ verdict: 'approved', answer: 'Fine.', notes: [] });
  expect(readFileSync(model.received[0]!.uploads![0].file)).toEqual(readFileSync(archive!.file));

  write(MENDED);
  const stale = tokenIn(model.received[0]);
  script(askFor({ type: 'read_file', path: 'src/tax.js' }), (message) => `${stale}\n${approve(message)}`);
  const second = await review();
  expect([second.verdict, notesOf(second)]).toEqual([
    'approved',
    expect.stringContaining('does not show that the archive'),
  ]);
  expect(model.received.map(({ uploads }) => uploads?.length)).toEqual([1, 1, undefined]);

  script((message) => (message.uploads ? `The plan.\n\n${tokenIn(message)}` : 'Because.'));
  expect(await ask({ mode: 'plan' })).toMatchObject({ answer: 'The plan.', notes: [] });
  expect(await ask({ mode: 'ask' })).toMatchObject({ answer: 'Because.' });
});

test('it is off by default, and the first message spent on evidence mentions the switch', async () => {
  const { review, write } = project();
  const reviewWithEvidence = () => (script(askFor({ type: 'list' }), approve), review());
  expect(notesOf(await reviewWithEvidence())).toContain('project add --archive');
  write(MENDED);
  expect(notesOf(await reviewWithEvidence())).not.toContain('archive');
  expect(model.received.flatMap(({ uploads }) => uploads ?? [])).toEqual([]);
});

test('a zip does not go unasked once the switch is off again', async () => {
  const { root, submit } = project();
  setArchive(root);
  const admitted = await submit();
  setArchive(root, false);
  const ending = work(admitted);
  await expect.poll(() => admitted.job.record.state).toBe('awaiting_approval');
  const { hash } = pendingMessage(admitted.job.record)!;
  await sendCommand(admitted.job.record, { type: 'decide', hash, approved: false });
  await ending;
  expect(model.received).toEqual([]);
});

test('only a person can switch it on, and is told what that sends', async () => {
  const { root } = sandbox.repository();
  const args = ['project', 'add', root, '--archive'];
  expect((await sandbox.json(args)).value.error.code).toBe('confirmation_needed');
  const { screen } = await runInTerminal(sandbox, args, { question: 'diagnosis?', answer: 'y' });
  expect(screen).toMatch(/Library[^]*whole repository[^]*\(archive\)/);
});

test('a full zip keeps the files nearest the change, and names the others', async () => {
  const noise = () => Array.from(randomBytes(2000), (byte) => `${byte}\n`).join('');
  const paths = ['a/far.js', 'src/cart/README.md', 'src/cart/beside.js', 'src/cart/total.js', 'src/up.js'];
  const { root, workspace } = project({}, Object.fromEntries(paths.map((path) => [path, noise()])));
  const terms = { root, near: ['src/cart/total.js'], folder: sandbox.dir, room: 11_000 };
  const archive = await buildArchive(await currentView(workspace), terms);
  expect(viewOfArchive(archive).files).toEqual(paths.slice(2));
  expect(unzip(archive.file)['README.txt']).toMatch(/a\/far\.js: over the size limit.*\nsrc\/cart\/README\.md: over/);
});

test('the headers of many small files count towards the size of a zip', async () => {
  const files = Array.from({ length: 500 }, (_, index) => [`src/${index}.js`, `${index};\n`]);
  const { root, workspace } = project({}, Object.fromEntries(files));
  const archive = await buildArchive(await currentView(workspace), {
    root,
    near: [],
    folder: sandbox.dir,
    room: 50_000,
  });
  // README.txt, which names the files that are left out, comes on top.
  expect(archive.bytes).toBeGreaterThan(50_000);
  expect(archive.bytes).toBeLessThan(52_000);
});

test.each([
  ['src/cart.js', true],
  ['PLAN.md:3-9', true],
  ['sandbox:/mnt/data/work/repository/src/repository/cart.js#L5', true],
  ['sandbox:/mnt/data/repository/PLAN.md', true],
  ['sandbox:/mnt/data/repository/fix.patch', false],
  ['sandbox:/mnt/data/PLAN.md', false],
  ['PLAN.md', false],
])('a link to %s cites a file of the zip: %s', (name, isCited) => {
  expect(isCitation(name, ['PLAN.md', 'src/cart.js', 'src/repository/cart.js'])).toBe(isCited);
});
