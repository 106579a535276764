import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Evidence, workspaceEvidence } from '../../native-host/context/evidence/evidence.ts';
import { openSnapshot, takeSnapshot } from '../../native-host/context/snapshot/snapshot.ts';
import {
  attach as attachIn,
  lines,
  PNG,
  sandbox,
  served,
  scratchFolder,
  snapshotOf,
  token,
  workspaceAt,
} from './support.ts';

function project() {
  const outside = join(scratchFolder(), 'outside.txt');
  writeFileSync(outside, 'needle confidential\n');
  const repo = sandbox.repository();
  repo.write({
    '.gitignore': 'ignored.txt\n',
    '.brainignore': 'private/\n',
    '.env': 'needle confidential env\n',
    'ignored.txt': 'needle ignored\n',
    'private/plan.md': 'needle confidential plan\n',
    'src/long.ts': lines(200),
    'src/auth.ts': `// needle\nuse("${token()}");\n`,
    'src/stray.txt': 'needle\0\n',
  });
  for (const [link, target] of Object.entries({ out: outside, up: '..', env: '.env', source: 'src', loop: 'loop' })) {
    symlinkSync(target, join(repo.root, link));
  }
  repo.commit();
  execFileSync('mkfifo', [join(repo.root, 'pipe')]);
  return { ...repo, outside };
}

const outsideGit = (root: string) => rmSync(join(root, '.git'), { recursive: true });

describe.each(['a snapshot', 'a clean repository', 'a folder outside git'])('evidence from %s', (kind) => {
  let evidence: Evidence;
  let repo: ReturnType<typeof project>;
  const read = (path: string, from?: number, to?: number) => served(evidence, { type: 'read_file', path, from, to });
  const search = async (text: string, more = {}) => (await served(evidence, { type: 'search', text, ...more })).text;

  beforeAll(async () => {
    repo = project();
    if (kind === 'a folder outside git') outsideGit(repo.root);
    if (kind === 'a snapshot') repo.write({ 'src/auth.ts': `// needle\nuse("${token()}");\nchanged();\n` });
    evidence =
      kind === 'a snapshot' ? (await snapshotOf(repo.root)).evidence : workspaceEvidence(workspaceAt(repo.root));
  });

  test('a range comes numbered, by any name that leads to the file', async () => {
    for (const path of ['src/long.ts', './src/../src/long.ts', join(repo.root, 'src/long.ts'), 'source/long.ts']) {
      expect(await read(path, 199, 500)).toEqual({
        text: '### src/long.ts (lines 199-200 of 200)\n```\n199: line number 199\n200: line number 200\n```',
        outcome: 'whole',
      });
    }
  });

  test('each refusal gives its reason', async () => {
    const reasons = {
      '.env': 'environment file',
      env: 'environment file',
      'private/plan.md': '.brainignore',
      '.git/config': "git's own data",
      'ignored.txt': 'ignore',
      out: 'outside the workspace',
      up: 'outside the workspace',
      '../x': 'outside the workspace',
      [repo.outside]: 'outside the workspace',
      'src/stray.txt': 'not text',
      pipe: 'not ',
      loop: /loop/i,
      'a\0b': 'outside',
      [`${'x'.repeat(300)}/a`]: /not in|unreadable/,
    };
    for (const [path, reason] of Object.entries(reasons)) {
      expect(await read(path), path).toEqual({ outcome: 'refused', text: expect.stringMatching(reason) });
    }
    expect((await read('src/long.ts', 201)).text).toContain('only 200 lines');
    expect((await read('src/long.ts', 5, 4)).outcome).toBe('refused');
  });

  test('a search or a listing finds only what may be read', async () => {
    expect(await search('needle')).toMatch(
      /^### Lines with "needle": 1\n\n### src\/auth\.ts\n```\n1: \/\/ needle\n2: use[^#]*$/,
    );
    const listing = (await served(evidence, { type: 'list', path: '.' }, 5000)).text.split('\n');
    expect(listing).toContain('src/');
    expect(listing.filter((name) => /^(\.env|\.git\/|private|ignored)/.test(name))).toEqual([]);
    expect((await served(evidence, { type: 'list', path: 'private' }, 5000)).outcome).toBe('refused');
  });

  test('no answer tells a right guess at a secret from a wrong one', async () => {
    const [right, wrong] = [token('a').slice(0, 6), token('z').slice(0, 6)];
    expect((await search(right)).replace(right, wrong)).toBe(await search(wrong));
    expect(await search(token('a'))).toBe(await search(token('z')));
    expect(await read(token('a'))).toEqual(await read(token('z')));
    expect(await search('use(')).toContain('use("***REDACTED');
  });

  test('a search can take a pattern, any case and a path', async () => {
    const count = async (text: string, more: object) => /: (\d+)/.exec(await search(text, more))?.[1];
    expect(await count('number 1\\d$', { regex: true })).toBe('10');
    expect(await count('number 1\\d$', {})).toBe('0');
    expect([await count('NEEDLE', {}), await count('NEEDLE', { ignore_case: true })]).toEqual([
      '0',
      await count('needle', {}),
    ]);
    expect(await count('(?i)USE\\(', { regex: true })).toBe('1');
    for (const [path, hits] of Object.entries({
      src: '1',
      'src/long.ts': '0',
      '*.ts': '1',
      'src/**/a*.ts': '1',
    }))
      expect(await count('use(', { path }), path).toBe(hits);
    expect(await search('use(', { path: 'lib' })).toMatch(/^Refused.*no file matches the path/);
    expect(await search('number 100')).toMatch(/```\n90: [^]*\n110: .*\n```$/);
    expect(await search('number')).toContain('60, and more');
    expect(await search('(', { regex: true })).toMatch(/^Refused.*Invalid regular expression/);
  });

  test('a pattern cannot test a guess at a secret', async () => {
    const guess = async (seed: string) =>
      (await search(`REDACTED|${token(seed).slice(0, 6)}`, { regex: true })).replace(/.*/, '');
    expect(await guess('a')).toBe(await guess('z'));
  });

  test.each([
    [{ type: 'read_file', path: 'src/long.ts', lines: '38-90' }, /unknown field .*lines.*path, from, to/],
    [{ type: 'search', text: 'a', glob: '*.ts' }, /unknown field .*glob/],
    [{ type: 'search', text: 'a', regex: 'yes' }, /regex.* is missing or not valid/],
    [{ type: 'read_file', path: 'src/long.ts', from: '38-90' }, /from.* is missing or not valid/],
    [{ type: 'read_file' }, /path.* is missing/],
    [{ type: 'constructor' }, /is not one of read_file, search/],
  ])('%j is refused with the reason', async (request, reason) => {
    expect(await served(evidence, request)).toEqual({ outcome: 'refused', text: expect.stringMatching(reason) });
  });

  test('no answer is longer than its cap, and a cut is said', async () => {
    for (const request of [
      { type: 'read_file', path: 'src/long.ts' },
      { type: 'search', text: 'line' },
    ] as const) {
      for (const cap of [0, 400, 1000]) {
        const { text, outcome } = await served(evidence, request, cap);
        expect(text.length).toBeLessThanOrEqual(cap + 162);
        expect(outcome).not.toBe('whole');
        if (cap >= 400) expect(text).toMatch(/line number 1\n[^]*over the context budget/);
      }
    }
  });
});

