// Web components. The editor, the controls, the messages and the code are all inside open shadow roots.
import { escape, icon, when } from '../html.ts';
import type { ShownTurn } from '../turn-parts.ts';
import type { Design } from '../view.ts';
import { Draft, linesOf, markdownWith, mountPage, onPress, recentChats, valueOf } from './parts.ts';

const STYLE = `
body { margin: 0; display: flex; height: 100vh; font: 15px/1.5 sans-serif; }
oa-rail { width: 200px; display: grid; align-content: start; } oa-stage { flex: 1; min-width: 0; display: flex; flex-direction: column; }
oa-log { flex: 1; overflow: auto; }`;

function define(name: string, shadow: (host: HTMLElement) => string): void {
  class Component extends HTMLElement {
    connectedCallback(): void {
      if (this.shadowRoot) return;
      const style = '<style>:host { display: block } svg { width: 20px; height: 20px } .row { display: flex }</style>';
      this.attachShadow({ mode: 'open' }).innerHTML = style + shadow(this);
    }
  }
  customElements.define(name, Component);
}

const render = markdownWith({
  code: ({ text, lang }) =>
    `<oa-snippet syntax="${escape(lang ?? '')}">${escape(linesOf(text).join('\n'))}</oa-snippet>`,
});

function defineAll(): void {
  define('oa-tap', (host) => `<button title="${host.getAttribute('hint')}">${icon()}</button>`);
  define('oa-text', (host) => render(host.getAttribute('source') ?? ''));
  define(
    'oa-snippet',
    (
      host,
    ) => `<div class="row"><i>${escape(host.getAttribute('syntax') ?? '')}</i><oa-tap hint="Duplicate"></oa-tap></div>
      <pre><slot></slot></pre>`,
  );
  define(
    'oa-bubble',
    (host) => `<div class="row">${icon()}<strong>${host.getAttribute('who')}</strong></div>
      <slot name="before"></slot><slot></slot><slot name="after"></slot>`,
  );
  define(
    'oa-prompt',
    () => `<div class="row"><oa-tap hint="More"></oa-tap><textarea rows="3" style="flex: 1"></textarea>
      <oa-tap hint="Speak"></oa-tap><oa-tap hint="Deliver"></oa-tap><oa-tap hint="Interrupt"></oa-tap></div>`,
  );
}

function bubbles({ question, thinking, preamble, answer, actions, failure }: ShownTurn): string {
  const text = (source = '', slot = '') =>
    when(source, `<oa-text slot="${slot}" source="${escape(source)}"></oa-text>`);
  return `<oa-bubble who="Me"><span style="white-space: pre-wrap">${escape(question)}</span></oa-bubble>
    <oa-bubble who="GPT">${text(answer)}${text(thinking, 'before')}${text(preamble, 'before')}${text(failure?.text, 'after')}
      ${when(actions, '<div slot="after"><oa-tap hint="Duplicate"></oa-tap><oa-tap hint="Again"></oa-tap></div>')}</oa-bubble>`;
}

export const components: Design = (handlers) => {
  defineAll();
  const find = mountPage(
    STYLE,
    `<oa-rail>${recentChats((title, id) => `<a href="/c/${id}">${title}</a>`)}</oa-rail>
    <oa-stage><oa-log></oa-log><oa-prompt></oa-prompt></oa-stage>`,
  );
  const prompt = find('oa-prompt').shadowRoot!;
  const area = prompt.querySelector('textarea')!;
  const tap = (hint: string) => prompt.querySelector<HTMLElement>(`[hint=${hint}]`)!;
  const send = tap('Deliver').shadowRoot!.querySelector('button')!;
  let generating = false;
  const refresh = (): void => {
    send.disabled = !editor.isFilled;
    tap('Deliver').style.display = generating ? 'none' : '';
    tap('Interrupt').style.display = generating ? '' : 'none';
  };
  const editor = new Draft(valueOf(area), handlers, refresh);
  area.addEventListener('input', editor.typed);
  onPress(send, 'send', editor.send);
  onPress(tap('Interrupt'), 'stop', handlers.onStop);
  refresh();
  return {
    editor,
    setGenerating(now) {
      generating = now;
      refresh();
    },
    draw: (turns) => (find('oa-log').innerHTML = turns.map(bubbles).join('')),
  };
};
