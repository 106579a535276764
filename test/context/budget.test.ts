import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { canonical } from '../../shared/fingerprint.ts';
import { diffSection } from '../../native-host/context/snapshot/changed-files.ts';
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
  .array(fc.tuple(text(4), text(120), fc.boolean()), { maxLength: 12 })
  .map((all) => all.map(([name, body, filler], index) => section(`${name}${index}.`, `start\n${body}end`, { filler })));
const limits = fc.record({ budget: fc.integer({ min: 0, max: 3000 }), maxParts: fc.integer({ min: 1, max: 4 }) });

/** The fenced blocks under each title, as a Markdown reader sees them. */
function blocksOf(parts: string[]) {
  const blocks = new Map<string, string[]>();
  for (const part of parts.map(canonical)) {
    const nodes = fromMarkdown(part).children;
    for (const [index, node] of nodes.entries()) {
      if (node.type !== 'code') continue;
      const { start, end } = nodes[index - 1].position!;
      const title = part.slice(start.offset! + '### '.length, end.offset).replace(/, continued$/, '');
      blocks.set(title, [...(blocks.get(title) ?? []), node.value]);
    }
  }
  return blocks;
}

test('parts keep to the budget, content stays in its fence, and each section is either whole or named', () => {
  fc.assert(
    fc.property(sections, limits, (all, options) => {
      const { parts, notShown } = pack(all, options);
      expect(parts.length).toBeLessThanOrEqual(options.maxParts);
      for (const part of parts) expect(part.length).toBeLessThanOrEqual(options.budget);

      const blocks = blocksOf(parts);
      expect(all.map(({ title }) => title)).toEqual(expect.arrayContaining([...blocks.keys()]));
      for (const { path, title, body } of all) {
        const whole = body.replaceAll('\r', '␍').replaceAll('\x1b', '␛');
        const shown = blocks.get(title)?.join('\n');
        expect(notShown.some((item) => item.path === path)).toBe(shown !== whole);
        expect(whole.split('\n')).toEqual(expect.arrayContaining(shown?.split('\n') ?? []));
        if (shown !== whole && options.budget >= 500) expect(parts.at(-1)).toMatch(/### Not shown/);
      }
    }),
    { numRuns: 400 },
  );
});

test('a diff that spans parts has a valid header on every hunk: applied piece by piece, it gives the new file', async () => {
  const before = lines(600);
  const after = `${lines(80, 'new')}${before.replaceAll(/^line number \d*[05]0\n/gm, 'edit\n').replace(/^line number 3\d\d\n/gm, '')}last`;
  const repo = sandbox.repository({ 'a.ts': before });
  repo.write({ 'a.ts': after });
  const { files } = await snapshotOf(repo.root);

  fc.assert(
    fc.property(fc.integer({ min: 200, max: 3000 }), (budget) => {
      const { parts, notShown } = pack(files.map(diffSection), { budget, maxParts: 100 });
      expect(notShown).toEqual([]);
      const [old, rebuilt] = [before.split('\n'), after.split('\n')];
      const hunks = blocksOf(parts)
        .get('a.ts (modified)')!
        .flatMap((block) => block.split(/\n(?=@@)/));
      for (const [header, ...rows] of hunks.map((hunk) => hunk.split('\n'))) {
        const [from, count, to, toCount] = /^@@ -(\d+),(\d+) \+(\d+),(\d+) @@/.exec(header)!.slice(1).map(Number);
        const side = (sign: string) =>
          rows.filter((row) => row[0] === ' ' || row[0] === sign).map((row) => row.slice(1));
        expect(side('-')).toEqual(old.slice(from - 1, from - 1 + count));
        expect(side('+')).toEqual(rebuilt.slice(to - 1, to - 1 + toCount));
      }
      const edits = (diff: string) => diff.match(/^[-+\\].*/gm);
      expect(edits(hunks.join('\n'))).toEqual(edits(files[0].diff));
    }),
    { numRuns: 20 },
  );
});

test('a huge file crowds out no small one, and leaving it out is not excused', () => {
  const { parts, notShown } = pack([section('huge.ts', lines(1000)), section('small.ts', 'small')], {
    budget: 2000,
    maxParts: 2,
  });
  expect(parts[0]).toMatch(/^### small\.ts[^]*### huge\.ts\n/);
  expect(parts[1]).toMatch(
    /^### huge\.ts, continued[^]*### Not shown\nover the context budget: cut after \d+ lines:\n- huge\.ts$/,
  );
  expect(notShown).toMatchObject([{ path: 'huge.ts', excused: false }]);
});

test('a lock file comes after source, causes no further message, and is excused', async () => {
  const repo = sandbox.repository();
  repo.write({ 'package-lock.json': lines(1000), 'z.ts': lines(50) });
  const { parts, notShown } = pack((await snapshotOf(repo.root)).files.map(diffSection), { budget: 2000, maxParts: 8 });
  expect(parts).toEqual([expect.stringMatching(/^### z\.ts[^]*### package-lock\.json[^]*### Not shown/)]);
  expect(notShown).toMatchObject([{ path: 'package-lock.json', excused: true }]);
});

test('a line longer than a message is left out whole, and the lines after it are shown', () => {
  const { parts, notShown } = pack([section('a.js', `first\n${'x'.repeat(5000)}\nlast`)], {
    budget: 2000,
    maxParts: 8,
  });
  expect(blocksOf(parts).get('a.js')).toEqual(['first', 'last']);
  expect(notShown).toEqual([{ path: 'a.js', reason: expect.stringContaining('1 of its lines'), excused: false }]);
});

test('when there is no room to name everything, what blocks an approval is named first and the rest is counted', () => {
  const known = Array.from({ length: 500 }, (_, index) => ({ path: `${index}.png`, reason: 'binary', excused: true }));
  const notShown = [...known, { path: 'hidden.ts', reason: 'not UTF-8 text', excused: false }];
  const packed = pack([section('a.ts', 'a')], { budget: 2000, maxParts: 8, notShown });
  expect(packed.parts).toEqual([
    expect.stringMatching(/Not shown\nnot UTF-8 text:\n- hidden\.ts\n[^]*\(\d+ more, with no room/),
  ]);
  expect(packed.notShown).toEqual(notShown);
});

test('where names do not fit, folders stand for their files, and nothing goes unaccounted for', () => {
  const paths = [...Array.from({ length: 500 }, (_, index) => `web/img/${index}/logo.png`), 'web/z.png', 'z.png'];
  const notShown = paths.map((path) => ({ path, reason: 'binary', excused: true }));
  expect(pack([], { budget: 2000, maxParts: 1, notShown }).parts).toEqual([
    '### Not shown\nbinary:\n- web/img/ (500 files)\n- web/z.png\n- z.png',
  ]);
});

test('an overlong line beside an edit blocks an approval only if it is changed too', () => {
  const omitted = (sign: string) => {
    const diff = `@@ -1,2 +1,2 @@\n${sign}${'x'.repeat(5000)}\n-old\n+new`;
    return pack([section('a.js', diff, { format: 'diff' })], { budget: 2000, maxParts: 8 }).notShown;
  };
  expect([' ', '+', '-'].flatMap(omitted).map(({ excused }) => excused)).toEqual([true, false, false]);
});
