// One job with one fault at one step. The recovery tests and the soak both run this.
import { isLive, type Job } from '../../shared/job.ts';
import { Gate, type Step as ScriptStep } from '../stand-in/index.ts';
import type { Rig } from '../support/browser.ts';
import { cancel, jobEnd, resume, startAsking } from './asking.ts';
import { chatGptTargets, freeze, inExtension, stopServiceWorker } from './devtools.ts';

/** The wait is bounded, in case a call never settles on a tab that closes meanwhile. */
const eachTab = (rig: Rig, action: string): Promise<unknown> =>
  inExtension(
    rig,
    `chrome.tabs.query({ url: 'https://chatgpt.com/*' }).then((tabs) => Promise.race([
      Promise.allSettled(tabs.map(({ id }) => ${action})),
      new Promise((resolve) => setTimeout(resolve, 10_000)),
    ]))`,
  );

function kill(rig: Rig, role: string): void {
  for (const pid of rig.sandbox.processes(role)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It had just finished.
    }
  }
}

export const FAULTS = {
  'tab closed': (rig) => eachTab(rig, 'chrome.tabs.remove(id)'),
  'tab reloaded': (rig) => eachTab(rig, 'chrome.tabs.reload(id)'),
  'tab frozen': (rig) => Promise.allSettled(chatGptTargets(rig).map(freeze)),
  'tab discarded': (rig) => eachTab(rig, 'chrome.tabs.discard(id)'),
  'tab navigated': (rig) => eachTab(rig, "chrome.tabs.update(id, { url: 'about:blank' })"),
  'service worker stopped': stopServiceWorker,
  'extension reloaded': (rig) => inExtension(rig, 'void setTimeout(() => chrome.runtime.reload())'),
  'host killed': (rig) => kill(rig, 'native'),
  'worker killed': (rig) => kill(rig, 'worker'),
  'Chrome killed': (rig) => rig.browser.kill().then(() => rig.browser.restart()),
} satisfies Record<string, (rig: Rig) => unknown>;

export const STEPS = ['loading', 'typed', 'clicked', 'received', 'mid-answer', 'answered'] as const;

/** A person cancels the job, or a second question that was started beside it. */
export const CANCELS = ['job cancelled', 'other job cancelled'] as const;
export const OTHER_QUESTION = 'A question beside it';

export type Fault = keyof typeof FAULTS | (typeof CANCELS)[number];
export type Step = (typeof STEPS)[number];
export type Trial = {
  fault: Fault;
  step: Step;
  prompt: string;
  answer: string;
  args?: string[];
  opening?: ScriptStep[];
};
export type Outcome = { first: Job; last: Job };

const hasLastingUrl = ({ url = '' }): boolean => /\/[\da-f-]{36}/.test(url);

/** Runs the job to its end, and resumes it once if that was neither an answer nor a cancel. */
export async function runWithFault(
  rig: Rig,
  { fault, step, prompt, answer, args = [], opening = [] }: Trial,
): Promise<Outcome> {
  const { site } = rig;
  const gate = new Gate();
  const half = Math.floor(answer.length / 2);
  site.replyAlways([...opening, answer.slice(0, half), gate, answer.slice(half)]);
  if (step === 'answered') gate.open();

  const started = await startAsking(rig, prompt, ...args);
  if (!started.id) throw new Error(`The job did not start: ${JSON.stringify(started)}`);
  const other = fault === 'other job cancelled' ? await startAsking(rig, OTHER_QUESTION) : undefined;
  const ending = jobEnd(rig, started);
  const reached = {
    loading: () => site.until('load'),
    typed: () => site.until('input'),
    clicked: () => site.until('click'),
    received: () => site.until('message'),
    'mid-answer': () =>
      gate.reached.then(() => Promise.race((['load', 'url'] as const).map((type) => site.until(type, hasLastingUrl)))),
    answered: () => site.until('end'),
  };
  await Promise.race([reached[step](), ending]);
  if (fault === 'job cancelled' || fault === 'other job cancelled') await cancel(rig, other ?? started);
  else await FAULTS[fault](rig);
  gate.open();

  const first = await ending;
  if (first.state === 'completed' || first.state === 'cancelled' || isLive(first.state)) return { first, last: first };
  return { first, last: await resume(rig, first) };
}
