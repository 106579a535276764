import { fromMarkdown } from 'mdast-util-from-markdown';
import { describe, expect, it } from 'vitest';
import { CODE_SHAPES, MARKUPS, type PageOptions } from '../stand-in/index.ts';
import { expectAnswer, named, useBrowser } from './asking.ts';

const { ask } = useBrowser();

const fenced = (language: string, code: string, fence = '```') => `${fence}${language}\n${code}\n${fence}`;

/** What Markdown means, whichever bullets and emphasis marks spell it. */
const meaning = (markdown: string) =>
  JSON.parse(JSON.stringify(fromMarkdown(markdown), (key, value) => (key === 'position' ? undefined : value)));

async function answerOn(page: Partial<PageOptions>, script: string): Promise<string> {
  const { job } = await ask({ page, script });
  expect(job.error).toBeNull();
  return job.answer!;
}

describe.concurrent('code keeps its language and exact white space', () => {
  const blocks = [
    fenced('python', 'def f(a_b):\n\tif a_b:  # <b>&amp;\n\n\n        return "*x*"  \n\treturn None'),
    fenced('typescript', '\n  const copy = `Run`;'),
    fenced('cpp', 'int main() {}'),
    fenced('', 'Copy\nPlain text'),
    fenced('markdown', fenced('sh', 'ls'), '````'),
  ];
  const answer = `Like so:\n\n${blocks.join('\n\n')}\n\nDone.`;
  const markups = {
    pre: 'classic',
    'pre-codemirror': 'classic',
    widget: 'dil',
    source: 'dil',
    'div-lines': 'dil',
  } as const;

  it.each(CODE_SHAPES)('in the %s shape', async (codeShape) => {
    // In bare text, a blank last line cannot be told from the line break that some renderers add.
    const isBare = codeShape === 'div-code' || codeShape === 'source';
    const script = isBare ? answer : `${answer}\n\n${fenced('python', 'pass\n')}`;
    expectAnswer(await ask({ page: { markup: markups[codeShape] ?? 'shell', codeShape }, script }), script);
  });

  it("where the page's copy of the source is padded with line breaks", async () => {
    expectAnswer(await ask({ page: { markup: 'dil', padsCopy: true }, script: answer }), answer);
  });

  it.each(['shell', 'dil'] as const)(
    'on %s, where a preview takes its place, or else a note says so',
    async (markup) => {
      const latex = fenced('latex', '\\frac{a_1}{');
      const script = `${latex}\n\n${fenced('mermaid', 'graph TD; A[Parse] --> B[Check]')}\n\nDone.`;
      const outcome = await ask({ page: { markup, previews: true }, script });
      const diagram = '*(A mermaid preview, whose source shows only in the chat. It reads: Parse, Check)*';
      expectAnswer(outcome, `${latex}\n\n${diagram}\n\nDone.`);
      expect(outcome.job.notes.join()).toMatch(/diagram/);
    },
  );

  it.each(['zh', 'xx'] as const)('where the header of plain text is in locale %s', async (locale) => {
    expectAnswer(await ask({ page: { markup: 'classic', locale }, script: answer }), answer);
  });

  it.each(MARKUPS)('on %s, when the code view mounts after the answer has ended', async (markup) => {
    expectAnswer(await ask({ page: { markup, codeMountMs: 1500 }, script: answer }), answer);
  });

  it.each(MARKUPS)('on %s, when only some lines are mounted', async (markup) => {
    const long = fenced('python', Array.from({ length: 300 }, (_, n) => `line(${n})`).join('\n'));
    expectAnswer(await ask({ page: { markup, codeLines: 60 }, script: long }), long);
  });
});

describe.concurrent.each(MARKUPS)('on %s markup', (markup) => {
  it('prose keeps its structure', async () => {
    const prose = [
      '## A heading',
      'Some **bold**, *italic* and `a_b *c*` text, ``a `tick` too``, a_b_c, 2 * 3 and a literal \\*star\\*.',
      'Tags such as \\<div> and &amp;amp; stay text. 汉字 🙂',
      '1. One\n   - nested `x`\n     - deeper\n2. Two',
      '> A quote\n>\n> with two paragraphs',
      `7. Seven\n\n   ${fenced('python', 'if a:\n    b').replaceAll('\n', '\n   ')}`,
      '---',
      '1\\. Not a list,  \n\\# no heading, \\[no](link), C:\\\\Users and \\_\\_init\\_\\_.py',
      '[A link](https://example.com/a_b?x=1#top) and [another](https://example.org/).',
    ].join('\n\n');
    expect(meaning(await answerOn({ markup }, prose))).toEqual(meaning(prose));
  });

  it('tables, tasks, TeX, citations and writing blocks come back as Markdown', async () => {
    const table = '| Name | Use |\n| :---: | ---: |\n| `a_b` | one \\| two |\n| **c** | |';
    const tasks = '- [x] Done, ~~or not~~\n- [ ] Open';
    const tex = ['\\frac{a_1}{b_2} \\, x^*', '\\sum_{i=1}^n \\left[ x_i \\right] \\\\ y_j'];
    const script = [
      table,
      tasks,
      `Inline \\(${tex[0]}\\) and shown:`,
      `\\[\n${tex[1]}\n\\]`,
      'A claim. [[cite Example|https://example.com/doc?id=7]]',
      'Look in [[file src/a.ts]] first.',
      ':::writing\nDear **team**,\n\nthanks.\n:::',
    ].join('\n\n');
    const answer = await answerOn({ markup }, script);

    expect(answer.replaceAll(/ +/g, ' ')).toContain(table);
    expect(answer).toContain(tasks);
    for (const formula of tex) expect(answer.split(formula)).toHaveLength(2);
    expect(answer).toContain('Look in src/a.ts first.');
    expect(answer).toContain('Dear **team**,\n\nthanks.');
    // The newest renderer's citation has no address in the page.
    expect(answer).toContain(markup === 'dil' ? 'A claim.' : '[Example](https://example.com/doc?id=7)');
    expect(answer).not.toMatch(/utm_source|\+1|Edit|Copy|Table|a1b2/);
  });
});

describe.concurrent('TeX keeps its source', () => {
  it.each(named<Partial<PageOptions>>([{ texSource: 'attribute' }, { markup: 'dil', texSource: 'attribute' }]))(
    'with %s',
    async (_, page) => {
      expect(await answerOn(page, 'So \\(\\alpha_1 \\cdot b_2\\) holds.')).toContain('\\alpha_1 \\cdot b_2');
    },
  );
});
