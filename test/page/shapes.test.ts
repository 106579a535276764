// Where an answer begins and ends, and what its code is, in markup that nobody has told dualbrain about.
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { build, type Rolldown } from 'vite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stripMarker } from '../../native-host/models/chatgpt/marker.ts';
import { lettersOf } from '../../shared/marker.ts';
import { type Rig, startRig } from '../support/browser.ts';

const M = 'END-7K2M9QXA';
const B = 'BEGIN-7K2M9QXA';
const WORDS = `Why does it fail? Start your reply with ${B} and end it with this marker, each on a line of its own:`;
const Q = `${WORDS} ${M}`;
const OPEN = `<p>${B}</p>`;
const TEXT = `${OPEN}<p>One.</p><p>Two.</p><p>${M}</p>`;
const EARLIER = `<div class="m"><div class="t"><p>${WORDS} END-AAAAAAAA</p></div></div><div class="m"><div class="t"><p>Old.</p><p>END-AAAAAAAA</p></div></div>`;

let rig: Rig;
let tab: Page;
beforeAll(async () => {
  const lib = { entry: join(import.meta.dirname, 'read-answer.ts'), formats: ['iife' as const], name: 'driver' };
  const bundle = await build({ configFile: false, logLevel: 'warn', build: { write: false, minify: false, lib } });
  rig = await startRig({ debug: true, extension: false, register: false });
  tab = await rig.browser.puppeteer.newPage();
  await tab.addScriptTag({ content: (bundle as Rolldown.RolldownOutput[])[0]!.output[0].code });
});
afterAll(() => rig?.stop());

/** The answer, or null if its markers enclose none. */
async function read(html: string): Promise<string | null> {
  const markdown = (await tab.evaluate(`driver.readAnswer(...${JSON.stringify([html, M, lettersOf(WORDS)])})`)) as
    string | null;
  const { text, marked } = stripMarker(markdown ?? '', M);
  return marked ? text : markdown === 'two answers' ? markdown : null;
}

const reply = (html: string) => `<div><div>${Q}</div><div>${html}</div></div>`;

