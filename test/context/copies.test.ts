import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { currentView } from '../../native-host/context/evidence/evidence.ts';
import { withheldTextsOnDisk, withoutWithheld } from '../../native-host/guard/printed-files.ts';
import { redact } from '../../native-host/guard/redact.ts';
import {
  attach,
  excuses,
  lines,
  omissions,
  sandbox,
  scratchFolder,
  sent,
  snapshotOf,
  titles,
  workspaceAt,
} from './support.ts';

const PRIVATE = lines(10, 'confidential');
const COMMON = lines(20, 'setting');

describe('withheld content does not get out', () => {
  test('through a branch that adds it in one commit and renames it in the next', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.commit({ '.env': PRIVATE });
    repo.git('mv', '.env', 'notes.txt');
    repo.commit();
    const snapshot = await snapshotOf(repo.root, { type: 'base', ref: 'HEAD~2' });
    expect(excuses(snapshot)).toEqual({ 'notes.txt': false });
    expect(sent(snapshot)).not.toContain('confidential');
  });

  test('by being moved after it was staged', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write({ '.env': PRIVATE, 'notes.txt': PRIVATE });
    repo.git('add', '.env');
    rmSync(join(repo.root, '.env'));
    expect(excuses(await snapshotOf(repo.root))).toEqual({ '.env': true, 'notes.txt': false });
  });

  test.each([
    ['from an ignored file in another folder', 'api/.env', 'web/notes.txt'],
    ['from an ignored folder', 'customers/list.csv', 'web/list.csv'],
    ['under a name that only looks like a template', 'customers/list.csv', 'customers-sample.csv'],
  ])('as a copy %s', async (_, origin, copy) => {
    const repo = sandbox.repository({ '.gitignore': '.env\ncustomers/\n', '.brainignore': 'customers/\n' });
    repo.write({ [origin]: PRIVATE, [copy]: `${PRIVATE}more\n` });
    const snapshot = await snapshotOf(repo.root);
    expect(excuses(snapshot)).toEqual({ [copy]: false });
    expect(omissions(snapshot)[0].reason).not.toContain('no older');
  });

  test.each([
    ['the first rows of a file', lines(500, 'confidential'), lines(30, 'confidential')],
    ['some rows among others', lines(500, 'confidential'), lines(20, 'confidential') + lines(20)],
    ['some rows in a much longer text', lines(20_000, 'confidential'), lines(200) + lines(31, 'confidential')],
    ['the first rows of a large file', lines(20_000, 'confidential'), lines(30, 'confidential')],
    ['an edited copy of a large file', lines(20_000, 'confidential'), `${lines(20_000, 'confidential')}more\n`],
  ])('as %s, in a new file or over an old one', async (_, whole, copy) => {
    const repo = sandbox.repository({ '.brainignore': 'customers/\n', 'customers/all.csv': whole, 'old.csv': COMMON });
    repo.write({ 'new.csv': copy, 'old.csv': copy });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'new.csv': false, 'old.csv': false });
  });

  test('as the first rows of a file that is too large to send, saved or printed', async () => {
    const row = 'confidential'.repeat(5);
    const repo = sandbox.repository({ '.gitignore': 'all.csv\n', '.brainignore': 'all.csv\n' });
    repo.write({ 'all.csv': lines(20, row) + `${'-'.repeat(1000)}\n`.repeat(9000), 'sample.txt': lines(20, row) });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'sample.txt': false });
    expect(withoutWithheld(redact(lines(2, row)), withheldTextsOnDisk(repo.root))).not.toContain('confidential');
  });

  test('as a copy from a folder that a rule names, among many files that git ignores', async () => {
    const origins = ['data/old/private/all.csv', 'cache/customers/all.csv'];
    const repo = sandbox.repository({
      '.gitignore': 'data/\ncache/\n',
      '.brainignore': 'data/old/private/\ncustomers/\n',
    });
    for (const [index, origin] of origins.entries()) {
      repo.write({ [origin]: lines(10, origin), [`${index}.txt`]: lines(10, origin) });
      for (let other = 0; other <= 1000; other++) writeFileSync(join(repo.root, origin.split('/')[0], `${other}`), '');
    }
    expect(excuses(await snapshotOf(repo.root))).toEqual({ '0.txt': false, '1.txt': false });
  });

  test('as a staged copy of an ignored file in another folder', async () => {
    const repo = sandbox.repository({ '.gitignore': '.env\n' });
    repo.write({ 'api/.env': PRIVATE, 'web/notes.txt': PRIVATE });
    repo.git('add', '-A');
    expect(excuses(await snapshotOf(repo.root, { type: 'staged' }))).toEqual({ 'web/notes.txt': false });
  });

  test('as a copy of the .env that every package has', async () => {
    const repo = sandbox.repository({ '.gitignore': '.env\n' });
    for (let index = 0; index < 20; index++) repo.write({ [`${index}/.env`]: PRIVATE });
    repo.write({ 'notes.txt': PRIVATE });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'notes.txt': false });
  });

  test('as a copy in every package', async () => {
    const repo = sandbox.repository({ '.gitignore': '.env\n' });
    const copies = Array.from({ length: 25 }, (_, index) => `${index}/notes.txt`);
    repo.write(Object.fromEntries(['.env', ...copies].map((path) => [path, PRIVATE])));
    expect(Object.keys(excuses(await snapshotOf(repo.root))).sort()).toEqual(copies.sort());
  });

  test('as an exact copy of a large file that only git has', async () => {
    const large = lines(20_000, 'confidential');
    const repo = sandbox.repository({ '.brainignore': 'all.txt\n', 'all.txt': large });
    repo.commit({ 'copy.txt': large });
    rmSync(join(repo.root, 'all.txt'));
    expect(excuses(await snapshotOf(repo.root, { type: 'commit', ref: 'HEAD' }))).toEqual({ 'copy.txt': false });
  });

  test('as a copy of a file that git holds encrypted', async () => {
    const repo = sandbox.repository({ '.gitattributes': 'vault/** filter=git-crypt\n', 'vault/a.txt': '\0encrypted' });
    repo.git('update-index', '--assume-unchanged', 'vault/a.txt');
    repo.write({ 'vault/a.txt': PRIVATE, 'notes.txt': PRIVATE });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'notes.txt': false });
  });

  test('as a copy over a file that resembled it', async () => {
    const production = `${COMMON}host: confidential\n`;
    const repo = sandbox.repository({
      '.brainignore': 'prod.yml\n',
      'prod.yml': production,
      'dev.yml': `${COMMON}host: dev\n`,
    });
    repo.write({ 'dev.yml': production, 'staging.yml': `${production}more\n` });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'dev.yml': false, 'staging.yml': false });
  });
});