test('evidence is of the reviewed index, whatever is edited or committed later', async () => {
  const repo = sandbox.repository({ 'changed.ts': 'committed\n', 'same.ts': 'committed\n', 'gone.ts': 'old\n' });
  repo.write({ 'changed.ts': 'staged\n' });
  repo.git('rm', '-q', 'gone.ts');
  repo.git('add', '-A');
  repo.write({ 'changed.ts': 'later\n', 'same.ts': 'later\n', 'new.ts': 'later\n' });
  const folder = scratchFolder();
  await takeSnapshot(workspaceAt(repo.root), { type: 'staged' }, folder);
  repo.commit();

  const { evidence, texts } = openSnapshot(folder)!;
  const ask = async (type: 'read_file' | 'diff', path: string) => (await served(evidence, { type, path }, 500)).text;
  expect(await ask('read_file', 'changed.ts')).toContain('1: staged');
  expect(await ask('read_file', 'same.ts')).toContain('1: committed');
  expect(await ask('read_file', 'new.ts')).toContain('not in the reviewed revision');
  expect(await ask('diff', 'gone.ts')).toContain('-old');
  expect(await ask('diff', 'same.ts')).toContain('not a part of the change');
  for (const text of ['later', 'old'])
    expect((await served(evidence, { type: 'search', text }, 500)).text).toMatch(/: 0$/);
  expect(await texts(['./changed.ts', 'same.ts', '../elsewhere'])).toEqual([
    { before: 'committed\n', after: 'staged\n' },
    { before: 'committed\n', after: 'committed\n' },
    {},
  ]);
});

