import { expect, test } from 'vitest';
import { isDataFile } from '../../native-host/guard/data-files.ts';
import { joinNotes, withheldTextsOnDisk, withoutWithheld } from '../../native-host/guard/printed-files.ts';
import { redact } from '../../native-host/guard/redact.ts';
import { sensitiveKind } from '../../native-host/guard/withheld-names.ts';
import { claimRun } from '../../native-host/runs/record.ts';
import { sandbox, scratchFolder, served, workspaceAt } from '../context/support.ts';
import { workspaceEvidence } from '../../native-host/context/evidence/evidence.ts';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const rows = (count: number, row: (email: string) => string) =>
  Array.from({ length: count }, (_, index) => row(`person${index}@private.test`));
const inserts = (count: number) => rows(count, (email) => `INSERT INTO users VALUES ('${email}');\n`).join('');
const records = (count: number) =>
  JSON.stringify(
    rows(count, String).map((email) => ({ email })),
    null,
    1,
  );
const session = JSON.stringify({ cookies: [{ name: 'id', value: 'k7Qm2xW9', httpOnly: false }], origins: [] }, null, 1);

const dryRun = async (cwd: string, args: string[], input?: string) =>
  (await sandbox.json([...args, '--dry-run'], { cwd, input })).value;
const paths = ({ notShown }: { notShown: { path: string }[] }) => notShown.map(({ path }) => path).sort();

test.each([
  ['customers.CSV', 'a,b', true],
  ['logs/app.log.1', 'started', true],
  ['fix.patch', 'diff', true],
  ['backup.sql', inserts(30), true],
  ['backup.sql', `-- MySQL dump 10.13\n${inserts(1)}`, true],
  ['backup.sql', 'COPY users (email) FROM stdin;\na@private.test\n\\.\n', true],
  ['users.json', records(30), true],
  ['state.json', session, true],
  ['patches/left-pad.patch', 'diff', false],
  ['migrations/2.sql', `CREATE TABLE users (email text);\n${inserts(3)}`, false],
  ['structure.sql', '-- PostgreSQL database dump\nCREATE TABLE users (email text);', false],
  ['routes.json', records(3), false],
  ['csv.ts', inserts(30), false],
])('%s is told to be data or not (%#)', (path, text, isData) => expect(isDataFile(path, text)).toBe(isData));

test('an untracked data file goes only if it is named, and not by a review, a folder or a request', async () => {
  const repo = sandbox.repository({ 'src/rates.csv': 'fr,1\n', 'old.csv': 'moved,row\n' });
  repo.git('rm', '-q', 'old.csv');
  repo.write({ 'src/rates.csv': 'fr,2\n', 'new.csv': 'moved,row\n' });
  repo.write({ 'src/customers.csv': rows(30, String).join('\n'), 'src/dump.sql': inserts(30) });

  for (const args of [['review'], ['ask', 'Why?', '-f', 'src'], ['ask', 'Why?', '--mode', 'diagnose']]) {
    const preview = await dryRun(repo.root, args);
    expect(paths(preview)).toEqual(['src/customers.csv', 'src/dump.sql']);
    expect(preview.message).toContain('fr,2');
    expect(preview.message).not.toContain('@private');
  }
  expect((await dryRun(repo.root, ['ask', 'Why?', '-f', 'src/customers.csv'])).message).toContain('person29@');

  const outsideGit = scratchFolder();
  writeFileSync(join(outsideGit, 'dump.sql'), inserts(30));
  for (const root of [repo.root, outsideGit]) {
    const evidence = workspaceEvidence({ root, folder: root });
    expect((await served(evidence, { type: 'search', text: 'person1' })).text).not.toContain('@private');
  }
});

const CUSTOMERS = rows(30, String).join('\n');

test.each([
  ['an untracked table', 'customers.csv', false, false],
  ['a table that git ignores', 'ignored.csv', false, false],
  ['a staged table', 'customers.csv', true, true],
  ['an untracked log', 'test.log', false, true],
])('a run that prints the lines of %s keeps them only if they are open', async (_, path, isStaged, isKept) => {
  const repo = sandbox.repository({ '.gitignore': 'ignored.csv\n' });
  repo.write({ [path]: CUSTOMERS });
  if (isStaged) repo.git('add', path);
  const { output } = await claimRun(workspaceAt(repo.root), { command: 'report', exitCode: 0, output: CUSTOMERS });
  expect(output.includes('@private')).toBe(isKept);
});

