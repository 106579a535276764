// The real runners and job store in this process, with a scripted brain in place of the browser.
import { afterAll, beforeEach, vi } from 'vitest';
import { chatgpt } from '../../native-host/models/chatgpt/model.ts';
import type { AskRequest } from '../../native-host/dialogue/question.ts';
import { admitAgain, admitNew, type Assignment } from '../../native-host/jobs/admit.ts';
import type { StartOrder } from '../../native-host/jobs/orders.ts';
import type { ReviewRequest } from '../../native-host/review/runner.ts';
import { loadRunner } from '../../native-host/operations/runners.ts';
import { writeStored } from '../../native-host/system/stored.ts';
import { statePath } from '../../native-host/system/paths.ts';
import type { Settings } from '../../native-host/system/settings.ts';
import { createSandbox, type Files } from '../support/sandbox.ts';
import { BUGGY, START } from './replies.ts';

type Received = { text: string; marker: string; chat: string };
type Script = string | ((message: Received) => string | Promise<string>);

export const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

export const configure = (settings: Partial<Settings>) => writeStored(statePath('settings.json'), settings);

const blankModel = () => ({
  /** Each is used once, but the last, which goes on answering. */
  scripts: [] as Script[],
  received: [] as Received[],
  /** Sessions that are open and not paused. */
  slots: 0,
  /** Makes the next turn fail before its message has gone. */
  refusal: undefined as Error | undefined,
  temporary: false,
});

export const model = blankModel();
export const script = (...scripts: Script[]) => void (model.scripts = scripts);
export const lastSent = () => model.received.at(-1)!.text;

let chats = 0;

beforeEach(() => {
  Object.assign(model, blankModel());
  configure({});
  vi.spyOn(chatgpt, 'check').mockResolvedValue();
  vi.spyOn(chatgpt, 'open').mockImplementation(({ continue: earlier }: any): any => {
    const chat = earlier ?? { url: `https://chatgpt.com/c/${++chats}`, temporary: model.temporary };
    const hold = (slots: number) => void (model.slots = slots);
    hold(1);
    return {
      async turn({ message, saved, save }: any) {
        hold(1);
        const { refusal } = model;
        model.refusal = undefined;
        if (refusal) throw refusal;
        const received = { text: message, marker: message.match(/END-[A-Z0-9]{8}/g)!.at(-1)!, chat: chat.url };
        if (!saved || saved.delivery === 'unsent') model.received.push(received);
        save({ delivery: 'sent', link: chat.url, chat });
        const next = (model.scripts.length > 1 ? model.scripts.shift() : model.scripts[0])!;
        return { text: typeof next === 'string' ? next : await next(received), chat, link: chat.url, notes: [] };
      },
      pause: () => hold(0),
      close: async () => hold(0),
    };
  });
});

export async function work(admitted: Assignment | string) {
  const { job, runner, task, ticket } = admitted as Assignment;
  await ticket?.turn();
  await runner.run(task, job).then(
    (outcome) => job.finish(outcome),
    (error) => job.fail(error),
  );
  ticket?.release();
  return job.record;
}

export const resume = async (id: string, pastedAnswer?: string) =>
  work(await admitAgain({ type: 'resume', id, pastedAnswer }, loadRunner));

/** A repository with `files` committed and `change` on top. Its reviews are all on one topic. */
export function project(change: Files = BUGGY, files: Files = START) {
  const repository = sandbox.repository(files);
  repository.write(change);
  const workspace = { root: repository.root, folder: repository.root };
  const admit = (order: Pick<StartOrder, 'kind' | 'topic' | 'request'>) =>
    admitNew({ type: 'start', workspace, byPerson: false, ...order }, loadRunner) as Promise<Assignment>;
  const submit = (request: Partial<ReviewRequest> = {}) =>
    admit({ kind: 'review', topic: 'cart', request: { scope: { type: 'uncommitted' }, ...request } });
  return {
    ...repository,
    workspace,
    submit,
    review: async (request?: Partial<ReviewRequest>) => work(await submit(request)),
    ask: async (request: Partial<AskRequest>, topic: string | null = null) =>
      work(await admit({ kind: 'ask', topic, request: { prompt: 'Why?', mode: 'ask', files: [], ...request } })),
    /** The built CLI, on the state that this process writes. */
    cli: (...args: string[]) => sandbox.json(args, { cwd: repository.root, env: { DUALBRAIN_HOME: statePath() } }),
  };
}
