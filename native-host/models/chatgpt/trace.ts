// What the page reported and what was decided, for `job ID --trace`. It holds codes, counts and times, and never a
// text, a label or an address, so it can go into a bug report.
import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { placeOf } from '../../../shared/chat-url.ts';
import type { PageView } from '../../../shared/page-messages.ts';
import { parseJson } from '../../../shared/text.ts';
import type { TabEvent } from '../../browser/tab.ts';
import { readText } from '../../system/files.ts';

export type TraceEntry = {
  /** Milliseconds since 1970. */
  at: number;
  /** Tells apart the chats of one job, and its workers. */
  chat: string;
  kind: 'stage' | 'tab' | 'page' | 'order' | 'decision' | 'failure';
  detail: string;
};

type Facts = Record<string, string | number | boolean | undefined>;

/** A page that flickers for an hour must not fill the disk. */
const MAX_ENTRIES = 5000;

const tracePath = (folder: string): string => join(folder, 'trace.jsonl');

export class Trace {
  readonly #chat = randomBytes(2).toString('hex');
  readonly #folder?: string;
  #entries = 0;
  #decision?: string;

  /** With no folder, nothing is written. */
  constructor(folder?: string) {
    this.#folder = folder;
  }

  add(kind: TraceEntry['kind'], detail: string): void {
    if (!this.#folder || (++this.#entries > MAX_ENTRIES && kind !== 'failure')) return;
    const entry: TraceEntry = { at: Date.now(), chat: this.#chat, kind, detail };
    try {
      appendFileSync(tracePath(this.#folder), `${JSON.stringify(entry)}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not cost an answer.
    }
  }

  decide(decision: string): void {
    if (decision !== this.#decision) this.add('decision', (this.#decision = decision));
  }

  /** A listener for one tab. Of each view, it records what has changed. */
  tabListener(): (event: TabEvent) => void {
    let last: Facts = {};
    return (event) => {
      if (event.type === 'tab') this.add('tab', event.change);
      else if (event.type === 'view') {
        const facts = factsOf(event.view);
        const changed = Object.entries(facts).filter(([name, value]) => (value || '') !== (last[name] || ''));
        last = facts;
        if (changed.length > 0)
          this.add('page', changed.map(([name, value]) => `${name}=${value ?? 'none'}`).join(' '));
      } else if (event.name !== 'look' || !event.outcome)
        this.add('order', `${event.name}: ${resultOf(event)}, ${event.ms} ms`);
    };
  }
}

function resultOf({ name, outcome }: TabEvent & { type: 'order' }): string {
  if (!outcome) return 'no reply';
  if (outcome.type === 'fault') return outcome.blocker.code;
  if (name === 'commit' || name === 'discover') return String(outcome.value);
  return outcome.value === false ? 'refused' : 'done';
}

function factsOf({ url, composer, turn, ...view }: PageView): Facts {
  const { chat, provisional } = placeOf(url);
  return {
    address: chat ? 'chat' : provisional ? 'provisional' : 'new',
    tab: view.visible ? 'visible' : 'hidden',
    loaded: view.loaded,
    generation: view.generation,
    inferred: view.inferred.join() || undefined,
    hasEditors: view.hasEditors,
    editor: composer && (composer.editable ? 'editable' : 'locked'),
    characters: composer?.print.length,
    formatted: composer?.formatted,
    attachments: composer?.attachments.join() || undefined,
    button: composer?.button,
    mayBeBusy: composer?.mayBeBusy,
    effort: view.effort,
    history: view.history,
    blocker: view.blocker?.code,
    dialog: view.dialog,
    alert: view.alert,
    turn: turn !== undefined,
    working: turn?.working,
    unfinished: turn?.unfinished,
    awaitsPerson: turn?.awaitsPerson,
    stopped: turn?.stopped,
    turnBlocker: turn?.blocker?.code,
    oddCard: turn?.oddCard,
    answerCharacters: turn?.answer?.markdown.length,
    unsettled: turn?.answer?.unsettled,
  };
}

/** Oldest first. A line that a crash cut short is left out. */
export function readTrace(folder: string): TraceEntry[] {
  const lines = readText(tracePath(folder))?.split('\n') ?? [];
  return lines.flatMap((line) => (parseJson(line) as TraceEntry | undefined) ?? []);
}

export function formatTrace(entries: TraceEntry[]): string {
  const [first] = entries;
  if (!first) return 'This job has no trace. Only a job that opens a ChatGPT tab has one.';
  const chats = [...new Set(entries.map(({ chat }) => chat))];
  const lines = entries.map(({ at, chat, kind, detail }) => {
    const which = chats.length > 1 ? `chat ${chats.indexOf(chat) + 1}  ` : '';
    return `${((at - first.at) / 1000).toFixed(3).padStart(9)}  ${which}${kind.padEnd(8)}  ${detail}`;
  });
  return [`Seconds since ${new Date(first.at).toISOString()}:`, ...lines].join('\n');
}
