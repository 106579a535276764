import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXTENSION_ID, VERSION } from '../../shared/identity.ts';
import { DIST } from '../support/sandbox.ts';

const folder = join(DIST, 'extension');
const read = (path) => readFileSync(join(folder, path), 'utf8');
const manifest = () => JSON.parse(read('manifest.json'));

test('the built extension reaches chatgpt.com and no other site', () => {
  expect(manifest().host_permissions).toEqual(['https://chatgpt.com/*']);
  expect(manifest().content_scripts.flatMap(({ matches }) => matches)).toEqual(['https://chatgpt.com/*']);
  expect(manifest().optional_host_permissions).toBeUndefined();
});

test('it cannot debug, read cookies, list other tabs or use the clipboard', () => {
  expect(manifest().permissions.toSorted()).toEqual([
    'alarms',
    'nativeMessaging',
    'notifications',
    'scripting',
    'storage',
  ]);
  expect(manifest().optional_permissions).toBeUndefined();
});

test('no page or other extension can call it or load its files', () => {
  expect(manifest().externally_connectable).toEqual({ ids: [] });
  expect(manifest().web_accessible_resources ?? []).toEqual([]);
  expect(manifest().content_scripts.map(({ world }) => world ?? 'ISOLATED')).toEqual(['ISOLATED']);
});

test('its id is the one that the host allows, and its version is the package’s', () => {
  const hash = createHash('sha256').update(Buffer.from(manifest().key, 'base64')).digest('hex').slice(0, 32);
  expect(hash.replaceAll(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 16)))).toBe(EXTENSION_ID);
  expect(manifest().version).toBe(VERSION);
});

test('the content script makes no request, and touches neither tokens nor the clipboard', () => {
  const script = manifest().content_scripts[0].js.map(read).join('\n');
  expect(script).toContain('insertHTML');
  expect(script).not.toMatch(
    /\bfetch\(|XMLHttpRequest|backend-api|document\.cookie|sessionStorage|indexedDB|navigator\.clipboard/,
  );
});

test('nothing in it names a test server', () => {
  const scripts = readdirSync(folder, { recursive: true }).filter((path) => String(path).endsWith('.js'));
  expect(scripts.length).toBeGreaterThan(1);
  // The bare word is in the Markdown library's pattern for links.
  expect(scripts.filter((path) => /[/'"`]localhost|localhost:|127\.0\.0\.1/.test(read(path)))).toEqual([]);
});
