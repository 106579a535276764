// Takes one message to Codex's final reply, through steering, capacity errors and the death of an earlier worker.
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../../shared/errors/index.ts';
import type { Stage } from '../../../shared/stages.ts';
import type { JobProgress } from '../../jobs/runner.ts';
import { settingsFile } from '../../system/settings.ts';
import { type AppServer, startAppServer } from './app-server.ts';
import { startDeadline } from './deadline.ts';
import { codexEffort } from './effort.ts';
import { executionRecorder, recordThread } from './execution.ts';
import { turnFailure } from './failures.ts';
import { type Ledger, newMessage } from './ledger.ts';
import { isUnknownToCodex, profileFor, type Sandbox } from './permissions.ts';
import type { Config, Item, Notification, OpenedThread } from './protocol.ts';
import { greet, messagesIn, openThread, type ThreadRef, type ThreadSetup } from './thread.ts';
import { type ActiveTurn, startTurn, type TurnEnd } from './turn.ts';

const CAPACITY_RETRIES = 5;

const GO_ON =
  'Go on from where it stopped, and do not repeat a step that has already run. ' +
  'If a command shows no result, check what it did before you run it again.';

type Brief = {
  /** Where Codex is started. */
  folder: string;
  /** The project whose config counts beside the user's, if any. */
  configFolder?: string;
  title: string;
  sandbox: Sandbox;
  /** The paths that a sandbox denies. */
  denied: string[];
  outputSchema: object;
  thread?: ThreadRef;
  /** Another job has used the thread since this one was cut short. */
  overtaken?: boolean;
  model?: string;
  effort?: string;
  setUp(config: Config, server: AppServer): ThreadSetup | Promise<ThreadSetup>;
  /** May throw, to refuse the thread before anything is sent. */
  onOpened(opened: OpenedThread): void;
  onThread?(thread: ThreadRef): void;
  onItem?(item: Item): void;
};

export class CodexExchange {
  readonly #job: JobProgress;
  readonly #ledger: Ledger;
  readonly #brief: Brief;
  readonly #settings = settingsFile.read();
  readonly #deadline = startDeadline(this.#settings);
  #turn?: ActiveTurn;
  /** Named with a turn, it takes the profile's name off the thread. The denied paths stay denied. */
  #sandboxPolicy?: object;
  #over = false;

  constructor(job: JobProgress, ledger: Ledger, brief: Brief) {
    this.#job = job;
    this.#ledger = ledger;
    this.#brief = brief;
  }

