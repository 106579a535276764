import { composerMarkup, pasteChip, SUGGESTIONS, type Placement } from './composer-markup.ts';
import { Editor } from './editor.ts';
import { button, element } from './html.ts';
import { mutate } from './mutate.ts';
import { report } from './network.ts';
import { mountPicker } from './picker.ts';
import { morph, type Slot } from './send-slot.ts';
import { serialize } from './serialize.ts';
import { isClassic, options } from './setup.ts';
import { after, inFrame } from './timing.ts';
import { Uploads } from './uploads.ts';
import type { ViewHandlers } from './view.ts';

export class Composer {
  readonly form: HTMLElement;
  readonly editor: Editor;
  private readonly button: HTMLElement;
  private readonly suggestions = element(SUGGESTIONS);
  private readonly rival = element(button(options.rivalButton ?? ''));
  private readonly uploads: Uploads;
  private attachments: string[] = [];
  private slot: Slot = 'voice';
  /** The slot as the text alone would have it. */
  private readiness: Slot = 'voice';
  private filled = false;
  private generating = false;
  private isStarting = false;
  private clicksToIgnore = options.ignoredClicks;
  private willReplaceEditor = options.replacesEditor;

  constructor(
    placement: Placement,
    private readonly handlers: ViewHandlers,
  ) {
    this.form = mutate(element(composerMarkup(placement, this.slot)), true);
    this.button = this.form.querySelector('.slot > *')!;
    this.editor = new Editor(this.form.querySelector('.editor')!, {
      onChange: (byPage) => this.changed(byPage),
      onEnter: () => (this.suggestions.isConnected ? this.editor.type('Canvas ') : this.send()),
      onLongPaste: (text) => this.attach(text),
    });
    mountPicker(this.form.querySelector('.picker')!, () => this.editor.lock());
    this.uploads = new Uploads(this.form, () => this.refresh());
    this.refresh();
    this.form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.send();
    });
    this.button.addEventListener('click', (event) => {
      event.preventDefault();
      this.press();
    });
  }

  setGenerating(generating: boolean): void {
    if (generating && !this.generating && options.stopDelayMs > 0) {
      this.isStarting = true;
      after(options.stopDelayMs, () => {
        this.isStarting = false;
        this.showSlot();
      });
    }
    this.generating = generating;
    this.showSlot();
  }

  private changed(byPage: boolean): void {
    const { text } = this.editor;
    if (!byPage) {
      report('input', `${text.length}`);
      this.handlers.onDraft(text);
      if (this.willReplaceEditor) this.replaceEditor();
    }
    if (!isClassic && /^\/\w*$|(^|\s)@\w*$/.test(text.slice(-100))) this.form.append(this.suggestions);
    else this.suggestions.remove();
    this.refresh();
  }

  private refresh(): void {
    this.setFilled(/\S/.test(this.editor.text) || this.attachments.length + this.uploads.count > 0);
    this.showSlot();
  }

  /** In the next task, so between an insertion and the click that follows it. */
  private replaceEditor(): void {
    this.willReplaceEditor = false;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      this.editor.remount();
      if (isClassic) return;
      this.form.removeAttribute('data-chatgpt-composer');
      after(100, () => this.form.setAttribute('data-chatgpt-composer', ''));
    };
    port2.postMessage(null);
  }

  private attach(text: string): void {
    this.attachments.push(text);
    this.form.querySelector('.chips')!.append(element(pasteChip()));
    this.setFilled(true);
  }

  private setFilled(filled: boolean): void {
    if (filled === this.filled) return;
    this.filled = filled;
    if (filled && options.rivalButton) this.button.parentElement!.before(this.rival);
    else this.rival.remove();
    const become = (readiness: Slot) => {
      this.readiness = this.filled ? readiness : 'voice';
      this.showSlot();
    };
    if (!filled) return become('voice');
    after(options.sendDelayMs, () => {
      become('disabled');
      after(options.sendDisabledMs, () => inFrame('send', () => become('send')));
    });
  }

  /** Text typed during an answer turns Stop back into Send. */
  private showSlot(): void {
    const isTooLong = this.readiness === 'send' && this.editor.text.length > options.maxSendLength;
    const busy = this.isStarting ? 'disabled' : 'stop';
    const slot = this.generating && this.readiness === 'voice' ? busy : isTooLong ? 'disabled' : this.readiness;
    if (slot === this.slot) return;
    this.slot = slot;
    morph(this.button, slot);
    if (slot === 'send') report('send-ready');
  }

  private press(): void {
    report('click', this.slot);
    if (this.slot === 'stop') this.handlers.onStop();
    else if (this.slot === 'send' && this.clicksToIgnore-- <= 0) this.send();
  }

  private send(): void {
    if (this.slot !== 'send') return;
    const { attachments } = this;
    const text = serialize(this.editor.view.state.doc);
    const files = this.uploads.take();
    this.attachments = [];
    this.form.querySelector('.chips')!.replaceChildren();
    this.editor.setText('');
    this.handlers.onSend(text, { attachments, files });
    this.handlers.onDraft('');
  }
}
