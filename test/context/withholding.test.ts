import { createHash, generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { takeSnapshot } from '../../native-host/context/snapshot/snapshot.ts';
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
  workspaceAt,
} from './support.ts';

const PRIVATE = lines(10, 'confidential');
const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0, 0, 0x0d);

describe('withheld files', () => {
  test('tracked and new files under a rule are named and not sent, in every scope', async () => {
    const repo = sandbox.repository({ '.brainignore': '\ufeffprivate/\r\n', 'private/a.ts': 'one\n' });
    repo.write({ 'private/a.ts': PRIVATE, 'private/new.ts': PRIVATE, '.ENV.local': PRIVATE, 'src/secrets.ts': 'ok\n' });
    const snapshots = [await snapshotOf(repo.root)];
    repo.git('add', '-A');
    snapshots.push(await snapshotOf(repo.root, { type: 'staged' }));
    repo.commit();
    snapshots.push(await snapshotOf(repo.root, { type: 'base', ref: 'HEAD~' }));

    for (const snapshot of snapshots) {
      expect(titles(snapshot.files.filter(({ kind }) => kind === 'source'))).toEqual(['src/secrets.ts (added)']);
      expect(excuses(snapshot)).toEqual({ 'private/a.ts': true, 'private/new.ts': true, '.ENV.local': true });
      expect(sent(snapshot)).toContain('withheld by .brainignore:\n- private/a.ts\n- private/new.ts');
      expect(sent(snapshot)).not.toContain('confidential');
    }
  });

  test('where the change edits the rules, the old and the new both apply, and only the old excuse', async () => {
    const repo = sandbox.repository({ 'src/.brainignore': 'old.ts\n' });
    repo.commit({ 'src/.brainignore': 'new.ts\n', 'src/old.ts': PRIVATE, 'src/new.ts': `new ${PRIVATE}` });
    repo.commit({ 'src/.brainignore': '' });
    const snapshot = await snapshotOf(repo.root, { type: 'commit', ref: 'HEAD~' });
    expect(excuses(snapshot)).toEqual({ 'src/old.ts': true, 'src/new.ts': false });
    expect((await served(snapshot.evidence, { type: 'search', text: 'confidential' })).text).toMatch(/: 0$/);
  });

  test.each(['\n', '\r\n', '\r'])('rules hold when their lines end in %j', async (end) => {
    const repo = sandbox.repository({ '.brainignore': ['# Mine', 'a.ts', 'b.ts'].join(end) });
    repo.write({ 'a.ts': 'a\n', 'b.ts': 'b\n' });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'a.ts': true, 'b.ts': true });
  });

  test('rules hold as PowerShell saves them, and one that cannot hold stops the review', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write({ '.brainignore': Buffer.from('\ufeff.\\a.ts\r\n', 'utf16le'), 'a.ts': PRIVATE });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ 'a.ts': false });
    repo.write({ '.brainignore': '# Mine\n../a.ts\n' });
    await expect(snapshotOf(repo.root)).rejects.toMatchObject({
      code: 'bad_rules',
      message: expect.stringMatching(/^Line 2 of .*brainignore, "..\/a.ts", leads out/),
    });
  });

  test('source is sent though it is named after secrets, and a withheld script is not excused', async () => {
    const source = ['.aws/task-definition.json', 'bin/credentials', 'chart/templates/secrets.yaml', 'src/.env.ts'];
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write(Object.fromEntries(source.map((path) => [path, `#!/bin/sh\nrun ${path} ${token()}\n`])));
    repo.write({ '.envrc': 'use node\n', '.secrets/load.py': 'run()\n', '.env': 'A=$(curl a.test)\n' });
    repo.write({ credentials: PRIVATE, '.env.local': '# See `make env`\nA=1\n' });
    const snapshot = await snapshotOf(repo.root);
    expect(snapshot.files.map(({ path }) => path)).toEqual(source);
    expect(sent(snapshot)).not.toContain(token());
    expect(excuses(snapshot)).toEqual({
      '.envrc': false,
      '.secrets/load.py': false,
      '.env': false,
      '.env.local': true,
      credentials: true,
    });
  });

  test('a withheld file is excused only if nothing new in it runs code', async () => {
    const running = {
      'web/.npmrc': 'git=./hook.sh\n',
      '.env.a': 'NODE_OPTIONS="-r ./hook.js"\n',
      '.env.b': 'export LD_PRELOAD=./hook.so\n',
      '.env.e': 'A=$(python3 hook.py)\n',
      '.env.d': 'A="`ssh-agent -s`"\n',
      'Dockerfile.env': 'RUN hook\n',
      'Makefile.env': 'all:\n\thook\n',
    };
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write({ ...running, '.env': 'NODE_OPTIONS=--max-old-space-size=4096 --no-warnings\nB=${A}\n' });
    expect(excuses(await snapshotOf(repo.root))).toEqual({
      ...Object.fromEntries(Object.keys(running).map((path) => [path, false])),
      '.env': true,
    });
  });

  test("an environment file is withheld though its name ends as a program's does", async () => {
    const variables = (value: string) => `# Live\nDB_PASSWORD=${value}\n`;
    const [first, second] = [token().slice(6, 20), token().slice(20, 34)];
    const repo = sandbox.repository({ '.env.pl': variables('old') });
    repo.git('rm', '-q', '.env.pl');
    repo.write({ '.env.go': variables(first), 'api.env.py': `${variables(second)}A=1\nB=2\nC=3\n` });
    const snapshot = await snapshotOf(repo.root);
    expect(excuses(snapshot)).toEqual({ '.env.go': false, '.env.pl': true });
    expect(snapshot.files[0].diff).toContain('DB_PASSWORD=***REDACTED***');
  });

  test('a credential file stays withheld when a script replaces it', async () => {
    const repo = sandbox.repository({ credentials: PRIVATE });
    repo.write({ credentials: '#!/bin/sh\n' });
    expect(excuses(await snapshotOf(repo.root))).toEqual({ credentials: false });
  });

  test('a part of a repository keeps the rules above it, and shows nothing from outside', async () => {
    const repo = sandbox.repository({ '.brainignore': '*.sql\n', '.gitignore': '*.log\n', 'ops/.env': PRIVATE });
    repo.write({
      'app/a.ts': 'ok\n',
      'app/dump.sql': 'confidential\n',
      'app/x.log': 'confidential\n',
      'other.ts': 'confidential\n',
    });
    renameSync(join(repo.root, 'ops/.env'), join(repo.root, 'app/notes.txt'));
    const snapshot = await snapshotOf(join(repo.root, 'app'));
    expect(titles(snapshot.files)).toEqual(['app/a.ts (added)']);
    expect(Object.keys(excuses(snapshot))).toEqual(['app/dump.sql', 'app/notes.txt', '..']);
    expect(sent(snapshot)).not.toMatch(/confidential|other\.ts/);
    expect((await served(snapshot.evidence, { type: 'read_file', path: '.gitignore' })).text).toContain(
      'outside the workspace',
    );
  });

  test('encrypted files are withheld, and an LFS file that was only touched is no change', async () => {
    const content = 'large content\n';
    const hash = createHash('sha256').update(content).digest('hex');
    const repo = sandbox.repository({
      '.gitattributes': '*.model filter=lfs\nvault/** filter=git-crypt\n',
      'a.model': `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${content.length}\n`,
      'vault/keys.txt': '\0encrypted',
    });
    repo.write({ 'a.model': content, 'vault/keys.txt': PRIVATE, '.gitattributes': '*.model filter=lfs\n' });
    utimesSync(join(repo.root, 'a.model'), 1, 1);
    const snapshot = await snapshotOf(repo.root);
    expect(excuses(snapshot)).toEqual({ 'vault/keys.txt': true });
    expect(sent(snapshot)).not.toContain('confidential');
  });

  test('LFS excuses data, and no program', async () => {
    const repo = sandbox.repository({ '.gitattributes': 'large/* filter=lfs\n' });
    repo.write({ 'large/ship.fbx': 'a', 'large/wrapper.jar': 'b', 'large/run.sh': 'c' });
    expect(excuses(await snapshotOf(repo.root))).toEqual({
      'large/ship.fbx': true,
      'large/wrapper.jar': false,
      'large/run.sh': false,
    });
  });

  test('a filter that neither encrypts nor is LFS withholds nothing', async () => {
    const repo = sandbox.repository({
      '.gitattributes': '*.py filter=tabs\n*.png filter=tabs\n*.data filter=lfs\n',
      'a.py': 'one()\n',
      'logo.png': PNG,
    });
    repo.write({ 'a.py': 'two()\n', 'new.py': 'three()\n', 'a.data': PRIVATE });
    const snapshot = await snapshotOf(repo.root);
    expect(titles(snapshot.files)).toEqual(['a.py (modified)', 'new.py (added)']);
    expect(omissions(snapshot)).toEqual([{ path: 'a.data', reason: 'withheld: stored in Git LFS', excused: true }]);
  });

  test.each([
    ['its name', 'sops', 'cat', 'plain\n'],
    ['its command', 'mine', 'openssl enc -base64', 'plain\n'],
    ['the bytes that it stored', 'mine', './hide.sh', '\0sealed'],
    ['the text that it stored', 'mine', './hide.sh', 'U2FsdGVkX1+abc\n'],
  ])('a filter is known to encrypt by %s, and withholds new files too', async (_, filter, command, stored) => {
    const repo = sandbox.repository({ '.gitattributes': `inner/** filter=${filter}\n`, 'inner/a.txt': stored });
    repo.git('config', `filter.${filter}.clean`, command);
    repo.write({ 'inner/a.txt': PRIVATE, 'inner/new.txt': PRIVATE });
    const snapshot = await snapshotOf(repo.root);
    expect(excuses(snapshot)).toEqual({ 'inner/a.txt': true, 'inner/new.txt': true });
    expect(sent(snapshot)).not.toContain('confidential');
  });
});

