// Semantic HTML with no form: a textarea, controls that are `div`s with a role, and one list item for each message.
import { escape, when } from '../html.ts';
import type { ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress, recentChats, valueOf } from './parts.ts';

const STYLE = `
body { margin: 0; display: grid; grid-template-columns: 220px 1fr; height: 100vh; font: 15px/1.5 sans-serif; }
aside a { display: block; } .pane { display: flex; flex-direction: column; min-height: 0; min-width: 0; }
.log { flex: 1; overflow: auto; list-style: none; } .said { white-space: pre-wrap; background: #eee; }
.dock textarea { width: 90%; height: 60px; } .tools { display: flex; gap: 12px; }
[role=button] { cursor: pointer; padding: 4px 8px; } [aria-disabled=true] { opacity: 0.4; }`;

const render = markdownWith({
  code: ({
    text,
    lang,
  }) => `<figure><figcaption><span>${escape(lang || 'text')}</span> <button>Copy code</button></figcaption>
    <pre><code ${when(lang, `class="lang-${escape(lang ?? '')}"`)}>${escape(linesOf(text).join('\n'))}</code></pre></figure>`,
});

function entries({ question, thinking, preamble, answer, actions, failure }: ShownTurn): string {
  return `<li><header><b>You</b> <time>10:41</time></header><div class="said">${escape(question)}</div>
      <menu><button>Edit</button></menu></li>
    <li><header><b>Assistant</b> <time>10:42</time></header>
      ${when(thinking, `<details open><summary>Reasoned for a moment</summary>${render(thinking ?? '')}</details>`)}
      ${when(preamble, `<div class="aside">${render(preamble ?? '')}</div>`)}
      <div class="body">${render(answer)}</div>
      ${when(failure, `<p class="oops">${escape(failure?.text ?? '')} <button>Try again</button></p>`)}
      ${when(actions, '<menu><button>Copy</button><button>Helpful</button><button>Redo</button><small>1 of 1</small></menu>')}
    </li>`;
}

export const ledger: Design = (handlers) => {
  const find = mountPage(
    STYLE,
    `<aside><input type="search" placeholder="Find a chat"><button>Find</button>
      ${recentChats((title, id) => `<a href="/c/${id}">${title}</a>`)}</aside>
    <div class="pane"><ol class="log"></ol>
      <div class="dock"><textarea placeholder="Write here"></textarea>
        <div class="tools"><div role="button" tabindex="0">Attach</div><select><option>Auto</option><option>Deep</option></select>
          <span class="count"></span>
          <div role="button" tabindex="0" class="halt" hidden>Halt</div><div role="button" tabindex="0" class="go">Go</div></div>
        <small>Answers can be wrong.</small></div></div>`,
  );
  const area = find<HTMLTextAreaElement>('textarea');
  let generating = false;
  const refresh = (): void => {
    find('.go').ariaDisabled = `${generating || !editor.isFilled}`;
    find('.halt').hidden = !generating;
    find('.count').textContent = editor.text ? `${editor.text.length} characters` : '';
  };
  const editor = new Draft(valueOf(area), handlers, refresh);
  area.addEventListener('input', editor.typed);
  onPress(find('.go'), 'send', () => generating || editor.send());
  onPress(find('.halt'), 'stop', handlers.onStop);
  refresh();
  return {
    editor,
    setGenerating(now) {
      generating = now;
      refresh();
    },
    draw: (turns) => (find('.log').innerHTML = turns.map(entries).join('')),
  };
};
