import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../../shared/errors/index.ts';
import { startTimer } from '../../system/timer.ts';
import { quoted, refusal } from './failures.ts';
import { onJsonLines, toJsonLine } from './json-lines.ts';
import { MARK_NAME, MARK_VALUE } from './job-mark.ts';
import { spawnCodex } from './launcher.ts';
import type { Notification, Results } from './protocol.ts';
import { startSweeper } from './sweeper.ts';

const EXIT_GRACE_MS = 5000;

type Incoming = { id?: number | string; method?: string; result?: unknown; error?: { message: string } };

/** A private `codex app-server` on standard input and output. It exits when its input closes, so also when we die. */
export type AppServer = {
  request<Method extends keyof Results>(method: Method, params?: object): Promise<Results[Method]>;
  notify(method: string): void;
  /** Aborts with the reason once Codex has gone. */
  gone: AbortSignal;
  /** Resolves once Codex and whatever it started have ended. */
  close(): Promise<void>;
};

export function startAppServer(cwd: string, onNotification: (notification: Notification) => void): AppServer {
  const child = spawnCodex(['app-server'], { cwd, env: { [MARK_NAME]: MARK_VALUE } });
  const sweep = startSweeper(child.pid, cwd);
  const waiting = new Map<Incoming['id'], (reply: Incoming) => void>();
  const gone = new AbortController();
  const send = (message: object): void => void child.stdin.write(toJsonLine(message));
  let lastId = 0;
  let complaint = '';

  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-20_000)));
  child.on('error', (error) => (complaint = error.message));
  // A process that Codex left behind can hold its pipes open.
  child.on('exit', () => setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), 500).unref());
  const closed = new Promise<void>((resolve) =>
    child.on('close', (status, signal) => {
      gone.abort(crash(signal ?? `status ${status}`, complaint));
      resolve();
    }),
  );

  onJsonLines(child.stdout, (message: Incoming) => {
    if (message.method === undefined) waiting.get(message.id)?.(message);
    else if (message.id === undefined) onNotification(message as Notification);
    // Codex would wait for ever on a question to its client.
    else send({ id: message.id, error: { code: -32601, message: 'Nobody attends this background job.' } });
  });

  return {
    request: (method, params) =>
      new Promise((resolve, reject) => {
        const id = ++lastId;
        waiting.set(id, ({ result, error }) => (error ? reject(refusal(error.message)) : resolve(result as never)));
        void closed.then(() => reject(gone.signal.reason));
        send({ id, method, params });
      }),
    notify: (method) => send({ method }),
    gone: gone.signal,
    async close() {
      child.stdin.end();
      const timer = startTimer(EXIT_GRACE_MS, () => child.kill('SIGKILL'));
      await closed;
      timer.clear();
      await sweep();
    },
  };
}

function crash(how: string, complaint: string): Failure {
  const said = stripVTControlCharacters(complaint).trim().split('\n').slice(-6).join('\n');
  return new Failure('codex_crashed', `Codex stopped (${how}) before its turn ended.${said && ` ${quoted(said)}`}`);
}
