import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { redact } from '../../native-host/guard/redact.ts';
import { EVERYDAY, EVERYDAY_LOOK_ALIKES } from './corpus/everyday.ts';
import { IN_FILES, LOOK_ALIKES_IN_FILES } from './corpus/in-files.ts';
import { KNOWN_MISSES } from './corpus/known-misses.ts';
import { RARER_FORMS, RARER_LOOK_ALIKES, RARER_TOKENS } from './corpus/long-tail.ts';
import { LOOK_ALIKES } from './corpus/look-alikes.ts';
import { ASSIGNMENTS, KEY_NAMES, KEYS, PASSWORD_NAMES, PASSWORDS } from './corpus/named.ts';
import { CODE_BESIDE_SECRETS, PLACED_VALUES, PLACEMENTS, SURE_PLACEMENTS } from './corpus/placements.ts';
import { generator, leaks } from './corpus/random.ts';
import { BY_SYNTAX } from './corpus/syntax.ts';
import { TOKEN_CONTEXTS, TOKENS } from './corpus/tokens.ts';

const { plant, pick } = generator('corpus');

const assignments = (names: string[], values: string[]) =>
  ASSIGNMENTS.flatMap((form) => names.map((name) => form.replace('¶', name).replace('§', () => `«${pick(values)}»`)));
const thrice = (templates: string[]) => [...templates, ...templates, ...templates];

function redactAll(templates: string[], path?: string) {
  return templates.map(plant).map((planted) => ({ ...planted, output: redact(planted.text, path) }));
}

const inContexts = (tokens: string[]) =>
  tokens.flatMap((token) => TOKEN_CONTEXTS.map((form) => form.replace('§', () => token)));

const SETS = [
  ['vendor tokens', inContexts(TOKENS), 1],
  ['keys known by name', assignments(KEY_NAMES, KEYS), 0.995],
  ['passwords known by name', assignments(PASSWORD_NAMES, PASSWORDS), 0.99],
  ['credentials known by syntax', thrice(BY_SYNTAX), 0.99],
  ["secrets in tools' files", thrice(IN_FILES), 0.98],
  ['everyday leaks in odd places', thrice(EVERYDAY), 0.95],
  ['rarer tokens', inContexts(RARER_TOKENS), 0.99],
  ['rarer forms', thrice(RARER_FORMS), 1],
] as const;

describe.each(SETS)('%s', (_, templates, share) => {
  const results = redactAll(templates);

  test(`at least ${share * 100}% are masked`, () => {
    const missed = results.filter(({ secrets, output }) => secrets.some((secret) => leaks(secret, output)));
    expect(missed.length, missed.map(({ output }) => output).join('\n')).toBeLessThanOrEqual(
      results.length * (1 - share),
    );
  });

  test('lines keep their numbers, and redacting again changes nothing', () => {
    for (const { text, output } of results) {
      expect(output.split('\n').length).toBe(text.split('\n').length);
      expect(redact(output)).toBe(output);
    }
  });
});

test('passwords and keys are masked however they are placed, but for the known misses', () => {
  const totals = { places: PLACEMENTS.length, secrets: 0, masked: 0 };
  const misses = PLACEMENTS.flatMap(({ path, template }) => {
    // Each has its own seed, so that a new case changes no other's values.
    const own = generator(path + template);
    const values = PLACED_VALUES[template.includes('«K»') ? 'K' : 'P'];
    const missed = values.filter((value) => {
      const { text, secrets } = own.plant(template.replaceAll(/«[PK]»/g, () => `«${value}»`));
      return secrets.some((secret) => leaks(secret, redact(text, path)));
    });
    totals.secrets += values.length;
    totals.masked += values.length - missed.length;
    return missed.length === 0 ? [] : `${path} ¦ ${missed.length === values.length ? 'all' : missed.join(' ')}`;
  });
  expect(misses).toEqual(KNOWN_MISSES);

  const page = readFileSync(new URL('../../docs/redaction.md', import.meta.url), 'utf8');
  expect(page).toContain(`the ${totals.places} places`);
  expect(page).toContain(`${totals.masked.toLocaleString('en')} of ${totals.secrets.toLocaleString('en')}`);
});

test.each(SURE_PLACEMENTS)('the secret in $path is masked, and nothing else (%#)', ({ path, template }) => {
  const [{ text, secrets, output }] = redactAll([template], path);
  expect(output.replace(/\*{3}REDACTED\*{3}\[\w+\]/, '█')).toBe(text.replace(secrets[0], '█'));
});

test('code, constants and labels beside secrets arrive unchanged', () => {
  const results = CODE_BESIDE_SECRETS.flatMap(({ path, template }) => redactAll([template], path));
  expect(results.filter(({ text, output }) => output !== text).map(({ output }) => output)).toEqual([]);
});

test('only the value is masked: its name, its quotes and the rest of the line stay', () => {
  for (const { text, secrets, output } of redactAll(assignments(['api_key', 'DB_PASSWORD'], ['‹h32›']))) {
    expect(output.replace(/\*{3}REDACTED\*{3}\[\w+\]/, secrets[0])).toBe(text);
    expect(output).not.toBe(text);
  }
});

test.each([undefined, 'app.ts', 'config.yml'])('look-alikes arrive unchanged, with the path %s', (path) => {
  const results = redactAll(
    [...LOOK_ALIKES, ...LOOK_ALIKES_IN_FILES, ...EVERYDAY_LOOK_ALIKES, ...RARER_LOOK_ALIKES],
    path,
  );
  expect(results.filter(({ text, output }) => output !== text).map(({ text }) => text)).toEqual([]);
});
