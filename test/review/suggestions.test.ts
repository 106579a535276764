import { expect, test } from 'vitest';
import { checkSuggestion } from '../../native-host/review/findings/suggestion.ts';
import { BUG, BUGGY, cart, requestChanges, says } from './replies.ts';
import { project, script } from './support.ts';

const FILE = 'def f(a):\r\n    if a:\r\n        return 1\r\n    return 2\r\n    key = "***REDACTED***[abcdef]"\r\n';
const code = { changed: [], leftOut: [], files: new Map([['f.py', { version: '1', after: FILE }]]) };

test.each([
  ['whole lines', 4, '    return 2', '    return 3\n', '    return 3', [4, 4]],
  ['a line without its indentation', 4, 'return 2', 'log()\nreturn 3', '    log()\n    return 3', [4, 4]],
  ['an indented replacement for such a line', 4, 'return 2', '    return 3', '    return 3', [4, 4]],
  [
    'lines that are all moved left',
    3,
    'if a:\n    return 1',
    'if b:\n    return 1',
    '    if b:\n        return 1',
    [2, 3],
  ],
  [
    'only the first line moved left',
    2,
    'if a:\n        return 1',
    'if b:\n        pass',
    '    if b:\n        pass',
    [2, 3],
  ],
])('a replacement applies to %s', (_, line, quote, replacement, suggestion, [from, to]) => {
  const found = checkSuggestion(quote, replacement, { file: 'f.py', line, verified: true }, code);
  expect(found).toEqual({ suggestion, replaces: { from, to } });
});

test.each([
  ['a part of a line', 2, 'if a', 'if b'],
  ['a shortened quote', 2, 'if a:\n...\nreturn 2', 'return 3'],
  ['no change', 4, 'return 2', 'return 2'],
  ['an empty field', 4, 'return 2', ''],
  ['a masked line', 5, 'key = "***REDACTED***[abcdef]"', 'key = env()'],
])('there is no suggestion for %s', (_, line, quote, replacement) => {
  expect(checkSuggestion(quote, replacement, { file: 'f.py', line, verified: true }, code)).toEqual({});
});

test('a suggestion follows its lines from round to round, and goes once they change', async () => {
  const { review, write } = project();
  script(
    requestChanges({ ...BUG, replacement: 'return net * (1 + TAX);' }),
    says('CHANGES_REQUESTED', { findings: [{ id: 'F1' }] }),
  );
  const suggestion = '  return net * (1 + TAX);';
  expect((await review()).findings).toMatchObject([{ suggestion, replaces: { from: 5, to: 5 } }]);
  write({ 'src/cart.js': `// Totals.\n${BUGGY['src/cart.js']}` });
  expect((await review()).findings).toMatchObject([{ suggestion, replaces: { from: 6, to: 6 } }]);
  write(cart('return net * (1 + TAX / 10);'));
  expect((await review()).findings.map((finding: any) => finding.suggestion)).toEqual([undefined]);
});