describe('renames and copies', () => {
  test.each([
    ['renamed', { '.env': PRIVATE }, '.env', { 'notes.txt': PRIVATE }],
    ['renamed to a template', { '.env': PRIVATE }, '.env', { '.env.example': PRIVATE }],
    ['renamed and extended', { '.env': PRIVATE }, '.env', { 'notes.txt': PRIVATE + lines(40) }],
    ['copied', { id_rsa: PRIVATE }, '', { 'notes.txt': PRIVATE }],
    ['copied to a template', { '.env': PRIVATE }, '', { '.env.example': PRIVATE }],
    ['copied and edited', { '.brainignore': 'p/', 'p/a.ts': PRIVATE }, '', { 'b.ts': `${PRIVATE}more\n` }],
    ['copied over a file', { '.env': PRIVATE, 'notes.txt': 'x\n' }, '', { 'notes.txt': PRIVATE }],
    ['copied while ignored', { '.gitignore': '.env', '.env': PRIVATE }, '', { 'docs/notes.txt': PRIVATE }],
  ])('a withheld file stays withheld, and needs a person, when %s', async (_, start, removed, written) => {
    const repo = sandbox.repository(start);
    if (removed) rmSync(join(repo.root, removed));
    repo.write(written);
    const [path] = Object.keys(written);
    const snapshot = await snapshotOf(repo.root);
    expect(omissions(snapshot)).toContainEqual(
      expect.objectContaining({ path, reason: expect.stringContaining('renamed or copied from'), excused: false }),
    );
    expect(sent(snapshot)).not.toContain('confidential');
    expect((await served(snapshot.evidence, { type: 'read_file', path })).outcome).toBe('refused');
  });

  test('a file renamed to a withheld name is withheld under both, and edits on the way are not excused', async () => {
    const repo = sandbox.repository({ '.brainignore': 'private/\n', 'a.ts': PRIVATE });
    rmSync(join(repo.root, 'a.ts'));
    repo.write({ 'private/a.ts': `${PRIVATE}backdoor()\n` });
    const snapshot = await snapshotOf(repo.root);
    expect(excuses(snapshot)).toEqual({ 'a.ts': false, 'private/a.ts': true });
    expect(sent(snapshot)).not.toContain('confidential');
  });

  test('a template, a sibling and a file with the same licence are not taken for copies', async () => {
    const licence = lines(30, '// Licence');
    const repo = sandbox.repository({
      '.gitignore': '.env\n',
      '.brainignore': 'prod.yml\nprivate.ts\n',
      'prod.yml': `${lines(20, 'setting')}host: confidential\n`,
      'dev.yml': lines(19, 'setting'),
      'private.ts': `${licence}one();\n`,
    });
    repo.write({
      '.env': 'PORT=80\n',
      '.env.example': 'PORT=80\n',
      'dev.yml': lines(21, 'setting'),
      'new.ts': `${licence}two();\n`,
    });
    expect((await snapshotOf(repo.root)).notShown).toEqual([]);
  });
});