describe('evidence, plans, attached folders and the archive get no copy that was there before the change', () => {
  const withheld = {
    'private.txt': lines(100, 'confidential'),
    'private.js': 'const margin = 0.42;\n',
    'private.yml': `${COMMON}${lines(5, 'production')}`,
    'private.license': lines(30, 'permission'),
    '.env': 'PORT=3000\nHOST=localhost\n',
  };
  const copies = {
    'exact.txt': withheld['private.txt'],
    'longer.txt': `${withheld['private.txt']}more\n`,
    'first-rows.txt': lines(30, 'confidential'),
    'short.js': withheld['private.js'],
  };
  const alike = {
    'dev.yml': `${COMMON}${lines(5, 'development')}`,
    LICENSE: withheld['private.license'],
    '.env.example': `# Copy this file.\n${withheld['.env']}`,
    'source.js': withheld['private.js'] + lines(10),
  };
  const open = { '.brainignore': 'private.*\n', ...copies, ...alike };

  function ignoredByGit() {
    const repo = sandbox.repository({ ...open, '.gitignore': 'private.*\n.env\n' });
    repo.write(withheld);
    return repo.root;
  }
  function outsideGit() {
    const root = scratchFolder();
    for (const [path, text] of Object.entries({ ...open, ...withheld })) writeFileSync(join(root, path), text);
    return root;
  }

  test.each([
    ['committed', () => sandbox.repository({ ...open, ...withheld }).root],
    ['ignored by git', ignoredByGit],
    ['outside git', outsideGit],
  ])('of a withheld file that is %s', async (_, create) => {
    const paths = Object.keys(open);
    const root = create();
    const contents = await (await currentView(workspaceAt(root))).read(paths);
    expect(paths.filter((_path, index) => 'refused' in contents[index])).toEqual(Object.keys(copies));
    const attached = (await attach(root, ['.'])).matched.map(({ path }) => path);
    expect(paths.filter((path) => !attached.includes(path))).toEqual(Object.keys(copies));
  });
});

