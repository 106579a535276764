// What takes too long for the test suite. Each runs in a browser with no debugger, where Chrome throttles as usual.
import type { JobState } from '../../shared/job.ts';
import { ask } from '../../test/browser/asking.ts';
import type { PageOptions, Step } from '../../test/stand-in/index.ts';
import { withRig } from './rigs.ts';

type Scenario = { name: string; page: Partial<PageOptions>; script: Step[]; ends?: JobState; sends?: number };

const ANSWER = 'The start, and the end.';
const MINUTE = 60_000;
const thinkingFor = (minutes: number): Step[] =>
  Array.from({ length: minutes * 2 }, (_, index) => [{ thinking: `Step ${index}` }, { wait: MINUTE / 2 }]).flat();

export const LONG_SCENARIOS: Scenario[] = [
  { name: 'a hidden tab, with the answer ending after 6 minutes', page: {}, script: [...thinkingFor(6), ANSWER] },
  { name: 'the same on the classic page', page: { markup: 'classic' }, script: [...thinkingFor(6), ANSWER] },
  {
    name: '6 minutes of thinking with no change on the page',
    page: {},
    script: [{ thinking: 'Hmm.' }, { wait: 6 * MINUTE }, ANSWER],
  },
  {
    name: 'a preamble, then 30 s with no Stop',
    page: { markup: 'classic' },
    script: [{ preamble: 'Let me look into all of this very carefully.', stop: false }, { wait: MINUTE / 2 }, ANSWER],
  },
  {
    name: 'a preamble, then 3 minutes with no Stop',
    page: {},
    script: [{ preamble: 'Let me look into all of this very carefully.', stop: false }, { wait: 3 * MINUTE }, ANSWER],
  },
  {
    name: 'a stream that dies without a word',
    page: {},
    script: ['The start,', { disconnect: 'silently' }, ' and the end.'],
  },
  {
    name: 'a preamble, then 30 s with no Stop, on a page of another structure',
    page: { design: 'ledger' },
    script: [{ preamble: 'Let me see.', stop: false }, { wait: MINUTE / 2 }, { preamble: '', stop: true }, ANSWER],
  },
  {
    name: 'an answer with no marker, on a page of another structure',
    page: { design: 'utility' },
    script: [ANSWER, { omitMarker: true }],
    ends: 'failed',
  },
  { name: 'a click that is ignored', page: { ignoredClicks: 1 }, script: [ANSWER], ends: 'unknown', sends: 0 },
  {
    name: 'a bubble whose request was lost',
    page: { losesRequest: true },
    script: [ANSWER],
    ends: 'unknown',
    sends: 0,
  },
];

/** Gives what went wrong, if anything did. */
export function runScenario({ page, script, ends = 'completed', sends = 1 }: Scenario): Promise<string | undefined> {
  return withRig({ page }, async (rig) => {
    rig.site.replyAlways(script);
    const { state, answer, error } = await ask(rig, 'Why?');
    const seen = { state, answer, sends: rig.site.messages.length, error };
    return state === ends && answer === (ends === 'completed' ? ANSWER : null) && seen.sends === sends
      ? undefined
      : JSON.stringify(seen);
  });
}