describe('a change cannot hide itself', () => {
  test('only real pictures are excused, and no text is garbled', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n', notes: 'text\n', 'moved.ts': lines(20) });
    rmSync(join(repo.root, 'moved.ts'));
    repo.write({
      'a.ts': 'backdoor()\n// \0\n',
      'new.py': `backdoor()\n#${'\0'.repeat(500)}`,
      deploy: `#!/bin/sh\nbackdoor\n${'\0'.repeat(500)}`,
      notes: new Uint8Array(500),
      'moved.png': `${lines(20)}\0`,
      'huge.ts': 'x'.repeat(9 * 1024 * 1024),
      'logo.png': PNG,
      program: new Uint8Array(500).fill(1, 100),
    });
    const snapshot = await snapshotOf(repo.root);
    expect(snapshot.files).toEqual([]);
    expect(snapshot.notShown).toHaveLength(9);
    expect(snapshot.notShown.filter(({ excused }) => excused).map(({ path }) => path)).toEqual(['logo.png']);
  });

  test('attributes and headers count only if they were there before', async () => {
    const header = '// Code generated by a tool. DO NOT EDIT.\n';
    const repo = sandbox.repository({
      '.gitattributes': 'api/** linguist-generated\n',
      'old.go': header,
      'moved.ts': lines(9),
    });
    rmSync(join(repo.root, 'moved.ts'));
    repo.write({
      '.gitattributes': 'api/** linguist-generated\na.ts -diff\nb.ts linguist-generated\nc.ts filter=git-crypt\n',
      'a.ts': 'a\n',
      'b.ts': lines(4000, 'plain'),
      'c.ts': 'c\n',
      'api/v1/client.ts': lines(4000, 'client'),
      'dist/moved.ts': lines(10),
      'new.go': header + lines(4000, 'fresh'),
      'old.go': header + lines(4000, 'more'),
      'Cargo.lock': 'lock\n',
    });
    const snapshot = await snapshotOf(repo.root);
    expect(snapshot.files.map(({ path, kind }) => `${kind} ${path}`)).toEqual([
      ...['.gitattributes', 'a.ts', 'b.ts', 'dist/moved.ts', 'new.go'].map((path) => `source ${path}`),
      'lock Cargo.lock',
    ]);
    expect(sent(snapshot)).toContain('+a\n');
    expect(excuses(snapshot)).toEqual({ 'api/v1/client.ts': false, 'c.ts': false, 'old.go': false });
  });

  test('code that the change adds to .gitignore blocks an approval, and build output does not', async () => {
    const repo = sandbox.repository({ '.gitignore': 'old.js\n' });
    const ignored = [
      'old.js',
      'hidden.js',
      'lib/hidden/a.js',
      'node_modules/x/a.js',
      'build/a.js',
      'debug.log',
      '.env',
    ];
    repo.write(Object.fromEntries(ignored.map((path) => [path, PRIVATE])));
    repo.write({ '.gitignore': 'old.js\nhidden*\nnode_modules/\nbuild/\n*.log\n.env\n' });
    const snapshot = await snapshotOf(repo.root);
    expect(excuses(snapshot)).toEqual({
      'hidden.js': false,
      'lib/hidden/': false,
      'build/': true,
      'node_modules/': true,
    });
    expect(sent(snapshot)).not.toContain('confidential');
  });
});

