import type { Blocker, Refusal, Reply, StreamFailure, Submission } from '../protocol.ts';

/** A message as the server received it. Times are `performance.now()` of the server's process. */
export type Message = Omit<Submission, 'chatId'> & {
  chatId: string;
  /** The id of the page that sent it. */
  page: number;
  /** The last `END-XXXXXXXX` in the text, or an empty string. */
  marker: string;
  /** Each uploaded file, by the name that it was handed over with. */
  uploads: { name: string; type: string; bytes: Buffer }[];
  time: number;
  /** When Stop was pressed. */
  stoppedAt?: number;
  /** When its stream ended. */
  endedAt?: number;
};

/** A step that holds the stream until the test opens it. */
export class Gate {
  open!: () => void;
  arrive!: () => void;
  readonly opened = new Promise<void>((resolve) => (this.open = resolve));
  /** Resolves when a stream has come this far. */
  readonly reached = new Promise<void>((resolve) => (this.arrive = resolve));
}

export type Step =
  /** Markdown, added to the answer in a few chunks. */
  | string
  | Gate
  /** Changes what the page shows, such as `{ thinking: '…' }`, `{ stop: false }` or `{ state: 'complete' }`. */
  | Partial<Reply>
  | { wait: number }
  /** The model forgets the end marker. */
  | { omitMarker: true }
  /** The model forgets the opening marker, wherever this step stands. */
  | { omitOpening: true }
  /** The page's connection dies, silently or with a failure. The server carries on, so a reload shows the rest. */
  | { disconnect: StreamFailure | 'silently' }
  | { blocker: Blocker }
  /** The server rejects the message, and keeps no turn for it. */
  | { refuse: Refusal };

/** Unless told otherwise, the answer has the markers that its message asks for, and the turn completes. */
export type Script = Step | Step[] | ((message: Message) => Step | Step[] | Promise<Step | Step[]>);

export async function stepsOf(script: Script, message: Message): Promise<Step[]> {
  return [typeof script === 'function' ? await script(message) : script].flat();
}