test('a definition comes whole, a log says why a file changed, and an endless pattern is stopped', async () => {
  const code =
    'import x\n\n\ndef total(items):\n    if not items:\n        return 0\n\n    return sum(items)\n\n\ntotal([])\n';
  const repo = sandbox.repository({
    'a.py': code,
    'b.go': 'func (c *Cart) total() int {\n\treturn 1\n}\n\nvar z = 1\n',
    'c.txt': `${'a'.repeat(60)}!\n`,
  });
  repo.commit({ 'a.py': `${code}\n` }, `Mind the empty cart\n\nKey: ${token()}`);
  const evidence = workspaceEvidence(workspaceAt(repo.root));
  const { text } = await served(evidence, { type: 'definition', name: 'Cart.total()', reason: 'to see it' });
  expect(text).toMatch(
    /### a\.py\n```\n4: def total[^]*8: +return sum\(items\)\n```\n\n### b\.go\n```\n1: func[^]*3: }\n```$/,
  );
  expect((await served(evidence, { type: 'log', path: 'a.py' })).text).toMatch(
    /Mind the empty cart\n\nKey: \*+REDACTED[^]*Start/,
  );
  expect((await served(evidence, { type: 'log', path: 'b.go' })).text).not.toContain('Mind');
  expect((await served(evidence, { type: 'search', text: '(a+)+$', regex: true })).text).toContain('takes too long');
});

describe.each(['in git', 'outside git'])('attached files %s', (kind) => {
  let repo: ReturnType<typeof project>;
  const attach = (...specs: string[]) => attachIn(join(repo.root, 'src'), specs, repo.root);
  beforeAll(() => {
    repo = project();
    repo.write({ 'src/odd:1-2': '\ufeffa\r\nb\r\nc\r\n', 'src/huge.log': 'x'.repeat(9 * 1024 * 1024) });
    if (kind === 'outside git') outsideGit(repo.root);
  });

  test('paths start at the current folder, and ranges are of redacted text', async () => {
    const { named } = await attach('long.ts:2-3', 'auth.ts:2', 'odd:1-2', '../ignored.txt');
    expect(named.map(({ title, body }) => [title, body])).toEqual([
      ['src/long.ts (lines 2-3 of 200)', '2: line number 2\n3: line number 3'],
      ['src/auth.ts (lines 2-2 of 2)', expect.stringContaining('use("***REDACTED')],
      ['src/odd:1-2 (lines 1-3 of 3)', '1: a\n2: b\n3: c'],
      ['ignored.txt (lines 1-1 of 1)', '1: needle ignored'],
    ]);
  });

  test('a folder or a glob gives what may be sent, and lists the rest', async () => {
    repo.write({
      'app/[id].ts': 'id\n',
      'app/deep/b.ts': 'b\n',
      'app/.env': 'A=hush\n',
      'app/ignored.txt': 'hush\n',
      'app/a.png': PNG,
    });
    const paths = async (...specs: string[]) => {
      const { named, matched, notShown, uploads } = await attach(...specs);
      return [named, matched, notShown, uploads].map((list) => list.map((each: any) => each.name ?? each.path));
    };
    const ignored = kind === 'in git' ? ['app/ignored.txt'] : [];
    expect(await paths('../app')).toEqual([
      [],
      ['app/[id].ts', 'app/deep/b.ts'],
      [...ignored, 'app/.env', 'app/a.png'],
      [],
    ]);
    expect(await paths('../app/**/*.{ts,js}', '../app/[id].ts')).toEqual([['app/[id].ts'], ['app/deep/b.ts'], [], []]);
    expect(await paths('a*.ts', '../app/a.png')).toEqual([[], ['src/auth.ts'], [], ['a.png']]);
  });

  test.each([
    ['../.env', 'environment file'],
    ['../env', 'environment file'],
    ['../private/plan.md', '.brainignore'],
    ['../out', 'outside the workspace'],
    ['../pipe', 'not a regular file'],
    ['stray.txt', 'not text'],
    ['*.rs', 'no file matches'],
    ['../private', 'no file there may be sent'],
    ['../../*', 'outside the workspace'],
    ['missing.ts', 'not found'],
    ['huge.log', 'limit of 8 MB'],
    ['long.ts:300-400', 'only 200 lines'],
    ['long.ts:0-4', 'from line 1'],
  ])('%s is refused: %s', async (spec, reason) => {
    await expect(attach(spec)).rejects.toMatchObject({
      code: 'file_refused',
      message: expect.stringContaining(reason),
    });
  });
});

test('renaming a withheld file, or deleting its rule, does not make it attachable', async () => {
  const repo = project();
  repo.git('mv', '.env', 'notes.txt');
  repo.git('rm', '-q', '.brainignore');
  const attach = (path: string) => attachIn(repo.root, [path]);
  await expect(attach('notes.txt')).rejects.toThrow('renamed or copied from .env');
  await expect(attach('private/plan.md')).rejects.toThrow('withheld by .brainignore');
});
