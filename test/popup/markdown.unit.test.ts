import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownToHtml } from '../../extension/popup/markdown.ts';

const link = (url: string, words: string) =>
  `<a href="${url}" title="${url}" target="_blank" rel="noreferrer">${words}</a>`;

test.each([
  ['[the spec](https://example.com/a)', link('https://example.com/a', 'the spec')],
  ['https://example.com/a', link('https://example.com/a', 'https://example.com/a')],
  ['![a chart](https://example.com/a.png)', link('https://example.com/a.png', 'a chart')],
  [
    '[x](javascript:alert(1)) [y](/popup/) ![z](data:image/png;base64,AA)',
    '[x](javascript:alert(1)) [y](/popup/) ![z](data:image/png;base64,AA)',
  ],
  ['<img src=x onerror=alert(1)>', '&lt;img src=x onerror=alert(1)&gt;'],
  ['setup.py, README.md and a@b.com', 'setup.py, README.md and a@b.com'],
  ['**Edit** __init__.py', '<strong>Edit</strong> __init__.py'],
  ['$a*b*c \\{x\\}$', '<code>$a*b*c \\{x\\}$</code>'],
  ['$5 or **$6**', '$5 or <strong>$6</strong>'],
  ['`$a` and `$b`', '<code>$a</code> and <code>$b</code>'],
  ['one<br>two `<br>`', 'one<br>\ntwo <code>&lt;br&gt;</code>'],
  ['a&#x202e;b\u202ec', 'a\\u202eb\\u202ec'],
])('%s reads as it was meant', (markdown, html) => {
  expect(markdownToHtml(markdown)).toBe(`<p>${html}</p>\n`);
});

test('nothing that a model writes becomes an element or an address of its own choice', () => {
  const pieces = [
    '<',
    '>',
    '"',
    '[',
    ']',
    '(',
    ')',
    '![',
    '`',
    '```',
    '\n',
    ' ',
    '|',
    '-|-',
    '$',
    '_',
    '*',
    '&lt;',
    ': ',
  ];
  const words = ['img src=x', 'script', 'a', 'javascript:x', 'https://e.com/', '//e.com', 'onload=x', '<br>'];
  const ALLOWED =
    /^<(?:\/?(?:p|br|hr|em|strong|s|code|pre|ul|ol|li|blockquote|h\d|table|thead|tbody|tr|th|td)|\/a|code class="[^"]*"|a href="https:[^"]*" title="[^"]*" target="_blank" rel="noreferrer")>$/;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, ...words), { maxLength: 40, size: 'max' }), (parts) => {
      for (const tag of markdownToHtml(parts.join('')).match(/<[^>]*>?/g) ?? []) expect(tag).toMatch(ALLOWED);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
