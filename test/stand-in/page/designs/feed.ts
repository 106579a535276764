// The composer is on top, and the newest exchange comes first. An answer has no wrapper of its own, and there is no
// Stop: the editor is locked instead. Only a class tells whether Send works. Chats live under /chat/.
import { escape, when } from '../html.ts';
import { after } from '../timing.ts';
import type { ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress } from './parts.ts';

const STYLE = `
body { max-width: 760px; margin: auto; font: 16px/1.5 serif; }
.ask { display: flex; gap: 8px; } .well { flex: 1; border: 1px solid; max-height: 140px; overflow: auto; white-space: pre-wrap; }
.well p { margin: 0; } .pill { cursor: pointer; padding: 4px 12px; background: #cde; } .off { opacity: 0.3; pointer-events: none; }
.query { white-space: pre-wrap; font-size: 20px; } .listing { font-family: monospace; } .listing td { white-space: pre; }
.listing td:first-child::before { content: attr(data-n); color: #999; }`;

/** Send wakes only after a pause in the typing. */
const DEBOUNCE_MS = 150;

const render = markdownWith({
  code({ text, lang }) {
    const row = (code: string, index: number) => `<tr><td data-n="${index + 1}"></td><td>${escape(code)}</td></tr>`;
    return `<table class="listing" data-lang="${escape(lang ?? '')}">${linesOf(text).map(row).join('')}</table>`;
  },
});

function article({ question, thinking, preamble, answer, actions, failure }: ShownTurn): string {
  return `<article><div class="query">${escape(question)}</div>
    <header><a href="#answer">Answer</a> · <a href="#sources">Sources</a></header>
    ${when(thinking ?? preamble, `<aside>${render(`${thinking ?? ''}\n\n${preamble ?? ''}`)}</aside>`)}
    ${render(answer)}
    ${when(failure, `<div role="alert">${escape(failure?.text ?? '')}</div>`)}
    ${when(actions, '<footer><a href="#share">Share</a> <a href="#rewrite">Rewrite</a> <span>Written in 4 s</span></footer>')}</article>`;
}

export const feed: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<h1>ChatGPT</h1><div class="ask"><div class="well" contenteditable="true"><p><br></p></div>
      <a class="pill">Focus</a><a class="pill off">Ask</a></div><section></section>`,
  );
  const [well, send] = [find('.well'), find('.off')];
  const lineOf = (node: Node) => (node instanceof HTMLElement ? node.innerText.replace(/\n$/, '') : node.textContent);
  const paragraph = (line: string) => `<p>${escape(line) || '<br>'}</p>`;
  const access = {
    read: () => [...well.childNodes].map(lineOf).join('\n'),
    write: (text: string) => (well.innerHTML = text.split('\n').map(paragraph).join('')),
  };
  const refresh = (): void => void send.classList.toggle('off', !editor.isFilled);
  const editor = new Draft(access, handlers, () => after(editor.isFilled ? DEBOUNCE_MS : 0, refresh));
  well.addEventListener('input', editor.typed);
  onPress(send, 'send', () => send.matches('.off') || editor.send());
  return {
    editor,
    setGenerating: (generating) => (well.contentEditable = `${!generating}`),
    draw: (turns) => (find('section').innerHTML = turns.map(article).reverse().join('')),
  };
};