describe('ordinary work is not taken for a leak', () => {
  test('a new file is shown if all that it shares with a withheld one is in open files too', async () => {
    const repo = sandbox.repository({
      '.brainignore': 'private/\n',
      'private/prod.yml': `${COMMON}host: confidential\n`,
      'private/index.ts': 'export {};\n',
      'dev.yml': `${COMMON}host: dev\n`,
      'src/index.ts': 'export {};\n',
    });
    repo.write({ 'staging.yml': `${COMMON}host: staging\n`, 'lib/index.ts': 'export {};\n' });
    expect(titles((await snapshotOf(repo.root)).files)).toEqual(['lib/index.ts (added)', 'staging.yml (added)']);
  });

  test('new code is shown though it shares some lines with withheld code', async () => {
    const repo = sandbox.repository({
      '.brainignore': 'private.js\n',
      'private.js': COMMON + lines(50, 'confidential'),
    });
    repo.write({ 'new.js': COMMON + lines(50) });
    expect(titles((await snapshotOf(repo.root)).files)).toEqual(['new.js (added)']);
  });

  test('the same lines can be added to a withheld file and to its open sibling', async () => {
    const files = (more: string) => ({
      'prod.yml': `${COMMON}host: confidential\n${more}`,
      'dev.yml': `${COMMON}host: dev\n${more}`,
    });
    const repo = sandbox.repository({ '.brainignore': 'prod.yml\n', ...files('') });
    repo.write(files(lines(5, 'feature')));
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'prod.yml': true });
  });

  test('a schema can be edited though a withheld dump holds all of it, and a short file is no excerpt', async () => {
    const files = (more: string) => ({ 'schema.sql': COMMON + more, 'dump.sql': COMMON + more + lines(200, 'row') });
    const repo = sandbox.repository({ '.brainignore': 'dump.sql\n', ...files('') });
    repo.write({ ...files(lines(2, 'column')), 'migration.sql': lines(2, 'column') });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'dump.sql': true });
  });

  test('a certificate can be copied out of a .pem file, and its key cannot', async () => {
    const block = (label: string) =>
      `-----BEGIN ${label}-----\n${lines(20, label.slice(0, 4))}-----END ${label}-----\n`;
    const [certificate, key] = [block('CERTIFICATE'), lines(20, 'PRIV')];
    const repo = sandbox.repository({ 'server.pem': block('PRIVATE KEY') + certificate });
    repo.write({ 'server.crt': certificate, 'body.txt': key });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'body.txt': false });
    rmSync(join(repo.root, 'server.pem'));
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'body.txt': false, 'server.pem': true });
  });

  test('a new file is shown though a withheld bundle was built from it', async () => {
    const repo = sandbox.repository({ '.brainignore': 'dist/\n', '.gitignore': 'dist/\n' });
    repo.write({ 'src/new.js': COMMON, 'dist/bundle.js': lines(200, 'other') + COMMON });
    expect(titles((await snapshotOf(repo.root)).files)).toEqual(['src/new.js (added)']);
  });
});
