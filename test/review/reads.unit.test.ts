// The rule for what a reviewer has read, as a table. `a:0>1` is an edit of the file a from version 0 to version 1.
import { expect, test } from 'vitest';
import { countsFor, nearestReading } from '../../native-host/review/ledger/reads.ts';
import { decide } from '../../native-host/review/ledger/verdict.ts';

const editsOf = (text: string) =>
  [...text.matchAll(/(\w):(\w)>(\w)/g)].map(([, path, from, to]) => ({ path, from, to }));

/** A file that `base` does not name is at version 0. */
function differing(reads: string[], change: string, base: Record<string, string> = {}) {
  const edits = new Map(editsOf(change).map((edit) => [edit.path, edit]));
  const atBase = (path: string) => edits.get(path)?.from ?? base[path] ?? '0';
  const atTip = (path: string) => edits.get(path)?.to ?? atBase(path);
  const facts: any[] = reads.map((read) => ({ edits: editsOf(read) }));
  return nearestReading(facts, { edits, atBase, atTip, hidden: [], isOutside: () => false } as any)
    .differing.sort()
    .join('');
}

test.each<[string, string[], string, string, Record<string, string>?]>([
  ['nothing was read', [], 'a:0>1 b:0>1', 'ab'],
  ['the same edits were', ['a:0>1 b:0>1'], 'a:0>1 b:0>1', ''],
  ['one file was edited again', ['a:0>1 b:0>1'], 'a:0>2 b:0>1', 'a'],
  ['a file is left out', ['a:0>1 b:0>1'], 'a:0>1', 'b'],
  ['a file has reached the base', ['a:0>1 b:0>1'], 'a:0>1', '', { b: '1' }],
  ['the base has changed under a file', ['a:0>1 b:0>1'], 'a:7>8 b:0>1', 'a'],
  ['the result is the same, and the start is not', ['a:0>1 b:0>1'], 'a:7>1 b:0>1', 'a'],
  ['the base has changed under a file that is left out', ['a:0>1 b:0>1'], 'a:0>1', 'b', { b: '7' }],
  ['two reads follow one another', ['a:0>1', 'a:1>2 b:0>1'], 'a:0>2 b:0>1', ''],
  ['a step between two reads is missing', ['a:0>1', 'a:2>3'], 'a:0>3', 'a'],
  ['a later read takes back a file of an earlier one', ['a:0>1 t:0>1', 't:1>0'], 'a:0>1', ''],
  ['a version that was given up stands between', ['a:0>9', 'b:0>1', 'c:0>1', 'a:0>1'], 'a:0>1 b:0>1 c:0>1', ''],
  ['files of two rounds are mixed', ['a:0>1 b:0>1', 'a:0>2 b:0>2'], 'a:0>1 b:0>2', 'a'],
  ['a new file was read only beside another version', ['a:0>1', 'a:0>2 b:0>1'], 'a:0>1 b:0>1', 'a'],
  ['an earlier round is back', ['a:0>1', 'a:0>2', 'a:0>3'], 'a:0>1', ''],
  ['only the revert was read', ['a:1>0'], 'a:0>1', 'a'],
])('where %s', (_, reads, change, expected, base) => {
  expect(differing(reads, change, base)).toBe(expected);
});

test('a long chain of commits counts as read', () => {
  const reads = Array.from({ length: 300 }, (_, at): any => ({
    edits: [{ path: 'a', from: `${at}`, to: `${at + 1}` }],
  }));
  const change: any = {
    edits: new Map([['a', {}]]),
    atBase: () => '0',
    atTip: () => '300',
    hidden: [],
    isOutside: () => false,
  };
  expect(nearestReading(reads, change)).toMatchObject({ differing: [], reads });
});

test.each([
  [{}, {}, true],
  [{}, { effort: 'instant' }, true],
  [{ effort: 'high' }, { effort: 'pro' }, true],
  [{ effort: 'xhigh' }, { effort: 'extra-high' }, true],
  [{ effort: 'pro' }, { effort: 'instant' }, false],
  [{ effort: 'instant' }, {}, false],
  [{ model: 'GPT-6' }, {}, false],
  [{ name: 'codex' }, {}, false],
])('for the reviewer %j, the read %j counts: %s', (reviewer, read, counts) => {
  expect(countsFor({ name: 'chatgpt', ...reviewer } as any, { reviewer: 'chatgpt', ...read } as any)).toBe(counts);
});

test.each([
  [[], [], false, 'approved'],
  [['P2'], [], false, 'approved'],
  [['P1'], [], false, 'changes_requested'],
  [['P2'], [['P2']], false, 'changes_requested'],
  [[], [['dismissed']], false, 'approved'],
  [[], [[]], false, 'changes_requested'],
  [[], [], true, 'incomplete'],
  [['P0'], [], true, 'changes_requested'],
])('the findings %j, the objections %j and gaps (%s) give %s', (severities, objections, hasGaps, verdict) => {
  const findings: any = severities.map((severity) => ({ id: severity, severity }));
  expect(decide({ findings, objections, hasGaps })).toBe(verdict);
});
