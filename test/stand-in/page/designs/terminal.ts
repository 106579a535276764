// A dark, all-monospace page whose messages are rows of one grid, each after a prompt sign. Send
// is an image input that acts on `pointerup`, the editor is read-only during an answer, and nothing says "Stop".
import { Lexer } from 'marked';
import { escape, when } from '../html.ts';
import { isRunning, type ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress, valueOf } from './parts.ts';

const STYLE = `
body { margin: 0; background: #111; color: #ddd; font: 14px/1.5 monospace; }
.k0 { display: grid; grid-template-columns: 6em 1fr; padding-bottom: 120px; } .k1 { color: #6c6; } .k2 { white-space: pre-wrap; }
.k3 { color: #777; } .k4 { border-left: 2px solid #555; white-space: pre-wrap; } .k5 { float: right; cursor: pointer; }
.k6 { position: fixed; bottom: 0; left: 0; right: 0; display: flex; background: #222; } .k6 textarea { flex: 1; }
.k7 { position: fixed; right: 16px; bottom: 70px; } .k8 { position: fixed; top: 0; right: 0; }`;

const render = markdownWith({
  code: ({ text, lang }) =>
    `<div><span class="k5">⧉</span><div class="k3">${escape(lang ?? '')}</div><div class="k4">${escape(linesOf(text).join('\n'))}</div></div>`,
});

function rows(turn: ShownTurn): string {
  const { question, thinking, preamble, answer, actions, failure } = turn;
  const row = (sign: string, html: string, kind = '') =>
    `<div class="k1">${sign}</div><div class="${kind}">${html}</div>`;
  const blocks = Lexer.lex(answer).map(({ raw }) => render(raw));
  return [
    row('you ❯', escape(question), 'k2'),
    when(thinking ?? preamble, row('…', render(`${thinking ?? ''}\n\n${preamble ?? ''}`), 'k3')),
    row('gpt ❯', blocks.join('') + when(isRunning(turn), '<span>█</span>')),
    when(failure, row('!', escape(failure?.text ?? ''))),
    when(actions, row('', '[y]ank [r]etry · 212 tokens', 'k3')),
  ].join('');
}

export const terminal: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<div class="k8"><textarea rows="1" placeholder="/ filter"></textarea></div><div class="k0"></div>
    <div class="k6"><span>❯</span><textarea rows="3"></textarea><span class="k3"></span></div>
    <input class="k7" type="image" alt="⏎" hidden>`,
  );
  const [area, send] = [find<HTMLTextAreaElement>('.k6 textarea'), find('.k7')];
  const editor = new Draft(valueOf(area), handlers, () => {
    send.hidden = !editor.isFilled;
    find('.k6 .k3').textContent = when(editor.isFilled, 'INSERT');
  });
  area.addEventListener('input', editor.typed);
  onPress(send, 'send', editor.send, 'pointerup');
  return {
    editor,
    setGenerating: (generating) => (area.readOnly = generating),
    draw: (turns) => (find('.k0').innerHTML = turns.map(rows).join('')),
  };
};
