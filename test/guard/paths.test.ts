import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix, win32 } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { nestedRules, rulesOnDisk } from '../../native-host/guard/ignore-rules.ts';
import { relativePath } from '../../native-host/guard/paths.ts';
import { createPolicy } from '../../native-host/guard/policy.ts';
import { allowedRealPath, readRegularFile } from '../../native-host/guard/read-file.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { phrase } from '../../shared/phrases.ts';
import { createSandbox, type Files } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

/** The policy asks no git, so a plain folder will do. */
function folder() {
  const root = mkdtempSync(join(sandbox.dir, 'project-'));
  function write(files: Files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
  }
  return { root, write };
}

describe('names', () => {
  test.each(['..foo', '..\\foo', ' a ', 'a:b', 'con', 'a/...', 'line\nbreak'])(
    '%j is an ordinary file on POSIX',
    (name) => {
      expect(relativePath('/repo', name, posix)).toBe(name);
    },
  );

  const escapes = String.raw`..\foo|../foo|D:\repo\a|C:a|C:\repo2\a|\a|\\server\share\a|//server/share/a|\\?\C:\repo\a`;
  const aliases = String.raw`\\.\pipe\a|a.txt:stream|.env::$DATA|.env.|.env |.git.\config|NUL|src\com1.txt`;
  test.each(`${escapes}|${aliases}`.split('|'))('%j is an escape on Windows', (name) => {
    expect(relativePath('C:\\repo', name, win32)).toBeUndefined();
  });

  test('ordinary Windows paths come out with forward slashes', () => {
    expect(relativePath('C:\\repo', 'c:\\REPO\\src\\..foo', win32)).toBe('src/..foo');
    expect(relativePath('C:\\repo', 'src/a\\console.ts', win32)).toBe('src/a/console.ts');
  });

  test('no way through links and dots reads anything but an allowed file', () => {
    const { root, write } = folder();
    write({ 'a/ok': 'allowed', ok: 'allowed', '.env': 'denied', 'private/ok': 'denied', '.brainignore': 'private/\n' });
    writeFileSync(join(sandbox.dir, 'ok'), 'denied');
    const links = { up: '..', hidden: join(root, 'private'), env: join(root, '.env'), top: root };
    for (const place of [root, join(root, 'a')])
      for (const [name, target] of Object.entries(links)) symlinkSync(target, join(place, name));

    const policy = createPolicy(root);
    const name = fc.constantFrom('..', '.', '', 'a', 'ok', 'ok', '.env', 'private', ...Object.keys(links));
    const contents = fc.sample(fc.array(name, { minLength: 1, maxLength: 4 }), 3000).flatMap((names) => {
      const found = allowedRealPath({ top: root, root }, policy, `./${names.join('/')}`);
      const bytes = 'path' in found && readRegularFile(join(root, found.path));
      return Buffer.isBuffer(bytes) ? [bytes.toString()] : [];
    });
    expect(new Set(contents)).toEqual(new Set(['allowed']));
  });
});

