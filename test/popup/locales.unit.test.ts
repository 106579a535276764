import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import english from '../../extension/_locales/en/messages.json' with { type: 'json' };
import chinese from '../../extension/_locales/zh_CN/messages.json' with { type: 'json' };
import { ERRORS } from '../../shared/errors/index.ts';
import { pullRequestErrors } from '../../shared/errors/pull-requests.ts';
import { setupErrors } from '../../shared/errors/setup.ts';
import { PHRASES, SLOT } from '../../shared/phrases.ts';
import { STAGES } from '../../shared/stages.ts';

type Messages = Record<string, { message: string }>;

/** No job ends with these, and no call from the popup. */
const NOT_IN_POPUP = [
  'secret_in_history',
  ...Object.keys(setupErrors),
  ...Object.keys(pullRequestErrors),
  'confirmation_needed',
  'workspace_needed',
  'cannot_run',
  'no_such_topic',
  'bad_base_url',
  'key_needed',
];

const codesIn = (messages: Messages, prefix: string) =>
  Object.keys(messages)
    .flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
    .sort();
const slotsIn = (text = '') => text.match(/\$\d|`.*?`/g)?.sort() ?? [];

test('Chinese has every message, with the same values and commands in it', () => {
  const slots = (messages: Messages) =>
    Object.keys(english).map((key) => [key, key in messages && slotsIn(messages[key]!.message)]);
  expect(slots(chinese)).toEqual(slots(english));
  const untranslated = Object.entries(chinese).filter(([, { message }]) => !/\p{Script=Han}/u.test(message));
  expect(untranslated.map(([key]) => key)).toEqual([
    'language',
    'kind_codex',
    'stage_by_chatgpt',
    'stage_by_provider',
    'stage_by_codex',
  ]);
  expect(Object.keys(chinese).filter((key) => !(key in english) && !key.startsWith('phrase_'))).toEqual([]);
});

test('every error, stage and phrase that the host can send is translated, and no other', () => {
  expect(codesIn(chinese, 'error_')).toEqual(
    Object.keys(ERRORS)
      .filter((code) => !NOT_IN_POPUP.includes(code))
      .sort(),
  );
  expect(codesIn(chinese, 'stage_')).toEqual(Object.keys(STAGES).sort());
  expect(codesIn(chinese, 'phrase_')).toEqual(Object.keys(PHRASES).sort());
});

test("a phrase's translation has its values", () => {
  for (const [code, template] of Object.entries(PHRASES)) {
    // The values inside a command are for a terminal, and the popup has buttons in their place.
    const values = template.replaceAll(/`.*?`/g, '').match(SLOT) ?? [];
    const used = slotsIn((chinese as Messages)[`phrase_${code}`]?.message).filter((slot) => slot.startsWith('$'));
    expect([code, used]).toEqual([code, values.map((_, index) => `$${index + 1}`)]);
  }
});

test('the popup uses every message', () => {
  const root = join(import.meta.dirname, '../..');
  const files = readdirSync(join(root, 'extension'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.tsx?$/.test(name),
  );
  const source = files.map((name) => readFileSync(join(root, 'extension', name), 'utf8')).join('\n');
  const built = [...source.matchAll(/`(\w*)\$\{[^}]+\}(\w*)`/g)].filter(([, start, end]) => start || end);
  // What fills such a key is a code, or a word of the popup or of a job's types.
  const words = (source + readFileSync(join(root, 'shared/job.ts'), 'utf8')).match(/\w+/g)!;
  const fillings = new Set([...words, ...[ERRORS, STAGES, PHRASES].flatMap(Object.keys)]);
  const keys = new Set(built.flatMap(([, start, end]) => [...fillings].map((word) => start + word + end)));
  const isUsed = (key: string) => source.includes(`'${key}'`) || keys.has(key);
  expect(Object.keys(english).filter((key) => !isUsed(key))).toEqual(['description']);
});
