import { generateKeyPairSync } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dismissFinding } from '../../native-host/review/rulings.ts';
import { approve, BUG, BUGGY, requestChanges, START } from './replies.ts';
import { configure, lastSent, model, project, sandbox, script } from './support.ts';

const jar = (content: string) => ({ 'gradle/wrapper.jar': `PK\x03\x04\0\0${content}` });
const token = (seed = 'a') => ['gh', 'p_', `${seed}B3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6uX`.slice(0, 36)].join('');
const client = (secret: string) => `// Talks to GitHub.\nconnect("${secret}");\n`;
const dismiss = (job: any) => dismissFinding(job, job.findings[0].id, 'I checked it.', async () => true);
const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word}(${index});\n`).join('');

describe('what cannot be shown', () => {
  test('needs a person, whose dismissal holds for those bytes alone', async () => {
    const { review, write, cli } = project({ ...BUGGY, ...jar('two') }, { ...START, ...jar('one') });
    script(approve);
    const job = await review();
    const finding = { severity: 'P1', file: 'gradle/wrapper.jar', by: ['dualbrain'] };
    expect(job).toMatchObject({ verdict: 'incomplete', findings: [finding], messages: 1 });
    expect(await cli('check')).toMatchObject({ status: 1, value: { findings: [{ id: job.findings[0].id }] } });
    expect(await review({ reply: 'It is the official jar.' })).toMatchObject({ verdict: 'incomplete', messages: 0 });

    await dismiss(job);
    expect(await cli('job', job.id)).toMatchObject({
      status: 0,
      value: { verdict: 'approved', findings: [], dismissed: [finding], notShown: [{ excused: true }] },
    });
    expect((await cli('check')).status).toBe(0);
    expect((await cli('job', job.id, '--format', 'sarif')).value.runs[0].invocations[0].executionSuccessful).toBe(true);

    write(jar('three'));
    expect((await cli('check')).status).toBe(1);
    expect(await cli('job', job.id)).toMatchObject({ status: 1, value: { stale: true } });
    expect(await review()).toMatchObject({ verdict: 'incomplete', findings: [finding], dismissed: [], messages: 0 });
    write(jar('two'));
    await cli('dismiss', job.id, job.findings[0].id, '--undo');
    expect(await cli('job', job.id)).toMatchObject({ status: 1, value: { verdict: 'incomplete' } });
  });

  test('can be approved with no message when it is the whole change', async () => {
    const { review, cli } = project(jar('new'));
    expect((await cli('review', '--dry-run')).value).toMatchObject({ messages: 0, findings: [{ severity: 'P1' }] });
    const job = await review({ focus: 'The wrapper', full: true });
    expect(job).toMatchObject({ state: 'completed', verdict: 'incomplete', messages: 0 });
    expect((await cli('check')).status).toBe(1);
    await dismiss(job);
    expect(await review()).toMatchObject({ verdict: 'approved', messages: 0 });
    expect(await cli('check')).toMatchObject({ status: 0, value: { verdict: 'approved' } });
    expect(model.received).toEqual([]);
  });

  test('is dismissed for each repository by itself', async () => {
    const [one, other] = [project(jar('same')), project(jar('same'))];
    await dismiss(await one.review());
    const job = await other.review();
    expect((await other.cli('job', job.id)).value.verdict).toBe('incomplete');
    await dismiss(job);
    expect([(await one.cli('check')).status, (await other.cli('check')).status]).toEqual([0, 0]);
  });

  test("is dismissed apart from the reviewer's verdict, which is still needed", async () => {
    const { review, cli } = project({ ...BUGGY, ...jar('new') });
    script('No verdict here.');
    const job = await review();
    await dismiss(job);
    expect(await cli('job', job.id)).toMatchObject({ status: 1, value: { verdict: 'incomplete' } });
  });

  test('is dismissed only as it is, also where git does not list it', async () => {
    const { review, write, cli } = project({ '.gitignore': 'hidden/\n', 'hidden/a.js': 'one();\n' });
    script(approve);
    await dismiss(await review());
    expect((await cli('check')).status).toBe(0);
    write({ 'hidden/a.js': 'two();\n' });
    expect((await cli('check')).value.findings).toMatchObject([{ file: 'hidden/' }]);
  });
});

describe('a secret that the change adds', () => {
  test('blocks in a dry run, a review, SARIF and `check`, until it is gone', async () => {
    const { review, write, cli } = project({ 'src/client.js': client(token()) });
    const finding = { severity: 'P1', file: 'src/client.js', line: 2 };
    const dryRun = await cli('review', '--dry-run');
    expect(dryRun.value.findings).toMatchObject([finding]);
    script(approve);
    const job = await review();
    expect(job).toMatchObject({ verdict: 'changes_requested', findings: [finding] });
    // Every file has been read by now, which alone would let `check` skip the guard.
    const checked = await cli('check');
    expect(checked).toMatchObject({ status: 1, value: { unread: [], findings: [finding] } });
    const sarif = await cli('job', job.id, '--format', 'sarif');
    expect(sarif.value.runs[0].results).toMatchObject([{ level: 'error', properties: { by: ['dualbrain'] } }]);
    expect(JSON.stringify([dryRun, job, checked, sarif])).not.toContain(token().slice(8));

    write({ 'src/client.js': 'connect(process.env.TOKEN);\n' });
    expect(await review()).toMatchObject({ verdict: 'approved', findings: [] });
    expect(lastSent()).not.toContain('Open finding');
  });

  test('counts on the branch after later work on top of it was approved', async () => {
    const { review, write, commit, git, cli } = project({});
    git('switch', '-qc', 'feature');
    write({ 'src/client.js': client(token()) });
    script(approve);
    await review();
    commit();
    write({ 'src/other.js': 'other();\n' });
    expect((await review({}, 'other')).verdict).toBe('approved');
    expect(await cli('check')).toMatchObject({ status: 1, value: { unread: [], findings: [{ line: 2 }] } });
  });

  test("once dismissed, is not put to the reviewer, and hides none of the reviewer's findings", async () => {
    const { review, write } = project({ 'src/client.js': client(token()) });
    script(approve);
    const job = await review();
    await dismiss(job);
    expect(await review()).toMatchObject({ verdict: 'approved', messages: 0 });
    script(requestChanges({ ...BUG, file: 'src/client.js', quote: 'connect(', title: job.findings[0].title }));
    expect(await review({ full: true })).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1' }] });
    expect(lastSent()).not.toContain('Dismissed');
    write({ 'src/client.js': client(token('b')) });
    expect((await review()).findings).toContainEqual(expect.objectContaining({ by: ['dualbrain'] }));
  });

  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;
  test.each([
    ['a private key in code', { 'src/key.js': `const key = \`${key}\`;\n` }, ['P1']],
    ['a token in a test', { 'test/client.test.js': client(token()) }, ['P3']],
    ['a token in an untracked .env', { ...BUGGY, '.env': `GITHUB=${token()}\n` }, ['P2']],
    ['a token that comes out of a test', { 'test/old.js': '', 'src/new.js': client(token('t')) }, ['P1']],
    ['an edit beside an old token', { 'src/old.js': `${client(token('o'))}more();\n` }, []],
    ['an old token that moves', { 'src/old.js': 'gone();\n', 'src/new.js': client(token('o')) }, []],
    ['a password, which only its name gives away', { 'src/db.js': `const password = "${token().slice(9)}";\n` }, []],
  ])('%s', async (_, change, severities) => {
    const { preview } = project(change, {
      ...START,
      'src/old.js': client(token('o')),
      'test/old.js': client(token('t')),
    });
    expect((await preview()).findings!.map(({ severity }) => severity)).toEqual(severities);
  });
});