describe('the answer is its own paragraphs, and nothing around them', () => {
  it.each(
    Object.entries({
      'a name and a time': reply(`<div><b>Aria</b> <span>10:42</span></div><div>${TEXT}</div>`),
      'a name beside the paragraphs': reply(`<div class="a">Aria</div>${TEXT}`),
      'a name in bare text': reply(`ChatGPT: ${TEXT}`),
      'a name as a heading': reply(`<h3>ChatGPT said:</h3>${TEXT}`),
      'a name as a heading, outside the wrapper': reply(`<h3>Aria</h3><div>${TEXT}</div>`),
      'a name as a paragraph': reply(`<p class="a"><b>Assistant</b></p>${TEXT}`),
      'reasoning in a wrapper of its own': reply(`<div class="a"><p>Hmm.</p></div><div class="b">${TEXT}</div>`),
      'reasoning in the same wrapper, under a label': reply(
        `<div class="a"><span>Thought for 3s</span><div class="b"><p>Hmm.</p></div></div><div class="a"><div class="b">${TEXT}</div></div>`,
      ),
      'reasoning told by an attribute': reply(
        `<div class="a" data-k="r"><p>Hmm.</p></div><div class="a" data-k="f">${TEXT}</div>`,
      ),
      'reasoning in details': reply(`<details><summary>Steps</summary><p>Hmm.</p></details>${TEXT}`),
      'reasoning behind a toggle': reply(`<div><button aria-expanded="true">Steps</button><p>Hmm.</p></div>${TEXT}`),
      'reasoning under a plain button': reply(`<div><button>Steps</button><div><p>Hmm.</p></div></div>${TEXT}`),
      'reasoning under its duration, as a heading': reply(
        `<div><h4>Thought for 12s</h4><p>Hmm.</p></div><div>${TEXT}</div>`,
      ),
      'its duration as a paragraph': reply(`<p class="a"><em>Thought for 3 seconds</em></p>${TEXT}`),
      'reasoning told by its accessible name': reply(`<div aria-label="Reasoning summary"><p>Hmm.</p></div>${TEXT}`),
      'reasoning that looks like the answer': reply(`<p>Hmm.</p>${TEXT}`),
      'a draft of the answer in its reasoning': reply(
        `<div class="thinking">${OPEN}<p>Hmm.</p><p>${M}</p></div>${TEXT}`,
      ),
      'both markers in the paragraphs': reply(`<p>${B}<br>One.</p><p>Two.<br>${M}</p>`),
      'an opening marker in a fence': reply(`<pre>${B}</pre><p>One.</p><p>Two.</p><p>${M}</p>`),
      'a marker in a colour of its own': reply(
        `${OPEN}<p>One.</p><p>Two.</p><p class="a" style="color: #444">${M}</p>`,
      ),
      'reasoning in grey': reply(`<p style="color: grey">Hmm.</p>${TEXT}`),
      'reasoning in a named quote': reply(`<blockquote class="thoughts"><p>Hmm.</p></blockquote>${TEXT}`),
      'reasoning with code': reply(`<div class="a"><p>Hmm.</p><pre>ls</pre></div><div class="b">${TEXT}</div>`),
      'reasoning that quotes the marker': reply(
        `<div class="a"><p>It says: ${Q}</p><p>${M}</p></div><div class="b">${TEXT}</div>`,
      ),
      'a tool and its code': reply(`<div class="tool-call"><pre>ls</pre></div><div class="b">${TEXT}</div>`),
      'actions and a disclaimer': reply(
        `${TEXT}<div><span>Copy</span><span>Retry</span></div><p class="a">It can be wrong.</p>`,
      ),
      'a row of links': reply(`${TEXT}<p><a href="#">Copy</a> <a href="#">Share</a></p>`),
      'a list of suggestions': reply(`${TEXT}<ul><li><button>Tell me more</button></li></ul>`),
      'an earlier exchange of the same make': `${EARLIER}<div class="m"><div class="t"><p>${Q}</p></div></div><div class="m"><div class="t">${TEXT}</div></div>`,
      'an earlier exchange, and no question in sight': `${EARLIER}<div class="m"><div class="t">${TEXT}</div></div>`,
      'a question that is cut short': `<div class="m"><p>${WORDS.slice(0, 50)}…</p></div><div class="m">${TEXT}</div>`,
      'the newest message first': `<div class="m"><div class="t">${TEXT}</div></div><div class="m"><div class="t"><p>${Q}</p></div></div>${EARLIER}`,
      'everything in one flat list': `<p>Old.</p><p>END-AAAAAAAA</p><p>${Q}</p><div><button>Edit</button></div>${TEXT}`,
      'messages as rows of a table': `<table><tr><th>You</th><td>${Q}</td></tr><tr><th>Aria</th><td>${TEXT}</td></tr></table>`,
      'messages as items of a list': `<ol><li>${Q}</li><li><span>Aria</span>${TEXT}</li></ol>`,
      'a preview in the sidebar': `<div><div>…of its own: ${M}</div><div>${M}</div></div>${reply(TEXT)}`,
      'a copy for screen readers': `${reply(TEXT)}<div style="position: absolute; width: 1px; height: 1px; overflow: hidden"><p>Other.</p><p>${M}</p></div>`,
      'paragraphs as divs': reply(
        `<div class="n" style="font-size: 12px">Aria</div><div class="p">${B}</div><div class="p">One.</div><div class="p">Two.</div><div class="p">${M}</div><div class="x">Copy</div>`,
      ),
      'paragraphs as spans': reply(
        `<div>${[B, 'One.', 'Two.', M].map((text) => `<span style="display: block">${text}</span>`).join('')}</div>`,
      ),
      'a wrapper for each paragraph': reply(
        `<div>Aria</div><div>${[B, 'One.', 'Two.', M].map((text, n) => `<div data-n="${n}"><p>${text}</p></div>`).join('')}</div>`,
      ),
      'pieces in wrappers alike': reply(
        `<div>Aria</div>${OPEN}<div class="t"><p>One.</p></div><div class="t"><p>Two.</p><p>${M}</p></div>`,
      ),
      'a last piece that is named as such': reply(
        `${OPEN}<div class="t"><p>One.</p></div><div class="t is-last"><p>Two.</p><p>${M}</p></div>`,
      ),
      'a paragraph with another tag': reply(`${OPEN}<div>One.</div><p>Two.</p><p>${M}</p>`),
      'a last section': reply(`${OPEN}<p>One.</p><section><p>Two.</p><p>${M}</p></section>`),
      'a marker in a span for each letter': reply(
        `${OPEN}<p>One.</p><p>Two.</p><p>${M.replaceAll(/./g, '<span>$&</span>')}</p>`,
      ),
      'a marker after a line break': reply(`${OPEN}<p>One.</p><p>Two.<br>${M}</p>`),
      'a marker as a heading': reply(`${OPEN}<p>One.</p><p>Two.</p><h3>${M}</h3>`),
      'a marker in a fence': reply(
        `${OPEN}<p>One.</p><p>Two.</p><div><div>text <button>Copy</button></div><div style="white-space: pre"><div>${M}</div></div></div>`,
      ),
      'text that is not rendered': reply(
        `<div>Aria</div><div style="white-space: pre-wrap">${B}\n\nOne.\n\nTwo.\n\n${M}</div>`,
      ),
      'text with line breaks alone': reply(`<div>Aria</div><div>${B}<br><br>One.<br><br>Two.<br><br>${M}</div>`),
    }),
  )('with %s', async (_, html) => {
    expect((await read(html))?.replaceAll(/ +\n/g, '\n')).toBe('One.\n\nTwo.');
  });
});

