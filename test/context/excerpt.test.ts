import { expect, test } from 'vitest';
import { restoreSafe } from '../../native-host/guard/restore.ts';
import { excerptOf } from '../../native-host/runs/excerpt.ts';
import { lines } from './support.ts';

/** How each tool reports test or file `§` when all is well, and what it prints when number 41 fails. */
const TOOLS = {
  'TAP (node, bats, prove)': ['# Subtest: §\nok 7 - §', 'not ok 41 - t41\n  ---\n  expected: 1\n  actual: 4141'],
  'node --test': ['✔ § (0.04ms)', '✖ t41 (0.9ms)\n  AssertionError [ERR_ASSERTION]: Expected values\n  \n  4141 !== 1'],
  Jest: ['  ✓ §', '  ● t41\n\n    expect(received).toBe(expected)\n\n    Received: 4141'],
  Vitest: [' ✓ a.test.js > § 0ms', ' × a.test.js > t41 12ms\n   → expected 4141 to be 1'],
  Mocha: ['  ✔ §', '  1) t41:\n\n      Error: 4141 !== 1'],
  pytest: [
    'a.py::§ PASSED    [ 31%]',
    '____ t41 ____\n\n    def t41():\n>       assert f() == 1\nE       assert 4141 == 1',
  ],
  unittest: ['§ (a.T.§) ... ok', 'ERROR: t41 (a.T.t41)\n------\nTraceback (most recent call last):\nKeyError: 4141'],
  'cargo test': ['test § ... ok', "---- t41 stdout ----\n\nthread 't41' panicked at a.rs:41:28:\n  left: 4141"],
  'go test': ['=== RUN   §\n--- PASS: § (0.00s)', '    a_test.go:43: got 4141\n--- FAIL: t41 (0.00s)'],
  GoogleTest: ['[ RUN      ] §\n[       OK ] § (0 ms)', 'a.cc:42: Failure\n  4141\n[  FAILED  ] t41 (0 ms)'],
  CTest: ['7/121 Test  #7: § ....   Passed    0.00 sec', '41/121 Test  #41: t41 ....***Failed    0.00 sec\ngot 4141'],
  RSpec: ['  §', '  1) A t41\n     Failure/Error: expect(f).to eq 1\n\n            got: 4141'],
  Minitest: ['A#§ = 0.00 s = .', '  1) Failure:\nA#t41 [a_test.rb:43]:\n  Actual: 4141'],
  PHPUnit: [' ✔ §', ' ✘ t41\n   │\n   │ Failed asserting that 4141 is identical to 1.'],
  Maven: ['[INFO] Running §', '[ERROR] a.T.t41  Time elapsed: 0.01 s  <<< FAILURE!\nexpected: <1> but was: <4141>'],
  'dotnet test': ['  Passed § [1 ms]', '  Failed t41 [3 ms]\n  Error Message:\n   Actual: 4141'],
  'gcc, javac': [
    "a.c:7:19: warning: unused '§'\n    7 | int error;",
    "t41.c:41:36: error: 'x' undeclared\n   41 | 4141",
  ],
  rustc: [
    'warning: unused variable: `§`\n --> a.rs:7:22',
    'error[E0425]: cannot find value\n  --> t41.rs:41:35\n41 | 4141',
  ],
  tsc: ['checking §', "t41.ts(41,14): error TS2322: Type '4141' is not assignable to type 'string'."],
  'a script with no marks': ['step done', 'Something in t41 raised an exception\nvalue: 4141'],
};

const spelled = (index: number) => String(index).replaceAll(/\d/g, (digit) => 'abcdefghij'[Number(digit)]);

test.each(Object.entries(TOOLS))('the excerpt holds the one failure among 121 results: %s', (_, [passed, failed]) => {
  const results = Array.from({ length: 121 }, (_, index) =>
    index === 40 ? failed : passed.replaceAll('§', `fails with an error ${spelled(index)}`),
  );
  const excerpt = excerptOf(restoreSafe(`${lines(300, 'built')}${results.join('\n')}\n${lines(300, 'cleaned')}end`));
  expect(excerpt).toContain(failed);
  expect(excerpt).toMatch(/^built number 1\n[^]*\nend$/);
  expect(excerpt.length).toBeLessThan(8000);
});

test('an error that every test logs does not crowd out the failure', () => {
  const noise = lines(500, 'ERROR: no connection, attempt');
  expect(excerptOf(restoreSafe(`${noise}not ok 41 - t41\n  actual: 4141\n${noise}`))).toContain('t41\n  actual: 4141');
});

test('both streams keep their ends, and the notes number what is left out', () => {
  const log = `${lines(1000, 'out')}[standard error]\n${lines(1000, 'err')}`.trimEnd();
  const excerpt = excerptOf(restoreSafe(log));
  expect(excerpt).toContain('out number 1000\n[standard error]\nerr number 1\n');
  const filled = excerpt.replaceAll(/\[lines (\d+)-(\d+) are left out\]/g, (_, from, to) =>
    log
      .split('\n')
      .slice(from - 1, Number(to))
      .join('\n'),
  );
  expect([filled === log, excerpt.length < 6000]).toEqual([true, true]);
});

test('a log of one huge line keeps both its ends', () => {
  expect(excerptOf(restoreSafe(`start${'.'.repeat(100_000)}end`))).toMatch(/^start\.+ \[…\] \.+end$/);
});