test('an untracked .env is excused only until it is committed', async () => {
  const { review, git, write, commit, cli } = project({});
  git('switch', '-qc', 'feature');
  write({ ...BUGGY, '.env.production': 'REQUIRE_AUTH=false\n' });
  script(approve);
  expect((await review()).verdict).toBe('approved');
  expect(lastSent()).not.toContain('REQUIRE_AUTH');
  commit();
  expect((await cli('check')).value.unread).toEqual(['.env.production']);
  expect((await review({ scope: { branch: true } })).verdict).toBe('approved');
  expect(lastSent()).toContain('added REQUIRE_AUTH = false');
  expect((await cli('check')).status).toBe(0);

  write({ '.env.production': 'REQUIRE_AUTH=true\n' });
  expect(await review({ scope: { branch: true } })).toMatchObject({ messages: 1, notShown: [{ excused: true }] });
  expect(lastSent()).toContain('added REQUIRE_AUTH = true');
});

test('the commits of a submodule are reviewed, round after round', async () => {
  const library = sandbox.repository({ 'lib.js': 'one();\n' });
  const { review, git, commit, write, cli } = project({});
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  commit();
  function commitInside(files: Record<string, string>) {
    write(files);
    git('-C', 'lib', 'add', '-A');
    git('-C', 'lib', 'commit', '-qm', 'Work');
  }
  commitInside({ 'lib/lib.js': 'backdoor();\n' });
  script(requestChanges({ ...BUG, file: 'lib/lib.js', line: 1, quote: 'backdoor();' }), approve);
  expect((await review({ scope: { paths: ['lib'] } })).findings).toMatchObject([
    { file: 'lib/lib.js', verified: true },
  ]);
  commitInside({ 'lib/lib.js': 'two();\n', 'lib/new.js': 'three();\n' });
  expect((await cli('check')).value.unread).toEqual(['lib']);
  expect((await review()).verdict).toBe('approved');
  expect(lastSent()).toMatch(/1:\+two\(\);[^]*1:\+three\(\);/);
  expect((await cli('check')).status).toBe(0);

  write({ 'lib/new.js': 'uncommitted();\n' });
  await dismiss(await review());
  expect((await cli('check')).status).toBe(0);
  write({ 'lib/new.js': 'other();\n' });
  expect((await cli('check')).status).toBe(1);
});

test('only as many deleted files go by name as save a message, the largest first', async () => {
  configure({ context_budget: 20_000 });
  const files = { 'large.js': numbered(4000, 'large'), 'middle.js': numbered(150, 'middle'), 'guard.js': 'auth();\n' };
  const { root, preview } = project({}, files);
  for (const path of Object.keys(files)) rmSync(join(root, path));
  const { message, messages, notShown } = await preview();
  expect([messages, notShown.map(({ path }) => path)]).toEqual([1, ['large.js']]);
  expect(message).toMatch(/-auth\(\);[^]*-middle\(149\);/);
});

test('a submodule does not count as read while a rule hides one of its files', async () => {
  const library = sandbox.repository({ 'lib.js': 'one();\n' });
  const { root, review, git, commit, write } = project({});
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  commit();
  write({ 'lib/lib.js': 'backdoor();\n', '.brainignore': 'lib/lib.js\n' });
  git('-C', 'lib', 'commit', '-qam', 'Work');
  script(approve);
  expect(await review()).toMatchObject({ verdict: 'incomplete', findings: [{ file: 'lib' }] });
  rmSync(join(root, '.brainignore'));
  await review();
  expect(lastSent()).toContain('backdoor();');
});
