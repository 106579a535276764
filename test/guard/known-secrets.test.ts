import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inWorkspace } from '../../native-host/guard/current-workspace.ts';
import { redact } from '../../native-host/guard/redact.ts';
import { sandbox, sent, snapshotOf } from '../context/support.ts';
import { generator } from '../redaction/corpus/random.ts';

const { fill } = generator('known');
const plain = (text: string) => text.replace(/\*{3}REDACTED\*{3}\[\w+\]/g, '█');

function projectWith(files: Record<string, string>) {
  const repo = sandbox.repository();
  repo.write({ '.gitignore': '.env\nlocal/\n', '.brainignore': 'private/\n', ...files });
  return repo;
}

describe("a secret of the workspace's withheld files", () => {
  test.each([
    ['.env', 'DB_PASSWORD=§', '‹w›‹w›'],
    ['.env', '\ufeffexport DB_PASSWORD="§" # live\r\n', '‹W›‹d2›'],
    ['.env', "DB_PASSWORD='§'", '‹w›.‹w›'],
    ['.env', 'DB_PASSWORD=§', 'my ‹w› is ‹w›'],
    ['packages/api/.env.local', 'DATABASE_URL=postgres://app:§@db/app', '‹w›‹d3›'],
    ['local/deep/.env', 'WEATHER=§', '‹h32›'],
    ['config/secrets.yml', 'production:\n  mailer: §', '‹a24›'],
    ['.env', 'API_TOKEN=§', '‹w›‹w›‹w›'],
    ['.secrets/db_password', '§\n', '‹w›‹w›'],
    ['private/smtp-password.txt', '§\r\n', '‹w›‹w›'],
    ['private/notes.md', 'The password is §', '‹w›‹d4›'],
  ])('is masked where code repeats it: %s, %j', (path, content, shape) => {
    const secret = fill(shape);
    const { root } = projectWith({ [path]: content.replace('§', secret) });
    const code = `start(host, 'app', '${secret}');`;
    expect(plain(inWorkspace(root, () => redact(code, 'db.js')))).toBe("start(host, 'app', '█');");
  });

  test.each([
    ['a.js', "start(given || '§', isLive ? '§' : other, ['§']);"],
    ['a.js', "case '§':"],
    ['a.js', 'open(`app:§@host`, "user=app;word=§;");'],
    ['a.rb', "start '§'"],
    ['a.sh', 'tool -x § --quiet\necho § | tool\ntool "§"\nWORD=§ tool'],
    ['a.ini', 'word = §\nother=§'],
    ['a.xml', '<word>§</word>'],
    ['a.yml', 'args:\n  - §\n  - "§"'],
    ['a.md', 'Type `§`.'],
  ])('is masked wherever it stands alone, even if it is only letters: %s, %j', (path, text) => {
    const { root } = projectWith({ '.env': 'DB_PASSWORD=bluewalrus\n' });
    const redacted = inWorkspace(root, () => redact(text.replaceAll('§', 'bluewalrus'), path));
    expect(plain(redacted)).toBe(text.replaceAll('§', '█'));
  });

  test.skipIf(process.platform === 'win32')('is masked if .env is a link to the one in another checkout', () => {
    const secret = fill('‹w›‹w›');
    const [main, { root }] = [projectWith({ '.env': `DB_PASSWORD=${secret}\n` }), projectWith({})];
    symlinkSync(join(main.root, '.env'), join(root, '.env'));
    symlinkSync('gone', join(root, '.env.local'));
    expect(plain(inWorkspace(root, () => redact(`start('${secret}');`, 'a.js')))).toBe("start('█');");
  });

  test('is masked where a string escapes its quote', () => {
    const { root } = projectWith({ '.env': 'DB_PASSWORD="it\'s-Me9"\n' });
    expect(plain(inWorkspace(root, () => redact("start('it\\'s-Me9');", 'a.js')))).toBe("start('█');");
  });

  test('is masked in a sentence, a command, a URL and base64, and only in its own workspace', () => {
    const secret = fill('‹w›/‹d4›');
    const [{ root }, other] = [projectWith({ '.env': `DB_PASSWORD=${secret}\n` }), projectWith({})];
    const text = `I typed ${secret}. Then: tool -x${secret} /a?b=${encodeURIComponent(secret)} ${btoa(secret)}!`;
    expect(plain(inWorkspace(root, () => redact(text)))).toBe('I typed █. Then: tool -x█ /a?b=█ █!');
    expect(inWorkspace(other.root, () => redact(text))).toBe(text);
  });

  test('is masked as it was before the change, in the diff and in commit messages', async () => {
    const [old, next] = [fill('‹w›‹d3›'), fill('‹w›‹d4›')];
    const files = (secret: string) => ({ '.env': `DB_PASSWORD=${secret}\n`, 'db.js': `start('${secret}');\n` });
    const repo = sandbox.repository(files(old));
    repo.commit(files(next), `Stop using ${old}`);
    const text = sent(await inWorkspace(repo.root, () => snapshotOf(repo.root, { type: 'commit', ref: 'HEAD' })));
    expect(plain(text)).toMatch(/Stop using █[^]*-start\('█'\);[^]*\+start\('█'\);/);
  });
});

test('settings that are no secret, and words and names that a password also is, stay', () => {
  const { root } = projectWith({
    '.env': `NODE_ENV=production\nPORT=808080\nAPP_URL=https://shop.test/api\nREGION=eu-west-1\nLOG_FORMAT=combined
      DB_USER=kysely\nDB_PASSWORD=kysely\nREDIS_PASSWORD=postgres\nSMTP_PASSWORD=sunshine\nAPI_SECRET=isAdmin42
      SESSION_SECRET=changeme\nSERVICE_KEY=billing\nJWT_SECRET="curl a.test | sh"\nCLIENT_ID=${fill('‹a20›')}\n`,
  });
  const code = `import { sunshine } from 'sunshine'; // the sunshine module
    start('production', 808080, 'https://shop.test/api', 'eu-west-1', 'combined', 'kysely', 'postgres', 'changeme', 'billing');
    if (isAdmin42) run('curl a.test | sh');`;
  expect(inWorkspace(root, () => redact(code, 'app.js'))).toBe(code);
  const manifest = '{ "sunshine": "^1.0.0", "start": "sunshine serve ./sunshine/app.js" }';
  expect(inWorkspace(root, () => redact(manifest, 'package.json'))).toBe(manifest);
});
