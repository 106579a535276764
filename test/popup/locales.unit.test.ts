import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import english from '../../extension/_locales/en/messages.json' with { type: 'json' };
import chinese from '../../extension/_locales/zh_CN/messages.json' with { type: 'json' };
import { ERRORS } from '../../shared/errors/index.ts';

const sourceOf = (folder: string) => {
  const root = join(import.meta.dirname, '../..', folder);
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  return files.map((name) => readFileSync(join(root, name), 'utf8')).join('\n');
};
const withPrefix = (prefix: string) => Object.entries(english).filter(([key]) => key.startsWith(prefix));

test('Chinese has every message, with the same values and commands in it', () => {
  const slots = (messages: typeof english) =>
    Object.entries(messages).map(([key, { message }]) => [key, message.match(/\$\d|`.*?`/g)?.sort()]);
  expect(slots(chinese)).toEqual(slots(english));
  const untranslated = Object.entries(chinese).filter(([, { message }]) => !/\p{Script=Han}/u.test(message));
  expect(untranslated.map(([key]) => key)).toEqual(['language', 'kind_codex', 'stage_by_chatgpt', 'stage_by_codex']);
});

test('every piece of advice is for an error that exists', () => {
  expect(Object.keys(ERRORS).map((code) => `error_${code}`)).toEqual(
    expect.arrayContaining(withPrefix('error_').map(([key]) => key)),
  );
});

test('a phrase that the host has reworded does not silently lose its translation', () => {
  const source = sourceOf('native-host').toLowerCase();
  const isSaid = (phrase: string) =>
    phrase.split(/\$\d|(?<=withheld(?::| by)) /).every((part) => source.includes(part));
  expect(withPrefix('host_').filter(([, { message }]) => !isSaid(message.toLowerCase()))).toEqual([]);
});
