import type { Submission } from '../protocol.ts';
import type { ShownTurn } from './turn-parts.ts';

/** What a person can do with the composer. */
export type ViewHandlers = {
  onSend: (text: string, attached?: Pick<Submission, 'attachments' | 'files'>) => void;
  onStop: () => void;
  onDraft: (text: string) => void;
};

export type TextField = {
  readonly text: string;
  /** Replaces the text, as the page itself does. */
  setText(text: string): void;
  /** Puts `text` in front of what is there, as the page itself does. */
  prepend(text: string): void;
  /** Adds `text` at the end, as a person does. */
  type(text: string): void;
};

/** One way to draw a chat. */
export type View = {
  readonly editor: TextField;
  /** Called when a new chat's first message is sent. */
  leaveHome?(): void;
  setGenerating(generating: boolean): void;
  draw(turns: ShownTurn[]): void;
};

export type Design = (handlers: ViewHandlers) => View;