test("a withheld file's lines are left out of piped text, a saved log and a prompt", async () => {
  const repo = sandbox.repository({
    '.brainignore': 'customers/\n',
    'customers/list.txt': 'Ann Oldname, Leeds\n',
    '.env.production': 'HOST=old.internal\n',
    'a.js': 'one();\n',
  });
  repo.write({
    'customers/list.txt': 'Ann Newname, Leeds\n',
    '.env.production': 'HOST=new.internal\n',
    'a.js': 'two();\n',
  });
  const diff = repo.git('diff');
  repo.write({ 'saved.txt': diff });
  const previews = await Promise.all([
    dryRun(repo.root, ['ask', 'Why?', '-f', '-'], repo.git('diff', '--color=always')),
    dryRun(repo.root, ['ask', 'Why?', '-f', 'saved.txt']),
    dryRun(repo.root, ['ask', '-'], repo.git('diff', '--no-prefix')),
    dryRun(repo.root, ['ask', 'Is HOST=new.internal why two(); fails?']),
  ]);
  for (const { message } of previews) {
    expect(message).toContain('two();');
    expect(message).not.toMatch(/Leeds|\.internal/);
  }
  expect(previews.slice(0, 2).map(paths)).toEqual([['standard input'], ['saved.txt']]);
});

test("a withheld file's diff is left out in each form that git prints, and what follows it stays", () => {
  const list = (name: string) => `Ann,1\nBob,2\n${name},3\n`;
  const repo = sandbox.repository({ '.brainignore': '*.csv\n', 'a.csv': list('Cy'), 'b.js': 'one();\n' });
  repo.git('switch', '-qc', 'other');
  repo.commit({ 'a.csv': list('Di') });
  repo.git('switch', '-q', 'main');
  repo.commit({ 'a.csv': list('Ed'), 'b.js': 'two();\n' });
  const filtered = (text: string) => joinNotes(withoutWithheld(redact(text), withheldTextsOnDisk(repo.root)));

  for (const form of ['--patch', '--word-diff', '--word-diff=porcelain']) {
    const text = filtered(repo.git('diff', form, 'HEAD~'));
    expect(text).not.toMatch(/Ann|Bob|Cy|Ed/);
    expect(text).toContain('two();');
  }
  expect(filtered(`${repo.git('diff', 'HEAD~', 'a.csv')}3 tests failed`)).toMatch(/left out\]\n3 tests failed$/);
  expect(() => repo.git('merge', 'other')).toThrow();
  expect(filtered(repo.git('diff'))).toBe('diff --cc a.csv\n[text of a withheld file is left out]');
});

test('saved sessions, and files that are named for their key, are withheld', () => {
  const withheld =
    `playwright/.auth/user.json e2e/storageState.json site.har cookies.txt www.a.test_cookies.txt api_key.txt
    openai-api-key.txt secret_key .vault_pass vault-password.txt secrets/db_password.txt`.split(/\s+/);
  const sent = `mail/reset_password.txt bin/get-api-key lexer/token.txt src/api_key.py cookies.ts state.json`.split(
    ' ',
  );
  expect([...withheld, ...sent].filter((path) => sensitiveKind(path))).toEqual(withheld);
});

test('a saved cookie is masked under any name', () => {
  expect(redact(session, 'state.json')).toMatch(/"name": "id",\s+"value": "\*{3}REDACTED/);
});

test('an error in serving evidence does not tell where the workspace lies', async () => {
  const { root, write } = sandbox.repository({ 'a.js': 'one();\n' });
  write({ '.brainignore': '../customers\n' });
  const { text } = await served(workspaceEvidence({ root, folder: root }), { type: 'read_file', path: 'a.js' });
  expect(text).toMatch(/^Refused .*brainignore/);
  expect(text).not.toContain(sandbox.dir);
});
