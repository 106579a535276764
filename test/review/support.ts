// The real runners and job store in this process, with a scripted model in place of the browser.
import { cpSync, renameSync, rmSync } from 'node:fs';
import { afterAll, beforeEach, vi } from 'vitest';
import { chatgpt } from '../../native-host/models/chatgpt/model.ts';
import type { AskRequest } from '../../native-host/ask/question.ts';
import { admitAgain, admitNew, type AdmittedJob } from '../../native-host/jobs/admit.ts';
import type { StartOrder } from '../../native-host/jobs/orders.ts';
import { previewReview, type ReviewRequest } from '../../native-host/review/runner.ts';
import { publicJob } from '../../native-host/operations/job-reply.ts';
import { loadRunner } from '../../native-host/operations/runners.ts';
import { writeStored } from '../../native-host/system/stored.ts';
import { statePath } from '../../native-host/system/paths.ts';
import type { Settings } from '../../native-host/system/settings.ts';
import { Failure } from '../../shared/errors/index.ts';
import { createSandbox, type Files } from '../support/sandbox.ts';
import { BUGGY, START } from './replies.ts';

type Received = { text: string; marker: string; chat: string; reviewer: string; effort?: string; uploads?: any[] };
type Script = string | ((message: Received) => string | Promise<string>);

export const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

export const configure = (settings: Partial<Settings>) => writeStored(statePath('settings.json'), settings);

const blankModel = () => ({
  /** Each is used once, but the last, which goes on answering. */
  scripts: [] as Script[],
  received: [] as Received[],
  /** Chats that are open and not paused. */
  slots: 0,
  /** Makes the next turn fail before its message has gone. */
  refusal: undefined as Error | undefined,
  temporary: false,
  /** What the page's picker shows. */
  effort: undefined as string | undefined,
  /** The server refuses a longer message. */
  longest: Infinity,
  /** Whether Codex is seen to read nothing that is withheld. */
  guarded: true,
  /** Times that the page was opened only to look at its effort. */
  looks: 0,
  /** Called when a dialogue has ended, and before its job has. */
  onClose: () => {},
});

export const model = blankModel();
export const script = (...scripts: Script[]) => void (model.scripts = scripts);
export const lastSent = () => model.received.at(-1)!.text;

let chats = 0;

const scripted =
  (reviewer: string) =>
  ({ continue: earlier, effort }: any): any => {
    const chat = earlier ?? { url: `https://chatgpt.com/c/${++chats}`, temporary: model.temporary };
    let held = 0;
    const hold = (slots: number) => void ((model.slots += slots - held), (held = slots));
    hold(1);
    return {
      async turn({ message, marker, uploads, saved, save, beforeSend }: any) {
        hold(1);
        const { refusal } = model;
        model.refusal = undefined;
        if (refusal) throw refusal;
        const received = { text: message, marker, uploads, chat: chat.url, reviewer, effort };
        const isNew = !saved || saved.delivery === 'unsent';
        if (isNew) beforeSend(effort ?? model.effort);
        save({ delivery: 'sent', link: chat.url, chat });
        if (message.length > model.longest) throw new Failure('message_too_long');
        if (isNew) model.received.push(received);
        const next = (model.scripts.length > 1 ? model.scripts.shift() : model.scripts[0])!;
        const text = typeof next === 'string' ? next : await next(received);
        return { text, marked: true, chat: { ...chat, guarded: model.guarded }, link: chat.url, notes: [] };
      },
      pause: () => hold(0),
      close: async () => (hold(0), model.onClose()),
    };
  };

vi.mock('../../native-host/models/codex/launcher.ts', () => ({ findCodex: () => 'codex' }));
vi.mock('../../native-host/models/codex/model.ts', () => ({
  codexReviewer: () => ({ ...chatgpt, isLocal: true, open: scripted('codex') }),
}));
vi.mock('../../native-host/models/chatgpt/inspect.ts', () => ({
  probePage: async () => (model.looks++, { effort: model.effort }),
}));

beforeEach(() => {
  Object.assign(model, blankModel());
  configure({});
  for (const name of ['message-size.json', 'messages']) rmSync(statePath(name), { recursive: true, force: true });
  vi.spyOn(chatgpt, 'check').mockResolvedValue();
  vi.spyOn(chatgpt, 'open').mockImplementation(scripted('chatgpt'));
});

export async function work(admitted: AdmittedJob | string) {
  if (typeof admitted === 'string') throw new Error(`It joined job ${admitted}.`);
  const { job, runner, task, ticket } = admitted;
  await ticket?.turn();
  await runner.run(task, job).then(
    (outcome) => job.finish(outcome),
    (error) => job.fail(error),
  );
  ticket?.release();
  return { ...job.record, ...publicJob(job.record) } as any;
}

/** Copies the state folder as it is now. The function that it gives puts that back, as a kill at this moment would have left it. */
export function killPoint() {
  const copy = `${statePath()}-killed`;
  const isKept = (path: string) => !['run', 'queues'].some((name) => path === statePath(name));
  cpSync(statePath(), copy, { recursive: true, filter: isKept });
  return () => (rmSync(statePath(), { recursive: true }), renameSync(copy, statePath()));
}

export const resume = async (id: string, pastedAnswer?: string) =>
  work(await admitAgain({ type: 'resume', id, pastedAnswer }, loadRunner));

/** A repository with `files` committed and `change` on top. Its reviews are all on one topic. */
export function project(change: Files = BUGGY, files: Files = START) {
  const repository = sandbox.repository(files);
  repository.write(change);
  const workspace = { root: repository.root, folder: repository.root };
  const admit = (order: Pick<StartOrder, 'kind' | 'topic' | 'request'>) =>
    admitNew({ type: 'start', workspace, byPerson: false, ...order }, loadRunner) as Promise<AdmittedJob>;
  const submit = (request: Partial<ReviewRequest> = {}, topic: string | null = 'cart') =>
    admit({ kind: 'review', topic, request: { scope: {}, ...request } });
  return {
    ...repository,
    workspace,
    submit,
    review: async (request?: Partial<ReviewRequest>, topic?: string | null) => work(await submit(request, topic)),
    preview: (request: Partial<ReviewRequest> = {}) =>
      previewReview({ workspace, topic: 'cart', request: { scope: {}, ...request } }).then(({ preview }) => preview),
    ask: async (request: Partial<AskRequest>, topic: string | null = null) =>
      work(await admit({ kind: 'ask', topic, request: { prompt: 'Why?', mode: 'ask', files: [], ...request } })),
    /** The built CLI, on the state that this process writes. */
    cli: (...args: string[]) => sandbox.json(args, { cwd: repository.root, env: { DUALBRAIN_HOME: statePath() } }),
  };
}
