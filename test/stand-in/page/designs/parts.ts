// The plumbing that the designs share. It draws nothing.
import { Marked, type RendererObject } from 'marked';
import { escape } from '../html.ts';
import { report } from '../network.ts';
import { boot } from '../setup.ts';
import type { TextField, ViewHandlers } from '../view.ts';

/** Fills the body, and gives a way to find its parts. */
export function mountPage(style: string, html: string): <T extends HTMLElement>(selector: string) => T {
  document.head.insertAdjacentHTML('beforeend', `<style>${style}</style>`);
  document.body.innerHTML = html;
  return (selector) => document.querySelector(selector)!;
}

export const recentChats = (row: (title: string, id: string) => string): string =>
  boot.recent.map(({ title, id }) => row(escape(title), id)).join('');

export function onPress(control: Element, name: 'send' | 'stop', act: () => void, on = 'click'): void {
  control.addEventListener(on, (event) => {
    event.preventDefault();
    event.stopPropagation();
    report('click', name);
    act();
  });
}

/** Markdown as ordinary HTML, but for what `renderer` draws its own way. */
export function markdownWith(renderer: RendererObject): (markdown: string) => string {
  const marked = new Marked({ renderer: { html: ({ text }) => escape(text), ...renderer } });
  return (markdown) => marked.parse(markdown, { async: false });
}

/** marked adds a line break to code that ends with a blank line. */
export const linesOf = (code: string): string[] => code.replace(/\n$/, '').split('\n');

type Access = { read(): string; write(text: string): void };

export const valueOf = (area: HTMLTextAreaElement): Access => ({
  read: () => area.value,
  write: (text) => (area.value = text),
});

/** The page's copy of the text, which it takes from the editor on `input` alone, as a framework does. */
export class Draft implements TextField {
  text = '';

  constructor(
    private readonly access: Access,
    private readonly handlers: ViewHandlers,
    private readonly onChange: () => void,
  ) {}

  get isFilled(): boolean {
    return /\S/.test(this.text);
  }

  /** The listener for the editor's `input`. */
  readonly typed = (): void => {
    this.text = this.access.read();
    report('input', `${this.text.length}`);
    this.handlers.onDraft(this.text);
    this.onChange();
  };

  setText(text: string): void {
    this.access.write((this.text = text));
    this.onChange();
  }

  prepend(text: string): void {
    this.setText(text + this.text);
  }

  type(text: string): void {
    this.access.write(this.text + text);
    this.typed();
  }

  readonly send = (): void => {
    if (!this.isFilled) return;
    const text = this.text.trim();
    this.setText('');
    this.handlers.onSend(text);
    this.handlers.onDraft('');
  };
}
