import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { countMasks, redact } from '../../native-host/guard/redact.ts';
import { generator, leaks } from './corpus/random.ts';

const { fill } = generator('keys');
const armour = (label, body, dashes = '-----') =>
  `${dashes}BEGIN ${label}${dashes}\n${fill(body)}\n${dashes}END ${label}${dashes}`;

const KEYS = {
  'PKCS #1': armour('RSA PRIVATE KEY', `MIICXAIBAAKB‹b52›\n${'‹b64›\n'.repeat(8)}‹b15›=`),
  'PKCS #8': armour('PRIVATE KEY', '‹b64›\n‹b64›\n‹b12›'),
  'SEC 1': armour('EC PRIVATE KEY', '‹b64›\n‹b64›\n‹b34›=='),
  Ed25519: armour('PRIVATE KEY', '‹b64›'),
  'encrypted PKCS #1': armour('DSA PRIVATE KEY', 'Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,‹d32›\n\n‹b64›\n‹b44›'),
  'encrypted PKCS #8': armour('ENCRYPTED PRIVATE KEY', '‹b64›\n‹b64›\n‹b8›'),
  OpenSSH: armour('OPENSSH PRIVATE KEY', '‹b70›\n‹b70›\n‹b70›\n‹b12›=='),
  PGP: armour('PGP PRIVATE KEY BLOCK', 'Version: GnuPG v2\nComment: for backups\n\n‹b64›\n‹b64›\n‹b19›=\n=‹b4›'),
  SSH2: armour('SSH2 ENCRYPTED PRIVATE KEY', 'Comment: "old key"\n‹b70›\n‹b38›', '----'),
  OpenVPN: armour('OpenVPN Static key V1', '‹h32›\n‹h32›\n‹h32›'),
  PuTTY: fill('PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 2\n‹b64›\n‹b24›\nPrivate-MAC: 00'),
};

const eachLine = (change) => (key) => key.split('\n').map(change).join('\n');
const CONTEXTS = {
  plain: (key) => key,
  CRLF: (key) => key.replaceAll('\n', '\r\n'),
  indented: eachLine((line) => `      ${line}`),
  added: eachLine((line) => `+${line}`),
  removed: eachLine((line) => `-${line}`),
  commented: eachLine((line) => ` * ${line}`),
  logged: eachLine((line) => `2027-01-01T10:00:00.123Z web-1 | ${line}`),
  coloured: eachLine((line) => `\x1b[32m${line}\x1b[0m`),
  'logged as JSON': eachLine((line) => JSON.stringify({ message: line, level: 'info' })),
  concatenated: eachLine((line) => `  "${line}\\n" +`),
  escaped: (key) => JSON.stringify({ a: key }),
  'escaped twice': (key) => JSON.stringify({ a: JSON.stringify({ b: key }).replaceAll('/', '\\/') }),
  'on one line': (key) => key.replaceAll('\n', ' '),
  'URL-encoded': (key) => encodeURIComponent(key),
  'amid Chinese': (key) => `内容是${key}请检查`,
};

const bodyOf = (key) => key.split('\n').filter((line) => /^[\w+/]{8,}=*$/.test(line));
const leaked = (key, text) => bodyOf(key).filter((line) => leaks(line, text));

describe.each(Object.entries(KEYS))('a private key in %s form', (_, key) => {
  test('is masked however its lines are dressed', () => {
    for (const [name, dress] of Object.entries(CONTEXTS)) {
      expect(leaked(key, redact(dress(key))), name).toEqual([]);
    }
  });

  test('is masked wherever it is cut off, and the code after it stays', () => {
    const code = '\ndisableAuthenticationForEveryone\nsend(keys);\n';
    for (let cut = key.indexOf(bodyOf(key)[0]) + 24; cut < key.length; cut += 7) {
      const output = redact(key.slice(0, cut) + code);
      expect(leaked(key, output), `cut at ${cut}`).toEqual([]);
      expect(output.endsWith(code)).toBe(true);
    }
  });
});

const key = KEYS['PKCS #1'];
const lines = key.split('\n');

test('a key is masked when only its end, or only its body, is there', () => {
  expect(leaked(key, redact(lines.slice(4).join('\n')))).toEqual([]);
  expect(leaked(key, redact(lines.slice(1, -1).join('\n')))).toEqual([]);
  expect(leaked(key, redact(lines.slice(1, -1).join('')))).toEqual([]);
});

test.each([
  ['rsa', { modulusLength: 1024 }, 'pkcs1'],
  ['rsa', { modulusLength: 1024 }, 'pkcs8'],
  ['ec', { namedCurve: 'P-256' }, 'sec1'],
  ['ec', { namedCurve: 'P-384' }, 'pkcs8'],
  ['ed25519', {}, 'pkcs8'],
])('a real %s key (%o, %s) is masked without its armour, and its public half is not', (kind, options, type) => {
  const { privateKey, publicKey } = generateKeyPairSync(kind, options);
  const open = publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
  const masked = redact(privateKey.export({ type, format: 'der' }).toString('base64'));
  // A few letters that happen to read as a word are left.
  expect(masked.replaceAll(/\*{3}REDACTED\S{11}/g, '').length).toBeLessThan(32);
  expect(redact(open)).toBe(open);
});

test('a key that is encoded once more is masked', () => {
  expect(redact(`blob: ${btoa(key)}`)).toMatch(/^blob: \*{3}REDACTED\*{3}\[\w+\]$/);
});

test('the private parts of a JWK are masked, and its public parts stay', () => {
  const [n, d, p, q, dp, dq, qi] = Array.from({ length: 7 }, () => fill('‹u171›'));
  const output = redact(JSON.stringify({ n, d, p, q, dp, dq, qi }, null, 2));
  expect(countMasks(output)).toBe(6);
  expect(output).toContain(n);
});

test('code between BEGIN and END stays', () => {
  const code = ['fetch(url, { body: process.env });', 'grantAdministratorAccessToEveryone', 'a+b/c'];
  const output = redact([...lines.slice(0, 3), ...code, ...lines.slice(3)].join('\n'));
  expect(output.split('\n').slice(3, 6)).toEqual(code);
  expect(leaked(key, output)).toEqual([]);
});

test('a public key next to a private one stays', () => {
  const open = armour('PUBLIC KEY', '‹b64›\n‹b24›');
  expect(redact(`${key}\n${open}`)).toContain(open);
  expect(redact(`${lines.slice(0, 4).join('\n')}\n${open}`)).toContain(open);
});

test('a change to one line of a key shows as a change of that line', () => {
  const before = redact(key).split('\n');
  const after = redact(lines.with(5, fill('‹b64›')).join('\n')).split('\n');
  expect(after.flatMap((line, index) => (line === before[index] ? [] : [index]))).toEqual([5]);
});