describe('no part of an answer is left out', () => {
  it.each<[string, string, string]>([
    ['a heading that says "Reasoning"', `<h2>Reasoning</h2><p>One.</p><p>${M}</p>`, '## Reasoning\n\nOne.'],
    [
      'a heading whose attribute repeats it',
      `<h2 data-slug="reasoning">Reasoning<a href="#reasoning">#</a></h2><p>One.</p><p>${M}</p>`,
      '## Reasoning\n\nOne.',
    ],
    [
      'a heading whose class says "header"',
      `<div class="md-header" role="heading">Plan</div><p>One.</p><p>${M}</p>`,
      '## Plan\n\nOne.',
    ],
    [
      'a section for each heading',
      `<h1>A</h1><ul><li>x</li></ul><section><h2>B</h2><section><h3>C</h3><p>One.</p><p>${M}</p></section></section>`,
      '# A\n\n- x\n\n## B\n\n### C\n\nOne.',
    ],
    [
      'a warning in a wrapper of another kind',
      `<div class="mb-4"><p>Do not run this on production.</p></div><div class="mb-0"><pre>DELETE</pre><p>${M}</p></div>`,
      'Do not run this on production.\n\n```\nDELETE\n```',
    ],
    ['pale, small text', `<p style="color: grey; font-size: 9px; opacity: 0.5">One.</p><p>${M}</p>`, 'One.'],
    ['a wrapper that is named for reasoning', `<div class="tool thinking"><p>One.</p></div><p>${M}</p>`, 'One.'],
    ...['open', ''].map((state): [string, string, string] => [
      `code in <details ${state}>`,
      `<details ${state}><summary>The script</summary><pre>ls</pre></details><p>${M}</p>`,
      'The script\n\n```\nls\n```',
    ]),
    [
      'a folded section and its title',
      `<div><button aria-expanded="false">Risks</button><div hidden><p>One.</p><pre>ls</pre></div></div><p>${M}</p>`,
      'Risks\n\nOne.\n\n```\nls\n```',
    ],
    [
      'a caption above code',
      `<figure><figcaption>Not on production</figcaption><pre>ls</pre></figure><p>${M}</p>`,
      'Not on production\n\n```\nls\n```',
    ],
    [
      'a warning beside the language',
      `<div><div><span>sql</span><span>Not on production</span><button>Copy</button></div><pre>ls</pre></div><p>${M}</p>`,
      'Not on production\n\n```sql\nls\n```',
    ],
    ['its opening marker, said again', `<p>One.</p>${OPEN}<p>Two.</p><p>${M}</p>`, 'One.\n\nTwo.'],
    ['a callout', `<p>One.</p><aside><p>Careful.</p></aside><p>${M}</p>`, 'One.\n\nCareful.'],
    [
      'code that can be folded',
      `<details open><summary>bash</summary><pre>ls</pre></details><p>${M}</p>`,
      '```bash\nls\n```',
    ],
    [
      'a short line with a link before code',
      `<div><div>See <a href="https://example.com/">this</a></div><pre>ls</pre></div><div>${M}</div>`,
      'See [this](https://example.com/)\n\n```\nls\n```',
    ],
    ['a first word like a label', `<p>Thinking</p><p>ChatGPT</p><p>${M}</p>`, 'Thinking\n\nChatGPT'],
    [
      'a first sentence like a label',
      `<div>Thinking of <b>x</b> helps.</div><div>${M}</div>`,
      'Thinking of **x** helps.',
    ],
    ['a heading like a name', `<h2>GPT limits</h2><p>One.</p><p>${M}</p>`, '## GPT limits\n\nOne.'],
    [
      'text before a marker in a dark fence',
      `<p>One.</p><div style="color: white; white-space: pre">${M}</div>`,
      'One.',
    ],
    ['a grey quote', `<blockquote style="color: grey"><p>One.</p></blockquote><p>${M}</p>`, '> One.'],
    ['a list that the marker ends', `<p>One.</p><ul><li>a</li><li>b\n${M}</li></ul>`, 'One.\n\n- a\n- b'],
    ['another marker', `<p>One.</p><p>END-AAAAAAAA</p><p>Two.</p><p>${M}</p>`, 'One.\n\nEND-AAAAAAAA\n\nTwo.'],
    ['the question, quoted', `<p>One.</p><p>${Q}</p><p>${M}</p>`, `One.\n\n${Q}`],
    [
      'a table in a frame',
      `<div><div>Table <button>Copy</button></div><table><tr><td>1</td><td>b</td></tr></table></div><p>${M}</p>`,
      '| 1 | b |\n| --- | --- |',
    ],
    [
      "a warning in a table's toolbar",
      `<div><div style="display: flex">Old prices <button>Copy</button></div><table><tr><td>1</td><td>b</td></tr></table></div><p>${M}</p>`,
      'Old prices\n\n| 1 | b |\n| --- | --- |',
    ],
    [
      "a table's caption",
      `<table><caption>Old prices</caption><tr><td>1</td></tr></table><p>${M}</p>`,
      'Old prices\n\n| 1 |\n| --- |',
    ],
    [
      'a warning in a second bar, below code',
      `<div><div>sql <button>Copy</button></div><pre>ls</pre><div style="display: flex">Not on production <button>Run</button></div></div><p>${M}</p>`,
      '```sql\nls\n```\n\nNot on production',
    ],
    [
      'a caption above code that has a bar',
      `<figure><figcaption>Not on production</figcaption><div><div>sql <button>Copy</button></div><pre>ls</pre></div></figure><p>${M}</p>`,
      'Not on production\n\n```sql\nls\n```',
    ],
    ['a paragraph with the hook of reasoning', `<p data-markdown-text-tone="warning">One.</p><p>${M}</p>`, 'One.'],
    [
      'code between two pieces',
      `<div class="t"><p>One.</p></div><div class="c"><pre>ls</pre></div><div class="t"><p>Two.</p><p>${M}</p></div>`,
      'One.\n\n```\nls\n```\n\nTwo.',
    ],
    [
      'code before the only piece',
      `<div class="c"><pre>ls</pre></div><div class="t"><p>Two.</p><p>${M}</p></div>`,
      '```\nls\n```\n\nTwo.',
    ],
    [
      'a piece before one that is only the marker',
      `<div class="t"><p>One.</p><p>Two.</p></div><pre>ls</pre><div class="t"><p>${M}</p></div>`,
      'One.\n\nTwo.\n\n```\nls\n```',
    ],
    [
      'blocks that name their kind',
      `<div class="b" data-kind="heading"><h2>One</h2></div><div class="b" data-kind="list"><ul><li>a</li></ul></div><div class="b" data-kind="text"><p>${M}</p></div>`,
      '## One\n\n- a',
    ],
    [
      'roles and styles for tags',
      `<div role="heading" aria-level="2">One</div><div role="list"><div role="listitem">a <span style="font-weight: 700">b</span> <span style="font-family: monospace">c</span></div></div><div>${M}</div>`,
      '## One\n\n- a **b** `c`',
    ],
    [
      'a heading by role, among paragraphs',
      `<div role="heading" aria-level="2">One</div><p>Two.</p><p>${M}</p>`,
      '## One\n\nTwo.',
    ],
    [
      'prose that is all monospace',
      `<div style="font-family: monospace"><div>One.</div><div style="white-space: pre-wrap">a\n b</div><div>${M}</div></div>`,
      'One.\n\n```\na\n b\n```',
    ],
    ['a paragraph that is only inline code', `<div><code>a</code></div><div>Two.</div><div>${M}</div>`, '`a`\n\nTwo.'],
    ['a short line before code', `<div><div>Run:</div><pre>ls</pre></div><div>${M}</div>`, 'Run:\n\n```\nls\n```'],
  ])('such as %s', async (_, html, answer) => {
    expect(await read(reply(OPEN + html))).toBe(answer);
  });
});

