import fc from 'fast-check';
import { beforeEach, describe, expect, it } from 'vitest';
import type { PageOptions } from '../stand-in/index.ts';
import { expectAnswer, expectFailure, named, useBrowser } from './asking.ts';

const { ask, rig } = useBrowser();
beforeEach(() => rig().reset());

const PIECES = [
  ['https://example.com/a_b?c=1&d=2#e', 'www.example.org', 'a_b', '__init__', '**bold**', '`code`', '```', '# '],
  ['<b>&amp;</b>', '&#x20;', '<!--', '\\', '\\n', '[a](b)', '- ', '> ', '|', '$&', '/', '@x', '"', "'", 'word'],
  [
    ' ',
    '  ',
    '\t',
    '\n',
    '\n\n\n',
    '\r\n',
    '\n    ',
    ' \n',
    '\n\t',
    '汉字，',
    'é',
    'e\u0301',
    '🙂',
    '👩‍💻',
    'שלום',
    '\u200b',
  ],
].flat();
const AWKWARD = `/start\n${PIECES.join('')}\n${PIECES.join(' ')} @x`;

const canonical = (text: string) => text.replaceAll('\r\n', '\n').trim();

/** Asks, and checks the whole of what the server received against what a dry run prints. */
async function expectExact(prompt: string, page: Partial<PageOptions>) {
  const [outcome, dryRun] = await Promise.all([
    ask({ prompt, page }),
    rig().sandbox.json(['ask', '-', '--dry-run'], { input: prompt }),
  ]);
  expectAnswer(outcome);
  const { text, marker } = outcome.messages[0]!;
  expect(text).toContain(canonical(prompt));
  expect(text).toBe(dryRun.value.message.replaceAll(/(?<=BEGIN-|END-)[A-Z0-9]{8}/g, marker.slice(-8)));
}

// The questions repeat, and are asked from a folder that holds the state, as a home folder does.
describe('the server receives exactly the canonical text', () => {
  const short = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 80, size: 'max' });
  const prompts = fc
    .tuple(short, fc.constantFrom(1, 1, 30, 300))
    .map(([text, times]) => text.repeat(times))
    .filter((text) => /\S/.test(text));
  const largest = AWKWARD.repeat(Math.ceil(200_000 / AWKWARD.length));

  it.each(['classic', 'shell'] as const)('on %s, from one character to 200 KB', async (markup) => {
    const examples = [['?'], [AWKWARD], [largest]] as [string][];
    const property = fc.asyncProperty(prompts, (prompt) => expectExact(prompt, { markup }));
    await fc.assert(property, { examples, numRuns: 8, endOnFailure: true });
  });

  it.each(
    named<Partial<PageOptions>>([
      { spaces: 'nbsp' },
      { spaces: 'collapsed' },
      { typingRules: true },
      { garbles: 'literal', autoLink: 'never' },
      { markup: 'classic', literalMark: false },
    ]),
  )('on a page with %s', (_, page) => expectExact(AWKWARD, page));

  it('with a double space and an emoji across each round offset', async () => {
    await expectExact('x  🙂'.repeat(8000), { spaces: 'nbsp' });
  });

  it('when the setting forces typed text', async () => {
    rig().configure({ insertion: 'text' });
    await expectExact(AWKWARD, { markup: 'classic', garbles: 'literal' });
  });
});

describe('text that the composer changes is not sent', () => {
  it.each(named<Partial<PageOptions>>([{ garbles: 'everything', spaces: 'nbsp' }, { maxLength: 300 }]))(
    'on a page with %s',
    async (_, page) => {
      const outcome = await ask({ page, prompt: AWKWARD });
      expectFailure(outcome, 'text_altered', 0);
      expect(outcome.clicks).toEqual([]);
      await expect.poll(() => [...rig().site.drafts.values()]).toEqual([]);
    },
  );
});

describe('a page that would escape the message', () => {
  const prompt = 'See https://example.com/a_b and www.example.org.\n# a_b\n    indented *code*';

  it.each(
    named<Partial<PageOptions>>([
      { autoLink: 'everywhere' },
      { autoLink: 'everywhere', linkTag: 'a' },
      { literalMark: false },
      { autoLink: 'everywhere', renames: { 'text-link-href': 'to' } },
    ]),
  )('gets its links defused, and the model and the result are told, with %s', async (_, page) => {
    const outcome = await ask({ page, prompt });
    expectAnswer(outcome);
    const { text } = outcome.messages[0]!;
    expect(text.replaceAll(/\[([:.])\]/g, '$1')).toContain(prompt);
    expect(text.split('# a_b\n    indented *code*').join('').match(/\[:\]/g)!.length).toBeGreaterThan(1);
    expect(outcome.job.notes.join()).toMatch(/link/i);
  });

  it('is named in the result when the editor gave no sign of it', async () => {
    const outcome = await ask({ page: { escapeOnSend: 'always' }, prompt });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.text).toContain('\\# a\\_b');
    expect(outcome.job.notes.join()).toMatch(/escap/i);
  });

  it('is not suspected when the prompt has backslashes of its own', async () => {
    const outcome = await ask({ prompt: 'What do \\_ and \\# and &#x20; mean?' });
    expectAnswer(outcome);
    expect(outcome.job.notes.join()).not.toMatch(/escap/i);
  });
});
