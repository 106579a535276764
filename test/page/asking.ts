import { afterAll, beforeAll, expect } from 'vitest';
import type { Job } from '../../shared/job.ts';
import { DEFAULT_ANSWER, NO_DELAYS, type Message, type PageOptions, type Script } from '../stand-in/index.ts';
import { startRig, type Rig, type RigOptions } from '../support/browser.ts';

export type Question = { page?: Partial<PageOptions>; script?: Script; prompt?: string; args?: string[] };

export type Outcome = {
  status: number | null;
  job: Job;
  /** What the server received for this question. */
  messages: Message[];
  /** What happened in the tabs that loaded for it. */
  typed: boolean;
  clicks: string[];
};

/** One browser for a file's tests, with the page's own waits off unless a question asks for them. */
export function useBrowser(options: RigOptions = {}) {
  let rig: Rig;
  let asked = 0;
  let lastStart: Promise<unknown> = Promise.resolve();
  beforeAll(async () => {
    rig = await startRig({ page: NO_DELAYS, settings: { chats_at_once: 5 }, ...options });
  });
  afterAll(() => rig?.stop());

  /** `started` resolves once the question needs the site's options and script no longer. */
  function start({ page = {}, script = DEFAULT_ANSWER, prompt = `Question ${++asked}?`, args = [] }: Question) {
    const { site, sandbox } = rig;
    const since = performance.now();
    site.use(page);
    site.replyAlways(script);
    const run = sandbox.json(['ask', '-', ...args], { input: prompt });
    const sent = site.until(page.ignoredClicks ? 'click' : 'message', ({ time }) => time > since);

    const started = Promise.race([run, sent]).then(() => {
      const message = site.messages.find(({ time }) => time > since);
      // A reload must show the same page, though a later question has changed the site's options.
      if (message) site.pinned.set(message.chatId, site.options);
      const loads = site.events.filter(({ type, time }) => type === 'load' && time > since);
      return { message, pages: loads.map((event) => event.page) };
    });
    const outcome = Promise.all([run, started]).then(([{ status, value }, { message, pages }]): Outcome => {
      if (message) site.pinned.delete(message.chatId);
      const events = site.events.filter((event) => pages.includes(event.page));
      expect(site.foreignRequests).toEqual([]);
      return {
        status,
        job: value,
        messages: site.messages.filter((one) => one.marker === message?.marker || pages.includes(one.page)),
        typed: events.some(({ type }) => type === 'input'),
        clicks: events.filter(({ type }) => type === 'click').map(({ detail }) => detail!),
      };
    });
    return { started, outcome };
  }

  /**
   * Runs `dualbrain ask`. Questions may overlap: each has the site's options and script to itself until its message
   * has arrived, and then waits for its answer beside the others.
   */
  async function ask(question: Question = {}): Promise<Outcome> {
    const turn = lastStart.then(() => start(question));
    lastStart = turn.then(({ started }) => started).catch(() => {});
    return (await turn).outcome;
  }

  return { ask, rig: () => rig };
}

export function expectAnswer({ status, job, messages }: Outcome, answer = DEFAULT_ANSWER): void {
  expect({ error: job.error, state: job.state, answer: job.answer }).toEqual({
    error: null,
    state: 'completed',
    answer,
  });
  expect(status).toBe(0);
  expect(messages).toHaveLength(1);
}

/** The job failed with `code`, gave no answer, and reached the server `sends` times. */
export function expectFailure({ status, job, messages }: Outcome, code: string, sends: number): void {
  expect({ code: job.error?.code, answer: job.answer ?? null }).toEqual({ code, answer: null });
  expect(status).toBe(3);
  expect(messages).toHaveLength(sends);
}

/** Options as part of a test's name. */
export const named = <T extends object>(cases: T[]) => cases.map((page) => [JSON.stringify(page), page] as const);