describe('an answer is refused if its Markdown would lack', () => {
  it.each(
    Object.entries({
      'a line beside the code in a pre': '<pre><div>Not on production</div><code>ls</code></pre>',
      'the second of two blocks in a known frame': '<div data-code-block="true"><pre>cd a</pre><pre>rm b</pre></div>',
      'a paragraph that can be pressed': '<div role="button"><p>Not on production</p></div>',
      'a tab that is not selected': '<div role="tabpanel" hidden><p>Not on production</p></div>',
      "what the page's own copy leaves out": '<p data-markdown-copy="exclude">Not on production</p>',
      'the words in a drawing': '<svg><text>Not on production</text></svg>',
      'cells of an unknown kind': '<div role="table"><div role="row"><span>Not on production</span></div></div>',
    }),
  )('%s', async (_, html) => {
    expect(await read(reply(`${OPEN}<p>One.</p>${html}<p>${M}</p>`))).toBeNull();
  });
});

describe('there is no answer', () => {
  it.each<[string, string, string | null]>([
    ['without the end marker', `${OPEN}<p>One.</p>`, null],
    ['without the opening marker', `<p>One.</p><p>${M}</p>`, null],
    ['if only the reasoning has the opening marker', `<aside>${OPEN}</aside><p>One.</p><p>${M}</p>`, null],
    ['while only the reasoning has it', `<details open><summary>Steps</summary>${TEXT}</details>`, null],
    ['while it is only mentioned', `${OPEN}<p>I must end with ${M}</p>`, null],
    ['if text follows it', `${TEXT}<p>And more.</p>`, null],
    ['if code follows it', `${TEXT}<div><pre>ls</pre></div>`, null],
    ['in a name and the marker', `<div>ChatGPT</div><div>${OPEN}<p>${M}</p></div>`, ''],
    ['in two to choose from', `<div class="o">${TEXT}</div><div class="o">${TEXT}</div>`, 'two answers'],
    [
      'in two with titles',
      ['A', 'B'].map((name) => `<div class="o"><h4>Option ${name}</h4><div>${TEXT}</div></div>`).join(''),
      'two answers',
    ],
  ])('%s', async (_, html, answer) => {
    expect(await read(reply(html))).toBe(answer);
  });
});