describe('the policy', () => {
  const withheld =
    `.env .ENV app/.env.production .env.local.bak .env-dev .envrc prod.env .env.example.local .envs/.django
    server.KEY tls/cert.pem a.p12 release.jks id_rsa id_ed25519_work id_rsa.bak .ssh/config .aws/credentials .npmrc .netrc
    credentials.json config/secrets.yml service-account-prod.json .docker/config.json .kube/config .git-credentials
    terraform.tfstate terraform.tfstate.backup .git/config sub/.GIT/HEAD sub/.git .env.sh .aws/config .aws/keys.csv
    .aws/sso/cache/a.json .aws/credentials.json k8s/secrets.yaml templates/.env`.split(/\s+/);
  const allowed = `.env.d.ts .env.test.js .aws/deploy.sh .aws/task-definition.json .github/workflows/secrets.yml
    chart/templates/api/secrets.yaml locales/de/credentials.json service-account.schema.json
    src/secrets.ts src/credentials.py secrets/index.ts .env.example .env.local.sample example.env src/env.ts
    .environment vite-env.d.ts id_rsa.pub keys.ts monkey locales/en/auth.json .gitignore .github/ci.yml main.tf`.split(
    /\s+/,
  );

  test('withholds secret files by name, whatever .brainignore says, and nothing that only sounds like one', () => {
    const { root, write } = folder();
    write({ '.brainignore': '!*\n!.env\n' });
    const policy = createPolicy(root);
    expect(withheld.filter((path) => !policy(path))).toEqual([]);
    expect(allowed.filter((path) => policy(path))).toEqual([]);
  });

  test.each([
    ['customers\\', 'customers/a.csv'],
    ['./customers/', 'customers/a.csv'],
    ['.\\data\\customers', 'data/customers/a.csv'],
    ['data\\*.csv', 'data/a.csv'],
    ['  \tcustomers/\t ', 'customers/a.csv'],
    ['customers/ # private', 'customers/a.csv'],
    ['customers\t#private', 'customers/a.csv'],
    ['"customer data/"', 'customer data/a.csv'],
    ['customer\\ data/', 'customer data/a.csv'],
    ['- customers/', 'customers/a.csv'],
    ['vendors/, customers/', 'customers/a.csv'],
    ['*.sql *.csv', 'a.csv'],
    ['*.{sql,csv}', 'a.csv'],
    ['app/[id]/', 'app/[id]/a.csv'],
    ['[ab].csv', 'a.csv'],
    ['data//customers/', 'data/customers/a.csv'],
    ['ROOT/customers/', 'customers/a.csv'],
    ['NAME/customers/', 'customers/a.csv'],
    ['/Users/ann/NAME/customers/', 'customers/a.csv'],
    ['\\\\server\\share\\NAME\\customers', 'customers/a.csv'],
    ['NAME/*\nbuild/NAME/data\n*.csv', 'a.csv'],
    ['customers/#private', 'customers/a.csv'],
    ['customers/ (private)', 'customers/a.csv'],
    ['customers/   <- never send these', 'customers/a.csv'],
    ['*.csv -- private', 'a.csv'],
    ['1. customers/', 'customers/a.csv'],
    ['exclude: customers/', 'customers/a.csv'],
    ['- path: "customers/"', 'customers/a.csv'],
    ['Ignore customers/', 'customers/a.csv'],
    ['.csv', 'data/a.csv'],
    ['data / customers', 'data/customers/a.csv'],
    ['${workspaceFolder}/customers', 'customers/a.csv'],
    ['$PWD/customers', 'customers/a.csv'],
    ['vendors／，customers／', 'customers/a.csv'],
    ['資料（社外秘）\\', '資料（社外秘）/a.csv'],
    ['\u200bcustomers/', 'customers/a.csv'],
    ['data/**.csv', 'data/2026/a.csv'],
    ['notes #1.txt', 'notes #1.txt'],
    ['*\n  ! ./data/ # open\n!.\\data\\a.ts\n!a.ts', 'data/a.csv'],
  ])('takes the rule %j to withhold %j, and nothing else', (rule, path) => {
    const { root, write } = folder();
    write({ '.brainignore': rule.replace('ROOT', root).replaceAll('NAME', basename(root)) });
    expect([path, 'a.ts', 'data/a.ts'].filter(createPolicy(root))).toEqual([path]);
  });

  test.each(['../customers/', '~/work/customers', 'C:\\work\\customers\\', '^customers/', '.*\\.csv$', 'caf\xe9/'])(
    'refuses the rule %j by its line, as it might withhold nothing',
    (rule) => {
      const { root, write } = folder();
      write({ '.brainignore': Buffer.from(`# caf\xe9\n*.sql\n${rule}\n`, 'latin1') });
      expect(() => createPolicy(root)('a.ts')).toThrow(/^Line 3 of /);
    },
  );

  test.each([
    ['utf8', 'utf16le'],
    ['utf16le', 'utf8'],
  ] as const)('refuses a file in %s to which another shell has appended a rule in %s', (first, second) => {
    const { root, write } = folder();
    write({ '.brainignore': Buffer.concat([Buffer.from('\ufeff*.sql\n', first), Buffer.from('data/\n', second)]) });
    expect(() => createPolicy(root)('a.ts')).toThrow(/brainignore has text in UTF-16/);
  });

  test('reads rules in the encoding that is declared for their file', () => {
    const { root, write } = folder();
    write({ '.brainignore': Buffer.from('caf\xe9/\n', 'latin1'), '.gitattributes': '/.brainignore encoding=latin1' });
    expect(['café/a', 'a'].filter(createPolicy(root))).toEqual(['café/a']);
  });

  test("binds from folders above the workspace, and covers dualbrain's own state", () => {
    const { root, write } = folder();
    write({ '.brainignore': '*.sql\ncaf\u00e9/\n', 'app/.brainignore': '!*.sql\n' });
    const policy = createPolicy(join(root, 'app'));
    expect(['a.SQL', 'cafe\u0301/a', 'x\ny/a.sql', 'a.ts'].map((path) => !!policy(path))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    mkdirSync(statePath(), { recursive: true });
    expect(createPolicy(statePath('..'))('state/providers.json')?.reason).toEqual(
      phrase('withheld', phrase('own_data')),
    );
  });

  test('reads nested rules as git does', () => {
    const repo = sandbox.repository();
    const paths = ['x', 'y.c', 'a/x', 'a/y.c', 'a/b/x', 'a/b/y.c', 'b/x', 'b/a/y.c'];
    const pattern = fc.constantFrom('x', '/x', '*.c', 'b/', '/b', 'a/*', '**/y.c', 'b/**', '*', '# x', '*/');
    const rules = fc.array(
      fc.tuple(fc.constantFrom('', '', '!'), pattern).map((parts) => parts.join('')),
      { maxLength: 4 },
    );
    // Each case has a folder of its own, so that git is asked only once.
    const cases = fc.sample(fc.tuple(rules, rules), 150);
    for (const [index, [top, inner]] of cases.entries())
      repo.write({ [`${index}/.gitignore`]: top.join('\n'), [`${index}/a/.gitignore`]: inner.join('\n') });
    const everyPath = cases.flatMap((_, index) => paths.map((path) => `${index}/${path}`));
    const ignored = repo
      .git('check-ignore', ...everyPath)
      .trim()
      .split('\n');
    expect(everyPath.filter(nestedRules(rulesOnDisk(repo.root, '.gitignore')))).toEqual(ignored);
  });
});