describe('redaction comes before the diff', () => {
  test('a key beside an edit shows in no hunk, and no secret reaches the snapshot on disk', async () => {
    const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    }) as string;
    const source = (last: string, secret: string) => `const key = \`${key}\`;\n${last}\n${lines(9)}use("${secret}");\n`;
    const repo = sandbox.repository({ 'a.ts': source('before();', token('a')) });
    repo.write({
      'a.ts': source('const token = process.env.DEPLOY_TOKEN;', token('b')),
      [`${token('c')}.ts`]: 'x\n',
      [`${token('d')}.png`]: PNG,
    });
    const folder = scratchFolder();
    const snapshot = await takeSnapshot(workspaceAt(repo.root), { type: 'uncommitted' }, folder);

    expect(sent(snapshot)).toContain('+const token = process.env.DEPLOY_TOKEN;');
    expect(sent(snapshot)).toMatch(/^-use\("\*\*\*REDACTED.*\n\+use\("\*\*\*REDACTED/m);
    const stored = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => /[0-9a-f]{38}$/.test(path))
      .map((path) => inflateSync(readFileSync(join(folder, path))).toString());
    expect(stored.join()).toContain('before();');
    for (const secret of [...key.split('\n').slice(1, -3), ...['a', 'b', 'c', 'd'].map(token)]) {
      expect([sent(snapshot), JSON.stringify(snapshot.notShown), ...stored].join()).not.toContain(secret);
    }
  });
});
