// A sample of changed pages. `npm run soak -- --sweep` tries every hook and many more seeds.
import { describe, expect, it } from 'vitest';
import { cancel, jobEnd, jobNow, startAsking } from '../browser/asking.ts';
import { runWithFault } from '../browser/faults.ts';
import { DESIGNS, Gate, MUTATIONS, NEW_CHAT, type PageOptions, scrambled } from '../stand-in/index.ts';
import { expectAnswer, expectFailure, useBrowser } from './asking.ts';
import { DIALOGUE } from './dialogue.ts';

const { ask, rig } = useBrowser();
// A browser types one question at a time, and on a changed page that is mostly waiting.
const askers = [ask, useBrowser().ask, useBrowser().ask];

const renaming = (...hooks: string[]) => ({
  renames: Object.fromEntries(hooks.map((hook) => [hook, scrambled(hook)])),
});
const ALL_RENAMED: Partial<PageOptions> = { mutation: { seed: 1, kinds: ['rename-all'] } };

describe.concurrent('on a page that has changed', () => {
  const pages: [string, Partial<PageOptions>][] = [
    ['no hook for a turn', renaming('data-turn-key')],
    ['no hook for the answer', renaming('data-markdown-text-style')],
    ['no signal of the end', renaming('data-talvt-turn-state', 'turn-action-controls')],
    ['every hook renamed', { markup: 'dil', revealMs: 250, ...ALL_RENAMED }],
    ['every mutation', { markup: 'classic', locale: 'xx', mutation: { seed: 3, kinds: [...MUTATIONS] } }],
    ...DESIGNS.map((design): (typeof pages)[number] => [`the ${design} design`, { design }]),
  ];

  it.each(pages)('a question and its follow-up come back right, with one send each: %s', async (name, page) => {
    const askHere = askers[pages.findIndex(([other]) => other === name) % askers.length]!;
    const chats = new Set<string>();
    for (const { prompt, script, answer } of DIALOGUE) {
      const outcome = await askHere({ page, prompt, script, args: ['--topic', name] });
      expectAnswer(outcome, answer);
      expect(outcome.messages[0]!.text).toContain(prompt);
      expect(outcome.clicks).toEqual(['send']);
      expect(outcome.job.notes.join()).toMatch(/page has changed/);
      chats.add(outcome.messages[0]!.chatId);
    }
    expect(chats.size).toBe(1);
  });

  it.each<Partial<PageOptions>>([{ design: 'utility' }, { design: 'ledger' }])(
    'a marker in mid-answer is not its end while the composer is busy: %j',
    async (page) => {
      const script = ({ marker }: { marker: string }) => [`Too soon.\n\n${marker}`, { wait: 4000 }, { answer: 'Now.' }];
      expectAnswer(await ask({ page, script }), 'Now.');
    },
  );

  it.each([{ omitMarker: true }, { omitOpening: true }] as const)(
    'an answer that lacks a marker is not taken, and finishing by hand is offered: %j',
    async (lapse) => {
      const outcome = await ask({ page: renaming('data-markdown-text-style'), script: ['Half', lapse] });
      expectFailure(outcome, 'answer_unmarked', 1);
      expect(outcome.job.error!.message).toMatch(/by hand/);
    },
  );

  it.each([
    ['data-d-streaming-reveal'],
    ['data-d-streaming-reveal', 'data-dil-response'],
    ['data-d-streaming-reveal', 'data-d-component'],
    ['data-d-streaming-reveal', 'data-dil-response', 'data-d-component'],
  ])('a text that is redrawn after the end is waited for, though hooks have gone: %$', async (...hooks) => {
    expectAnswer(await ask({ page: { markup: 'dil', revealMs: 500, ...renaming(...hooks) } }));
  });

  it('the voice button is not taken for Send, though the selector now fits it', async () => {
    const outcome = await ask({ page: { sendDelayMs: 300, ...renaming('data-state', 'data-composer-voice-start') } });
    expectAnswer(outcome);
    expect(outcome.clicks).toEqual(['send']);
  });
});

describe('on a page that has changed, nothing is sent or pressed', () => {
  it.each<[string, Partial<PageOptions>, string[], string, RegExp]>([
    [
      'if two controls fit',
      { ...ALL_RENAMED, sendType: 'button', rivalButton: 'Schedule' },
      [],
      'page_changed',
      /2 controls/,
    ],
    ['if none fits', { markup: 'unknown' }, [], 'page_changed', /no editor on the page behaves/],
    ['if the effort cannot be verified', { design: 'ledger' }, ['--effort', 'pro'], 'model_unavailable', /picker/],
    ['if it is signed out', { ...ALL_RENAMED, blocker: 'signed-out' }, [], 'signed_out', /Sign in/],
  ])('%s', async (_, page, args, code, why) => {
    const outcome = await ask({ page, args });
    expectFailure(outcome, code, 0);
    expect(outcome.job.error!.message).toMatch(why);
    expect(outcome.clicks).toEqual([]);
  });

  it('and a follow-up is not told that its chat was deleted', async () => {
    const args = ['--topic', 'still there'];
    await ask({ args });
    expectFailure(await ask({ page: { markup: 'unknown' }, args }), 'page_changed', 0);
  });
});

describe('on a page of another structure', () => {
  it("a person's draft is neither sent nor lost, though the editor takes no HTML", async () => {
    await rig().reset();
    rig().site.drafts.set(NEW_CHAT, 'Dear landlord,\n\n  it drips');
    const outcome = await ask({ page: { design: 'studio' } });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.text).not.toContain('landlord');
    await expect.poll(() => rig().site.drafts.get(NEW_CHAT)).toBe('Dear landlord,\n\n  it drips');
  });

  it("a person's draft outlives a tab that closes while its editor is being tried, and gains no other editor's text", async () => {
    const { site } = rig();
    await rig().reset({ markup: 'classic', mutation: { seed: 93, kinds: [...MUTATIONS] } });
    site.drafts.set(NEW_CHAT, 'Dear landlord');
    const job = await startAsking(rig(), 'Why?');
    await expect.poll(() => site.drafts.get(NEW_CHAT), { interval: 10 }).not.toBe('Dear landlord');
    site.tell({ do: 'close' });
    expect((await jobEnd(rig(), job)).state).toBe('completed');
    await expect.poll(() => site.drafts.get(NEW_CHAT)).toBe('Dear landlord');
  });

  it('a message of thousands of lines arrives exactly, in an editor that redraws at each input', async () => {
    const prompt = '\tA line,\n\n  and another\n'.repeat(2000).trim();
    const outcome = await ask({ page: { design: 'studio' }, prompt });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.text).toContain(prompt);
  });

  it('cancel presses Stop, though it has no name', async () => {
    await rig().reset({ design: 'utility' });
    rig().site.reply(['The start', new Gate()]);
    const job = await startAsking(rig(), 'Why?');
    await expect.poll(async () => (await jobNow(rig(), job)).link).toBeTruthy();
    await cancel(rig(), job);
    await expect.poll(() => rig().site.clicks).toEqual(['send', 'stop']);
  });

  it('resume reads the answer of a worker that was killed', async () => {
    await rig().reset({ design: 'components' });
    const trial = {
      fault: 'worker killed',
      step: 'mid-answer',
      prompt: 'Why?',
      answer: 'One half, and the other.',
    } as const;
    expect((await runWithFault(rig(), trial)).last).toMatchObject({ state: 'completed', answer: trial.answer });
    expect(rig().site.messages).toHaveLength(1);
  });
});
