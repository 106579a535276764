import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { canonical } from '../../shared/fingerprint.ts';
import { listing, rowsOf } from '../../native-host/context/pack/listing.ts';
import { pack } from '../../native-host/context/pack/pack.ts';
import { safeName } from '../../native-host/guard/text.ts';
import { lines, sandbox, snapshotOf } from './support.ts';

const section = (path: string, body: string, more = {}): any => ({ path, title: safeName(path), body, ...more });

const awkward = fc.constantFrom(
  '```',
  '````',
  '~~~',
  '### x',
  '\n',
  '\r',
  ' ',
  'word',
  '中',
  '😀',
  '\x1b',
  'x'.repeat(90),
);
const text = (maxLength: number) => fc.array(awkward, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));
const sections = fc
  .array(fc.tuple(text(4), text(120)), { maxLength: 12 })
  .map((all) => all.map(([name, body], index) => section(`${name}${index}.`, `start\n${body}end`)));

/** The fenced block under each title, as a Markdown reader sees it. */
function blocksOf(message: string) {
  const text = canonical(message);
  const nodes = fromMarkdown(text).children;
  return new Map(
    nodes.flatMap((node, index) => {
      if (node.type !== 'code') return [];
      const { start, end } = nodes[index - 1].position!;
      return [[text.slice(start.offset! + '### '.length, end.offset), node.value]];
    }),
  );
}

test('a message keeps to the budget, content stays in its fence, and each section is either whole or named', () => {
  fc.assert(
    fc.property(sections, fc.integer({ min: 0, max: 6000 }), (all, budget) => {
      const { text: message, omitted } = pack(all, budget);
      expect(message.length).toBeLessThanOrEqual(budget);

      const blocks = blocksOf(message);
      expect(all.map(({ title }) => title)).toEqual(expect.arrayContaining([...blocks.keys()]));
      for (const { path, title, body } of all) {
        const whole = body.replaceAll('\r', '␍').replaceAll('\x1b', '␛');
        const shown = blocks.get(title);
        expect(omitted.some((item) => item.path === path)).toBe(shown !== whole);
        expect(`${whole}\n`.startsWith(shown === undefined ? '' : `${shown}\n`)).toBe(true);
        if (shown !== whole && budget >= 500) expect(message).toMatch(/### Not shown/);
      }
    }),
    { numRuns: 400 },
  );
});

test('each line of a listing has its number in the new file, with any context around the diff', async () => {
  const before = lines(600);
  const after = `${lines(80, 'new')}${before.replaceAll(/^line number \d*[05]0\n/gm, 'edit\n').replace(/^line number 3\d\d\n/gm, '')}last`;
  const repo = sandbox.repository({ 'a.ts': before });
  repo.write({ 'a.ts': after });
  const [{ diff }] = (await snapshotOf(repo.root)).files;
  const source = after.split('\n');

  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 1, max: source.length }), { size: 'large' }), (extra) => {
      const shown = listing(rowsOf(diff), source as any, extra);
      const rows = [...shown.matchAll(/(^\.\.\.\n(?: +-.*\n)*)?^(\d+):[ +](.*)/gm)];
      const numbers = rows.map(([, , number]) => Number(number));
      expect(rows.map(([, , , line]) => line)).toEqual(numbers.map((number) => source[number - 1]));
      const skips = numbers.slice(1).map((number, index) => Math.sign(number - numbers[index] - 1));
      expect(skips).toEqual(rows.slice(1).map(([, gap]) => (gap ? 1 : 0)));
      expect(extra.filter((number) => !numbers.includes(number))).toEqual([]);
      expect(shown.match(/(?<=^\d+:)\+.*|(?<=^ +)-.*|^\\.*/gm)).toEqual(diff.match(/^[-+\\].*/gm));
    }),
    { numRuns: 20 },
  );
});

test('a huge file crowds out no small one, and leaving it out is not excused', () => {
  const { text: message, omitted } = pack([section('huge.ts', lines(1000)), section('small.ts', 'small')], 2000);
  expect(message).toMatch(
    /^### huge\.ts[^]*### small\.ts[^]*### Not shown\nover the context budget: cut after \d+ lines:\n- huge\.ts$/,
  );
  expect(omitted).toMatchObject([{ path: 'huge.ts', excused: false }]);
});

test('when there is no room to name everything, what blocks an approval is named first and the rest is counted', () => {
  const known = Array.from({ length: 500 }, (_, index) => ({ path: `${index}.png`, reason: 'binary', excused: true }));
  const notShown = [...known, { path: 'hidden.ts', reason: 'not text', excused: false }];
  expect(pack([section('a.ts', 'a')], 2000, notShown).text).toMatch(
    /Not shown\nnot text:\n- hidden\.ts\n[^]*\(\d+ more, with no room/,
  );
});

test('where names do not fit, folders stand for their files, and nothing goes unaccounted for', () => {
  const paths = [...Array.from({ length: 500 }, (_, index) => `web/img/${index}/logo.png`), 'web/z.png', 'z.png'];
  const notShown = paths.map((path) => ({ path, reason: 'binary', excused: true }));
  expect(pack([], 2000, notShown).text).toBe('### Not shown\nbinary:\n- web/img/ (500 files)\n- web/z.png\n- z.png');
});

test('an overlong line beside an edit is shortened, and a changed one never is', () => {
  const lengthWith = (sign: string) =>
    listing(rowsOf(`@@ -1,2 +1,2 @@\n${sign}${'x'.repeat(5000)}\n-old\n+new` as any)).length;
  expect([' ', '+', '-'].map((sign) => lengthWith(sign) > 5000)).toEqual([false, true, true]);
});