  /** True means that Codex gets the message in this job, once: in the running turn, or else in one more. */
  steer(text: string): boolean {
    if (this.#over || this.#job.signal.aborted || this.#ledger.saved.reply !== undefined) return false;
    const message = this.#ledger.add(text);
    this.#turn?.steer(message);
    return true;
  }

  /** Gives the final reply. Nothing that Codex started is left when it returns or throws. */
  async run(): Promise<string> {
    if (this.#ledger.saved.reply !== undefined) return this.#ledger.saved.reply;

    this.#job.update({ stage: 'codex_starting' });
    const record = executionRecorder(this.#job);
    const server = startAppServer(this.#brief.folder, (notification) => {
      record(notification);
      this.#observe(notification);
    });
    const stop = AbortSignal.any([this.#job.signal, this.#deadline.signal, server.gone]);
    try {
      return await untilAborted(stop, async () => this.#takeTurns(server, await this.#open(server), stop));
    } finally {
      this.#over = true;
      this.#deadline.clear();
      await server.close();
    }
  }

  async #open(server: AppServer): Promise<string> {
    const { title, sandbox, denied, configFolder } = this.#brief;
    const { saved } = this.#ledger;
    const root = this.#job.record.workspace;
    const earlier = saved.thread?.used ? saved.thread : (this.#brief.thread ?? saved.thread);
    await greet(server);
    const { config } = await server.request('config/read', { cwd: configFolder });
    const profile = sandbox === 'full-access' ? undefined : profileFor(sandbox, config, root, denied);
    const setup = await this.#brief.setUp(config, server);
    const spec = { ...setup, root, title, sandbox, profile };
    const opened = await openThread(server, { ...spec, model: saved.model ?? this.#brief.model }, earlier);
    if (profile && isUnknownToCodex(profile)) this.#sandboxPolicy = opened.sandbox;
    this.#brief.onOpened(opened);
    recordThread(this.#job, opened, sandbox);

    const thread = { id: opened.thread.id, used: opened.thread.id === earlier?.id };
    // An earlier worker may have died between Codex taking a message and our noting it.
    const inDoubt = thread.used && saved.thread && this.#ledger.waiting.length > 0;
    if (inDoubt) this.#ledger.markTaken(await messagesIn(server, thread.id), thread.id);
    this.#ledger.save({ thread, model: opened.model });
    this.#brief.onThread?.(thread);
    return thread.id;
  }

  async #takeTurns(server: AppServer, threadId: string, stop: AbortSignal): Promise<string> {
    for (let retries = 0; ;) {
      stop.throwIfAborted();
      const end = await this.#takeTurn(server, threadId);
      if (end.status !== 'completed') {
        const failure = turnFailure(end);
        if (failure.code !== 'codex_at_capacity' || retries === CAPACITY_RETRIES) throw failure;
        await this.#waitForCapacity(retries++, stop);
      } else if (!end.unanswered && this.#ledger.waiting.length === 0) {
        this.#ledger.save({ reply: end.reply });
        return end.reply;
      }
    }
  }

  async #takeTurn(server: AppServer, threadId: string): Promise<TurnEnd> {
    const { outputSchema, effort } = this.#brief;
    const [first = newMessage(this.#continuation()), ...later] = this.#ledger.waiting;
    this.#deadline.progressed();
    const params = {
      threadId,
      outputSchema,
      effort: effort && codexEffort(effort),
      sandboxPolicy: this.#sandboxPolicy,
    };
    const turn = (this.#turn = startTurn(server, first, params));
    for (const message of later) turn.steer(message);
    const end = await turn.ended;
    this.#turn = undefined;
    if (end.status === 'completed' && this.#ledger.waiting.some(({ id }) => id === first.id)) {
      throw new Failure('codex_failed', 'Codex did not take the message. One of its hooks may have blocked it.');
    }
    return end;
  }

  #continuation(): string {
    if (!this.#brief.overtaken) return `Your last turn was cut short. ${GO_ON}`;
    const start = JSON.stringify(this.#ledger.saved.messages[0]?.text.slice(0, 200));
    return `Your work on the earlier message that starts ${start} was cut short. Later messages still hold. ${GO_ON}`;
  }

  async #waitForCapacity(retries: number, signal: AbortSignal): Promise<void> {
    const seconds = this.#settings.codex_retry_seconds * 2 ** retries;
    const stage: Stage = { code: 'codex_at_capacity', values: [retries + 1, CAPACITY_RETRIES, seconds] };
    this.#job.update({ state: 'waiting_capacity', stage });
    this.#deadline.rest();
    await sleep(seconds * 1000, undefined, { signal });
    this.#job.update({ state: 'running', stage: 'codex_continuing' });
  }

  #observe(notification: Notification): void {
    const { method, params } = notification;
    if (this.#turn && method.startsWith('item/')) this.#deadline.progressed();
    if (method === 'item/completed') this.#brief.onItem?.(params.item);
    const { thread } = this.#ledger.saved;
    if (!thread || params.threadId !== thread.id) return;
    if (method === 'item/completed' && params.item.type === 'userMessage' && params.item.clientId) {
      this.#ledger.markTaken([params.item.clientId], thread.id);
      if (!thread.used) this.#brief.onThread?.({ ...thread, used: true });
    }
    this.#turn?.observe(notification);
  }
}

function untilAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    work().then(resolve, reject);
  });
}
