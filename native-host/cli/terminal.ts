import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { isatty } from 'node:tty';
import { Failure } from '../../shared/errors/index.ts';
import { LONG_JOB_MS } from '../../shared/stages.ts';
import { resolveWorkspace } from '../guard/workspace.ts';
import { MAX_PROMPT } from '../operations/arguments.ts';
import type { Caller } from '../operations/operation.ts';
import { wantsNotifications } from '../system/notifications.ts';
import { printable } from '../../shared/printable.ts';

const CLEAR_LINE = '\r\u001B[K';
const BELL = '\u0007';

export type Terminal = Caller & { clearProgress(): void };

export function openTerminal(wantsJson: boolean): Terminal {
  const isPerson = isatty(0) && isatty(2);
  const progress = progressLine();
  let interrupt: AbortController | undefined;
  return {
    face: 'cli',
    isPerson,
    wantsJson,
    // Ctrl-C ends a command as usual, unless the command waits on this signal: then it ends only the wait.
    get signal() {
      if (!interrupt) process.once('SIGINT', () => interrupt?.abort());
      return (interrupt ??= new AbortController()).signal;
    },
    workspace: async (requested) => resolveWorkspace({ requested, offered: [process.cwd()], confined: false }),
    progress: progress.show,
    clearProgress: progress.clear,
    async confirm(question) {
      progress.clear();
      return isPerson && /^y(es)?$/i.test((await prompt(`${question} [y/N] `, true)).trim());
    },
    readInput: async ({ secret, limit = MAX_PROMPT } = {}) =>
      secret && isPerson ? prompt('Paste it, then press Enter: ', false) : readStandardInput(limit),
  };
}

async function readStandardInput(limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    // No character takes more than four.
    if ((bytes += chunk.length) > 4 * limit) break;
  }
  const text = (await import('../system/output.ts')).decodeOutput(Buffer.concat(chunks));
  if (bytes <= 4 * limit && text.length <= limit) return text;
  throw new Failure('usage', `Standard input is longer than the limit of ${limit} characters.`, 'Send less of it.');
}

async function prompt(question: string, echo: boolean): Promise<string> {
  const output = echo ? process.stderr : new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal: true });
  if (!echo) process.stderr.write(question);
  try {
    const closed = new Promise<string>((resolve) => reader.once('close', () => resolve('')));
    return await Promise.race([reader.question(printable(question)).catch(() => ''), closed]);
  } finally {
    reader.close();
    if (!echo) process.stderr.write('\n');
  }
}

/** One line on a terminal's standard error, with the stage and the time so far. It rings when a long wait ends or a person is needed. */
function progressLine(): { show: Caller['progress']; clear: () => void } {
  let ticker: NodeJS.Timeout | undefined;
  let isPersonNeeded = false;
  const clear = (): void => {
    if (ticker) process.stderr.write(CLEAR_LINE);
    if (ticker && process.uptime() * 1000 > LONG_JOB_MS) ring();
    clearInterval(ticker);
    ticker = undefined;
  };
  const show: Caller['progress'] = (stage, { needsPerson = false } = {}) => {
    if (!isatty(2)) {
      if (needsPerson) process.stderr.write(`dualbrain: ${printable(stage)}\n`);
      return;
    }
    if (needsPerson && !isPersonNeeded) ring();
    isPersonNeeded = needsPerson;
    const draw = (): void => {
      const line = `${Math.floor(process.uptime())} s  ${printable(stage).replaceAll('\n', ' ')}`;
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    };
    clearInterval(ticker);
    ticker = setInterval(draw, 1000).unref();
    draw();
  };
  return { show, clear };
}

function ring(): void {
  if (wantsNotifications()) process.stderr.write(BELL);
}