describe('code is exact', () => {
  const LINES = ['1 cd a', '', '\trm  <b> *x*', '4'];
  const escaped = LINES.map((line) => line.replace('<', '&lt;'));
  const code = escaped.join('\n');
  const each = (draw: (line: string, number: number) => string) => escaped.map((line, n) => draw(line, n + 1)).join('');
  const MONO = 'font-family: monospace';
  const BAR = '<div><span>Bash</span><button>Copy</button></div>';

  it.each(
    Object.entries({
      'a bare pre': `<pre data-lang="bash">${code}\n</pre>`,
      'a pre with a floating button': `<pre class="language-bash"><button>Copy</button>${code}</pre>`,
      'a pre with its header inside': `<pre>${BAR}<div>${code}</div></pre>`,
      'a header with no frame around the two': `${BAR}<pre><code>${code}</code></pre>`,
      'a header that is only a name': `<div><div>bash</div><pre>${code}</pre></div>`,
      'a header that counts the lines': `<figure><figcaption><span>bash</span><span>4 lines</span><span>30 B</span><button>Copy</button></figcaption><pre>${code}</pre></figure>`,
      'a header whose Copy is a span': `<div><div><span>bash</span><span>Copy</span></div><pre>${code}</pre></div>`,
      'a name and a button, with no bar': `<div><span>bash</span><button>Copy</button><pre>${code}</pre></div>`,
      'a bar below': `<div><pre>${code}</pre>${BAR}</div>`,
      'a code element with no style': `<div>${BAR}<code>${code}</code></div>`,
      'a div that keeps its white space': `<div>${BAR}<div style="white-space: pre">${code}</div></div>`,
      'a frame that is all monospace': `<div style="${MONO}">${BAR}<div style="white-space: pre-wrap">${code}</div></div>`,
      'a wrapped div, and a pointer for its button': `<div><span style="cursor: pointer">⧉</span><div>bash</div><div style="${MONO}; white-space: pre-wrap">${code}</div></div>`,
      'a div for each line': `<div>${BAR}<div style="${MONO}">${each((line) => `<div style="white-space: pre">${line}</div>`)}</div></div>`,
      'a div for each line, with no style': `<div>${BAR}<div class="code">${each((line) => `<div>${line}</div>`)}</div></div>`,
      'a code element for each line': `<div>${BAR}<div>${each((line) => `<div><code>${line}</code></div>`)}</div></div>`,
      'a pre for each line': `<div>${BAR}<div>${each((line) => `<pre>${line}</pre>`)}</div></div>`,
      'spans as lines, with line breaks between': `<pre lang="bash"><code>${each((line) => `<span style="display: block">${line}</span>\n`)}</code></pre>`,
      'spans with their line breaks inside': `<pre lang="bash"><code>${each((line) => `<span style="display: block">${line}\n</span>`)}</code></pre>`,
      'an ordered list': `<pre lang="bash"><ol>${each((line) => `<li>${line}</li>`)}</ol></pre>`,
      'a number in each row': `<div>${BAR}<div style="${MONO}">${each((line, n) => `<div style="display: flex"><span>${n}</span><span style="white-space: pre">${line}</span></div>`)}</div></div>`,
      'a number in a span': `<pre lang="bash">${each((line, n) => `<span style="margin-right: 1em">${n}</span><span>${line}</span>\n`)}</pre>`,
      'a table with numbers': `<div>${BAR}<table style="${MONO}">${each((line, n) => `<tr><td>${n}</td><td style="white-space: pre">${line}</td></tr>`)}</table></div>`,
      'a column of numbers': `<div>${BAR}<table><tr><td><pre>1\n2\n3\n4</pre></td><td><pre>${code}</pre></td></tr></table></div>`,
      'a grid': `<div>${BAR}<div style="${MONO}; white-space: pre; display: grid; grid-template-columns: 2em 1fr">${each((line, n) => `<span>${n}</span><span>${line}</span>`)}</div></div>`,
      'line breaks and no-break spaces': `<div>${BAR}<div style="${MONO}">${code.replaceAll('\n', '<br>').replaceAll(' ', '&nbsp;')}</div></div>`,
      'a text area': `<div>${BAR}<textarea readonly>${code}</textarea></div>`,
      'a shadow root': `<x-code><template shadowrootmode="open">${BAR}<pre>${code}</pre></template></x-code>`,
    }),
  )('in %s', async (_, html) => {
    const block = `\`\`\`bash\n${LINES.join('\n')}\n\`\`\``;
    expect(await read(reply(`${OPEN}${html}<p>And:</p>${html}${html}<p>${M}</p>`))).toBe(
      [block, 'And:', block, block].join('\n\n'),
    );
  });
});
