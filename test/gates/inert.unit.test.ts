import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { inert, inertLine } from '../../native-host/review/output/inert.ts';
import { quoted } from '../../native-host/review/output/markdown.ts';

const markdownIt = new MarkdownIt({ html: true, linkify: true });
const RENDERERS = [(text: string) => markdownIt.render(text), (text: string) => marked.parse(text, { async: false })];
const CODE = /<code[^>]*>([^]*?)<\/code>/g;
const unescaped = (html: string) => markdownIt.utils.unescapeAll(html.replaceAll('\\', '&#92;')).trim();

test.each([
  ['Use `Array<string>` and `@Override`.', ['Array<string>', '@Override']],
  ['Fix:\n```tsx\n@Input()\nconst a = <b>{![1][0]}</b>;\n```\nDone.', ['@Input()\nconst a = <b>{![1][0]}</b>;']],
  ['1. First\n   ~~~\n   if (a <b) f[0](`x`);\n   ~~~\n2. Then', ['if (a <b) f[0](`x`);']],
  ['Indented:\n\n    List<int> a;\n      @next', ['List<int> a;\n  @next']],
  ['A union: `A | Set<B>`', ['A | Set<B>']],
  ['Never closed:\n```\n<div>', ['<div>']],
])('code can be pasted as it was written: %j', (text, code) => {
  for (const render of RENDERERS)
    expect([...render(quoted(text)).matchAll(CODE)].map(([, html]) => unescaped(html!))).toEqual(code);
});

test("a model's own block never becomes a suggestion or a diagram", () => {
  expect(inert('```suggestion\nrm();\n```\n```mermaid\ngraph\n```')).not.toMatch(/suggestion|mermaid/);
});

test('no mix of markup draws a tag, an image or a disguised link, or mentions anyone', () => {
  const hazards = ['<img src=x>', ' @octocat', ' &#64;octocat', '![a](/x)', '[a](/x)', '[a]: /x', '<!--'];
  const syntax = ['`', '``', '```', '~~~', '\\', '\n', '\n\n', '\r', '    ', '> ', '- ', '|', '\n|-|-|\n', 'a', ' '];
  const pieces = fc.constantFrom(...hazards, ...syntax, '<div>', '[a]', '](', ')', ' http://a.test/', '`<img src=x>`');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 14, size: 'max' }), (parts) => {
      const text = parts.join('');
      for (const render of RENDERERS)
        for (const safe of [inert(text), quoted(text), `### ${inertLine(text)}`])
          expect(render(safe).replaceAll(CODE, '')).not.toMatch(/<(?:img|div|!--)|href="\/|\s(?:@|&#64;)octocat/);
    }),
    { numRuns: 1000, seed: 1 },
  );
});
