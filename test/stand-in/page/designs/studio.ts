// A chat beside a notepad. The editor keeps its own model and draws it, as Lexical does. Send fades in, Stop floats
// over the messages, each block of an answer has a wrapper and a handle, and a live region repeats the last answer.
import { Lexer } from 'marked';
import { escape, icon, when } from '../html.ts';
import { isRunning, type ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress } from './parts.ts';

const STYLE = `
body { margin: 0; display: grid; grid-template-columns: 3fr 2fr; height: 100vh; font: 15px/1.5 sans-serif; }
svg { width: 18px; height: 18px; } ._a { display: grid; grid-template-rows: auto 1fr auto auto; min-height: 0; min-width: 0; }
._t { white-space: nowrap; overflow: hidden; text-overflow: ellipsis; } dl { overflow: auto; } dt { font-weight: bold; }
._q { white-space: pre-wrap; max-height: 90px; overflow: hidden; } ._b { display: flex; } ._b > div { flex: 1; min-width: 0; }
._r { font-style: italic; color: #777; } ._c { font-family: 'Fira Code', monospace; background: #f4f4f4; }
._e { border: 1px solid; white-space: pre-wrap; max-height: 150px; overflow: auto; } ._e p { margin: 0; }
._s { opacity: 0; pointer-events: none; transition: opacity 0.2s; } ._on ._s { opacity: 1; pointer-events: auto; }
._n { border-left: 1px solid; } ._n div { height: 80%; } ._v { position: absolute; width: 1px; height: 1px; overflow: hidden; }`;

const render = markdownWith({
  code({ text, lang }) {
    const lines = linesOf(text).map((line) => escape(line).replaceAll(/\w+(?![^&]*;)/g, '<span>$&</span>'));
    return `<div><div><small>${escape(lang ?? '')}</small><button>Copy</button></div>
      <div class="_c" style="white-space: pre-wrap">${lines.join('<br>')}</div></div>`;
  },
});

function blocks(markdown: string, caret: boolean): string {
  const sources = Lexer.lex(markdown).filter(({ type }) => type !== 'space');
  const block = ({ raw }: { raw: string }) =>
    `<div class="_b"><div>${render(raw)}</div><button title="Quote">${icon()}</button></div>`;
  return sources.map(block).join('') + when(caret, '<span>▍</span>');
}

function terms(turn: ShownTurn): string {
  const { question, thinking, preamble, answer, actions, failure } = turn;
  return `<dt>You</dt><dd><div class="_q">${escape(question)}</div><button>Expand</button></dd><dt>ChatGPT</dt><dd>
    ${when(thinking, `<div class="_r"><button aria-expanded="true">Thoughts</button>${render(thinking ?? '')}</div>`)}
    ${when(preamble, `<div class="_r">${render(preamble ?? '')}</div>`)}
    <div>${blocks(answer, isRunning(turn))}</div>${when(failure, `<div>${escape(failure?.text ?? '')}</div>`)}
    ${when(actions, '<div><button>Copy</button><button>To notes</button></div>')}</dd>`;
}

export const studio: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<div class="_a"><div class="_t"></div><dl></dl><div><button class="_x" hidden>Stop generating</button></div>
      <div class="_k"><div><div class="_e" contenteditable="true" role="textbox"><p><br></p></div></div>
        <div><button>${icon()}</button><button>Tools</button><button class="_s">${icon('M2 10l16-8-8 16z')}</button></div></div></div>
    <div class="_n"><b>Notes</b><div contenteditable="true" role="textbox"></div><button>Export</button></div>
    <div class="_v" aria-live="polite"></div>`,
  );
  const field = find('._e');
  let model = '';
  function write(text: string): void {
    model = text;
    const lines = text.split('\n').map((line) => `<p>${line ? `<span>${escape(line)}</span>` : '<br>'}</p>`);
    field.innerHTML = lines.join('');
    if (document.activeElement === field) getSelection()!.setPosition(field.lastChild, 1);
  }
  const editor = new Draft({ read: () => model, write }, handlers, () =>
    find('._k').classList.toggle('_on', editor.isFilled),
  );
  /** The model takes a selection to be all of the text, and a caret to be at its end. */
  function edit(text: string, replacing: boolean): void {
    write((replacing ? '' : model) + text);
    editor.typed();
  }
  let replacing = false;
  document.addEventListener('selectionchange', () => (replacing = !getSelection()!.isCollapsed));
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    edit(event.clipboardData!.getData('text/plain'), !getSelection()!.isCollapsed);
  });
  // Changes that come with no `beforeinput` are undone, but for plain typing and deleting.
  field.addEventListener('input', (event) => {
    const { inputType, data } = event as InputEvent;
    if (inputType.startsWith('delete')) edit('', true);
    else if (inputType === 'insertText') edit(data ?? '\n', replacing);
    else write(model);
  });
  onPress(find('._s'), 'send', editor.send);
  onPress(find('._x'), 'stop', handlers.onStop);
  return {
    editor,
    setGenerating: (generating) => (find('._x').hidden = !generating),
    draw(turns) {
      const last = turns.at(-1);
      find('._t').textContent = turns[0]?.question.slice(0, 80) ?? '';
      find('dl').innerHTML = turns.map(terms).join('');
      find('._v').textContent = last?.state === 'complete' ? `ChatGPT said: ${last.answer}` : '';
    },
  };
};
