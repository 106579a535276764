import { describe, expect, it } from 'vitest';
import { STREAM_FAILURES } from '../stand-in/index.ts';
import { expectAnswer, useBrowser, type Question } from './asking.ts';

const { ask } = useBrowser();

const [START, REST] = ['The first part of the answer stops mid-wo', 'rd, and then it goes on.'];
const PREAMBLE = 'I will look at this closely, and come back with a thorough answer in a moment.';
/** Past the 3 s of quiet that end the wait for an answer without a marker. The judge's table has the longer waits. */
const LONG = { wait: 4000 };

const classic = { markup: 'classic' } as const;
const cases: Record<string, Question> = {
  'a preamble and then quiet with no Stop': { script: [{ preamble: PREAMBLE, stop: false }, LONG, START + REST] },
  'a classic preamble and then quiet with no Stop': {
    page: classic,
    script: [{ preamble: PREAMBLE, stop: false }, LONG, START + REST],
  },
  'an action bar that shows early and stays': { page: classic, script: [START, { actions: true }, LONG, REST] },
  'a slow start that looks complete': { script: [{ state: 'starting' }, START, LONG, { state: 'in_progress' }, REST] },
  'long thinking with a tool': {
    script: [{ thinking: 'Weighing it up.', tool: 'Searching the web' }, LONG, START + REST],
  },
  'long thinking beside "Answer now"': { page: classic, script: [{ thinking: 'Weighing it up.' }, LONG, START + REST] },
  'thinking that is rendered as an answer is': {
    page: { ...classic, rendersThinking: true },
    script: [{ thinking: 'Weighing it up.' }, START + REST],
  },
  'thinking beside an answer that has a tone too': {
    page: { tonedAnswer: true },
    script: [{ thinking: 'Weighing it up.' }, START + REST],
  },
  'a wait for approval': { script: [START, { approval: true }, LONG, { approval: false, stop: true }, REST] },
  'a preamble in a section of its own': {
    page: { ...classic, splitsReply: true },
    script: [{ preamble: PREAMBLE }, { wait: 300 }, START + REST],
  },
  'an action bar that flashes with no Stop': {
    page: classic,
    script: [START, { actions: true, stop: false }, { wait: 1000 }, { actions: false, stop: true }, REST],
  },
  'a state that flips to complete and back': {
    script: [START, { state: 'complete', stop: false }, { wait: 1900 }, { state: 'in_progress', stop: true }, REST],
  },
  'a reveal with doubled words': { page: { markup: 'dil', revealMs: 1000 }, script: START + REST },
  'a reveal that lags': { page: { markup: 'dil', revealMs: 4000, reveal: 'behind' }, script: START + REST },
  'an answer that is not laid out': { page: { unrenderedAnswers: true }, script: START + REST },
  'a missing opening marker': { script: [{ thinking: 'Weighing it up.' }, START + REST, { omitOpening: true }] },
  'a missing opening marker and a classic preamble': {
    page: classic,
    script: [{ preamble: PREAMBLE }, { wait: 300 }, START + REST, { omitOpening: true }],
  },
  'a missing end marker': { script: [START + REST, { omitMarker: true }] },
  'a missing end marker on the classic page': { page: classic, script: [START + REST, { omitMarker: true }] },
  'a cut stream that the page takes for a finished one': {
    script: [START, { state: 'complete', stop: false, actions: true }, { disconnect: 'silently' }, REST],
  },
  'a first sentence that ends with the marker, and then quiet with no Stop': {
    page: classic,
    script: ({ marker }) => [`I will end with ${marker}.`, { stop: false }, LONG, { answer: START + REST }],
  },
  'a marker that comes before the end': {
    script: ({ marker }) => [`${START}\n\n${marker}`, { wait: 1000 }, { answer: START + REST }],
  },
};

describe.concurrent('a reply with no answer in it is never a success', () => {
  it.each<[string, Question]>([
    ['only an image', { script: [{ image: true }, { omitMarker: true }] }],
    ['only the marker', { script: [] }],
  ])('with %s', async (_, question) => {
    const { job, status, messages } = await ask(question);
    expect({ state: job.state, answer: job.answer, status }).toEqual({ state: 'failed', answer: null, status: 3 });
    expect(messages).toHaveLength(1);
  });
});

describe.concurrent('the whole answer comes back, and nothing else', () => {
  it.each(Object.keys(cases))('after %s', async (name) => {
    const outcome = await ask(cases[name]);
    expectAnswer(outcome, START + REST);
    expect(outcome.clicks).toEqual(['send']);
  });

  it('when it comes in several pieces, and Stop cannot be recognised', async () => {
    const script = ['One.', { wait: 1500 }, '\n:::split\nTwo.'];
    expectAnswer(await ask({ page: { stopIcon: 'other', locale: 'xx' }, script }), 'One.\n\nTwo.');
  });

  it.each(['classic', 'shell'] as const)('when it quotes the errors of the %s page', async (markup) => {
    const phrases = [...STREAM_FAILURES, 'Too many requests', 'Just a moment', 'The conversation is too long'];
    const answer = `Handle these:\n\n${phrases.join('\n\n')}`;
    expectAnswer(await ask({ page: { markup }, prompt: `${markup}: ${answer}`, script: answer }), answer);
  });
});
