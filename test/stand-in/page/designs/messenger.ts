// One flat list of bubbles, each with its sender and time inside it. Paragraphs are divs, and each word is a span.
// A copy of the text sizes the textarea, one button is both Send and Stop, and a code block's header is inside its `pre`.
import { escape, icon, when } from '../html.ts';
import { isRunning, type ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress, recentChats, valueOf } from './parts.ts';

const STYLE = `
body { display: grid; grid-template: 1fr auto / 1fr 180px; height: 100vh; margin: 0; font: 15px/1.4 sans-serif; }
svg { width: 16px; } .log { overflow: auto; margin: 0; list-style: none; } .chats { grid-area: 1 / 2 / 3; } .chats a { display: block; }
.bubble { margin: 8px; padding: 8px; background: #f2f2f2; } .out { white-space: pre-wrap; } .who { font-weight: 600; }
.meta { font-size: 11px; color: #888; text-align: right; } .muted { color: #777; font-size: 13px; } .para { margin: 8px 0; }
.bar { display: flex; justify-content: space-between; font: 12px sans-serif; } .ln { display: block; min-height: 1lh; } .kw { color: #a0a; }
.dock { display: flex; align-items: end; } .grow { flex: 1; display: grid; max-height: 150px; overflow: auto; }
.grow > * { grid-area: 1 / 1; font: inherit; white-space: pre-wrap; } .grow > div { visibility: hidden; }
[aria-disabled=true] { opacity: 0.4; }`;

const render = markdownWith({
  paragraph({ tokens }) {
    return `<div class="para">${this.parser.parseInline(tokens)}</div>`;
  },
  text: (token) =>
    'tokens' in token && token.tokens ? false : escape(token.text).replaceAll(/\S+/g, '<span>$&</span>'),
  code({ text, lang = '' }) {
    const coloured = (line: string) => escape(line).replaceAll(/\b(def|if|return)\b/g, '<span class="kw">$&</span>');
    const lines = linesOf(text).map((line) => `<span class="ln">${coloured(line)}</span>`);
    return `<pre><div class="bar"><span>${escape(lang)}</span><span role="button">${icon()}Copy code</span></div><div><code>${lines.join('')}</code></div></pre>`;
  },
});

function bubbles(turn: ShownTurn): string {
  const { question, thinking, answer, failure } = turn;
  const bubble = (who: string, body: string, meta: string) =>
    `<li><div class="bubble"><div class="who">${who}</div>${body}<div class="meta">${meta}</div></div></li>`;
  const reasoning = `<div class="muted"><div>Reasoned for a moment</div>${render(thinking ?? '')}</div>`;
  const reply = `${when(thinking, reasoning)}<div>${render(answer)}</div>${when(failure, `<div>${escape(failure?.text ?? '')}</div>`)}`;
  const meta = isRunning(turn)
    ? 'typing…'
    : '14:02 <span role="button">Reply</span> <span role="button">Forward</span>';
  return bubble('You', `<div class="out">${escape(question)}</div>`, '14:01 · Read') + bubble('Bot', reply, meta);
}

export const messenger: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<ol class="log"></ol><div class="dock"><span role="button">${icon()}</span><span role="button">GIF</span>
      <div class="grow"><textarea rows="1"></textarea><div></div></div><span role="button" class="act"></span></div>
    <div class="chats">${recentChats((title, id) => `<a href="/c/${id}">${title}</a>`)}
      <details><summary>Feedback</summary><textarea></textarea><button>Send</button></details></div>`,
  );
  const [area, act] = [find<HTMLTextAreaElement>('.grow textarea'), find('.act')];
  let isGenerating = false;
  const refresh = (): void => {
    find('.grow div').textContent = `${editor.text} `;
    act.ariaDisabled = `${!isGenerating && !editor.isFilled}`;
    act.innerHTML = icon(isGenerating ? 'M4 4h12v12H4z' : 'M10 2l7 16H3z');
  };
  const editor = new Draft(valueOf(area), handlers, refresh);
  area.addEventListener('input', editor.typed);
  const [send, stop] = [new EventTarget(), new EventTarget()] as [Element, Element];
  onPress(send, 'send', editor.send);
  onPress(stop, 'stop', handlers.onStop);
  act.addEventListener('click', (event) => {
    event.stopPropagation();
    (isGenerating ? stop : send).dispatchEvent(new Event('click'));
  });
  refresh();
  return {
    editor,
    setGenerating(generating) {
      isGenerating = generating;
      refresh();
    },
    draw: (turns) => (find('.log').innerHTML = '<li class="meta">Today</li>' + turns.map(bubbles).join('')),
  };
};
