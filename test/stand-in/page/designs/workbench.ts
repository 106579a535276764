// Every control is a div with a role. Send takes the microphone's place, and a counter comes with it. The reasoning
// shares the answer's class, a table has a footer, and a live region repeats the last answer for screen readers.
import { Marked } from 'marked';
import { escape, icon, when } from '../html.ts';
import { isRunning, type ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress, recentChats } from './parts.ts';

const STYLE = `
body { display: flex; height: 100vh; margin: 0; font: 15px/1.5 sans-serif; } svg { width: 18px; }
.k1 { width: 200px; } .k1 a { display: block; } .k2 { flex: 1; display: flex; flex-direction: column; min-width: 0; }
.k3 { flex: 1; overflow: auto; } .row { display: flex; gap: 8px; align-items: center; } [role=button] { cursor: pointer; }
.mine { margin-left: 30%; background: #eef; max-height: 120px; overflow: hidden; } .mine p { margin: 0; white-space: pre-wrap; }
.fold { border-left: 2px solid #ccc; padding-left: 12px; } .snip { background: #f4f4f4; } .snip pre { margin: 0; }
.cols { display: flex; font-family: monospace; } .nums { color: #999; user-select: none; text-align: right; }
.field { min-height: 24px; max-height: 160px; overflow: auto; white-space: pre-wrap; } .field p { margin: 0; }
.field:has(p:only-child > br:only-child)::before { content: attr(data-hint); position: absolute; color: #999; }
.offscreen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }`;

const control = (content: string, more = ''): string => `<div role="button" tabindex="0" ${more}>${content}</div>`;
const paragraphs = (text: string): string =>
  text
    .split('\n')
    .map((line) => `<p>${escape(line) || '<br>'}</p>`)
    .join('');

const render = markdownWith({
  code({ text, lang = '' }) {
    const lines = linesOf(text);
    const numbers = lines.map((_, index) => `<div>${index + 1}</div>`).join('');
    const name = lang.replace(/^./, (first) => first.toUpperCase());
    return `<div class="snip"><div class="row"><span>${escape(name)}</span>${control('Copy')}${control('Download')}</div>
      <div class="cols"><div class="nums">${numbers}</div><pre><code>${escape(lines.join('\n'))}</code></pre></div></div>`;
  },
  table: ({ raw }) =>
    `<div><div>${new Marked().parse(raw, { async: false })}</div><div class="row">${control(`${icon()}Export to a sheet`)}</div></div>`,
});

function exchange({ question, thinking, answer, actions, failure }: ShownTurn): string {
  const reasoning = `<div>${control('Hide steps', 'aria-expanded="true"')}<div class="fold"><div class="rich">${render(thinking ?? '')}</div></div></div>`;
  const tools = `<div class="row">${control(icon())}${control(icon())}<span>1 / 1</span></div>
    <div><div>Ask next</div>${control('Can you give an example?')}${control('Make it shorter')}</div>`;
  return `<div><div class="mine">${paragraphs(question)}</div>${control('Expand')}</div>
    <div><div class="row">${icon()}<b>Assistant</b></div>
      <div>${when(thinking, reasoning)}<div><div class="rich">${render(answer)}</div></div></div>
      ${when(failure, `<div>${escape(failure?.text ?? '')}</div>`)}${when(actions, tools)}</div>`;
}

export const workbench: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<div class="k1">${control('New')}<input placeholder="Find a chat">
      ${recentChats((title, id) => `<a href="/c/${id}">${title}</a>`)}</div>
    <div class="k2"><div class="row">${control('Auto')}${control('Share')}</div><div class="k3"></div>
      <div><div><div class="field" contenteditable="true" data-hint="What is on your mind?"><p><br></p></div>
        <div contenteditable="true" tabindex="-1" style="position: absolute; left: -100000px; height: 1px"></div></div>
        <div class="row">${control(icon())}${control('Tools')}<span class="count"></span><div class="end"></div></div></div>
      <small>Answers can be wrong.</small></div><div class="offscreen" aria-live="polite"></div>`,
  );
  const [field, end] = [find('.field'), find('.end')];
  let isGenerating = false;
  let shown = '';
  const refresh = (): void => {
    const state = isGenerating ? 'stop' : editor.isFilled ? 'send' : 'microphone';
    find('.count').textContent = when(editor.isFilled, `${editor.text.length} characters`);
    if (shown === state) return;
    shown = state;
    end.innerHTML = control(icon({ stop: 'M5 5h9v9H5z', send: 'M2 2l16 8-16 8z', microphone: 'M8 2h4v12H8z' }[state]));
    if (state !== 'microphone')
      onPress(end.firstElementChild!, state, state === 'send' ? editor.send : handlers.onStop);
  };
  const lineOf = (node: Node) => (node instanceof HTMLElement ? node.innerText.replace(/\n$/, '') : node.textContent);
  const access = {
    read: () => [...field.childNodes].map(lineOf).join('\n'),
    write: (text: string) => (field.innerHTML = paragraphs(text)),
  };
  const editor = new Draft(access, handlers, refresh);
  field.addEventListener('input', editor.typed);
  refresh();
  return {
    editor,
    setGenerating(generating) {
      isGenerating = generating;
      refresh();
    },
    draw(turns) {
      find('.k3').innerHTML = turns.map(exchange).join('');
      const last = turns.at(-1);
      find('.offscreen').textContent = last && !isRunning(last) ? `Assistant replied: ${last.answer}` : '';
    },
  };
};
