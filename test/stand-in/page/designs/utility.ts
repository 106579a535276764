// Nothing but `div`s and `span`s with utility classes: no role, no label, no button. Messages are flat siblings.
import { element, escape, icon, when } from '../html.ts';
import { boot } from '../setup.ts';
import type { ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress, recentChats } from './parts.ts';

const STYLE = `
body { margin: 0; font: 15px/1.5 sans-serif; } svg { width: 20px; height: 20px; }
.fx { display: flex; gap: 8px; } .col { flex-direction: column; } .hs { height: 100vh; } .f1 { flex: 1; min-width: 0; }
.oa { overflow: auto; } .w48 { width: 190px; } .cp { cursor: pointer; } .pw { white-space: pre-wrap; } .wp { white-space: pre; }
.mono { font-family: monospace; } .mut { color: #888; font-size: 13px; } .sn { user-select: none; } .my { margin: 8px 0; }
.bd { border: 1px solid #ccc; min-height: 24px; max-height: 160px; } .lh { min-height: 1.5em; }`;

const ICONS = { voice: 'M8 2h4v10H8z', send: 'M10 2l6 8H4z', stop: 'M5 5h10v10H5z' };

const render = markdownWith({
  paragraph({ tokens }) {
    return `<div class="my">${this.parser.parseInline(tokens)}</div>`;
  },
  code({ text, lang }) {
    const line = (code: string, index: number) =>
      `<div class="fx lh"><span class="mut sn">${index + 1}</span><span class="wp">${escape(code)}</span></div>`;
    return `<div class="my"><div class="fx mut sn"><span>${escape(lang ?? '')}</span><span class="cp">Copy</span></div>
      <div class="mono oa">${linesOf(text).map(line).join('')}</div></div>`;
  },
});

function rows({ question, thinking, preamble, answer, actions, failure }: ShownTurn): string {
  const chips = ['Tell me more', 'Give an example'].map((text) => `<span class="cp">${text}</span>`).join('');
  return [
    `<div class="fx"><div class="f1"></div><div class="pw">${escape(question)}</div></div>`,
    `<div class="fx mut">${icon()}<span>ChatGPT</span></div>`,
    when(thinking, `<div class="mut">${render(thinking ?? '')}</div>`),
    when(preamble, `<div>${render(preamble ?? '')}</div>`),
    when(answer, `<div>${render(answer)}</div>`),
    when(failure, `<div class="fx"><span>${escape(failure?.text ?? '')}</span><span class="cp">Retry</span></div>`),
    when(actions, `<div class="fx"><span class="cp">${icon()}</span><span class="cp">${icon()}</span></div>`),
    when(actions, `<div class="fx">${chips}</div>`),
  ].join('');
}

export const utility: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<div class="fx hs"><div class="w48">${recentChats((title) => `<div class="cp">${title}</div>`)}</div>
      <div class="fx col f1"><div class="f1 oa">${when(!boot.chat, '<div>What is on your mind?</div>')}</div><div></div></div></div>`,
  );
  const list = find('.f1.oa');
  let generating = false;
  let shown = '';
  let field: HTMLElement;

  /** The control beside the editor is a new element each time that its meaning changes. */
  function refresh(): void {
    const meaning = generating ? 'stop' : editor.isFilled ? 'send' : 'voice';
    if (meaning === shown) return;
    shown = meaning;
    const control = element(`<span class="cp">${icon(ICONS[meaning])}</span>`);
    if (meaning !== 'voice') onPress(control, meaning, meaning === 'send' ? editor.send : handlers.onStop);
    field.nextElementSibling!.replaceChildren(control);
  }

  function mountComposer(): void {
    const composer = element(`<div class="fx"><span class="cp">${icon()}</span>
      <div class="f1 bd oa pw" contenteditable="plaintext-only"></div><div></div></div>`);
    list.nextElementSibling!.replaceWith(composer);
    field = composer.querySelector('.bd')!;
    field.addEventListener('input', editor.typed);
    shown = '';
    refresh();
  }

  const access = { read: () => field.innerText, write: (text: string) => (field.textContent = text) };
  const editor = new Draft(access, handlers, refresh);
  mountComposer();
  return {
    editor,
    leaveHome: mountComposer,
    setGenerating(now) {
      generating = now;
      refresh();
    },
    draw: (turns) => (list.innerHTML = turns.map(rows).join('')),
  };
};
