import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Failure } from '../../shared/errors/index.ts';
import { approve, BUG, MENDED, requestChanges } from './replies.ts';
import { lastSent, model, project, resume, script } from './support.ts';

const each = (chatgpt: any, codex: any) =>
  script((message) => (message.reviewer === 'codex' ? codex : chatgpt)(message));
const both = { reviewer: 'both' } as const;
const IMPORT = { ...BUG, severity: 'P0', line: 1, quote: 'import { TAX }', title: 'The import fails' };
const REDUCE = { ...BUG, line: 4, quote: 'const net', title: 'An item may have no price' };
const sentTo = (name: string) => model.received.findLast(({ reviewer }) => reviewer === name)!;

test('one defect in two wordings is one finding, which comes first, and its neighbour stays apart', async () => {
  each(
    requestChanges(IMPORT, { ...BUG, severity: 'P2' }),
    requestChanges(REDUCE, { ...BUG, line: 9, title: 'Wrong rate', detail: 'Totals are too low.' }),
  );
  const { findings, messages } = await project().review({ ...both, effort: 'pro' });
  expect(findings).toMatchObject([
    {
      title: BUG.title,
      severity: 'P1',
      by: ['chatgpt', 'codex'],
      detail: expect.stringMatching(/a fraction already[^]*Codex adds: Wrong rate. Totals/),
    },
    { title: IMPORT.title, by: ['chatgpt'] },
    { title: REDUCE.title, by: ['codex'] },
  ]);
  expect([messages, sentTo('chatgpt').effort, sentTo('codex').effort]).toEqual([2, 'pro', undefined]);
});

test('an approval takes both, and each judges its own findings', async () => {
  const { review, write } = project();
  each(approve, requestChanges(BUG));
  expect((await review(both)).verdict).toBe('changes_requested');
  write(MENDED);
  each(approve, approve);
  expect(await review(both)).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1', by: ['codex'] }] });
  expect([sentTo('codex').text.includes(BUG.title), sentTo('chatgpt').text.includes(BUG.title)]).toEqual([true, false]);
  expect(new Set(model.received.map(({ chat }) => chat)).size).toBe(2);
});

test("one reviewer's approval does not stand for both", async () => {
  const { review } = project();
  each(approve, requestChanges(BUG));
  await review();
  expect((await review(both)).verdict).toBe('changes_requested');
  expect(sentTo('codex').text).toContain(`+  ${BUG.quote}`);
});

test("if one fails, the other's findings are kept with their ids, and resume repeats only the failed one", async () => {
  const { review, cli } = project();
  model.refusal = new Failure('signed_out');
  each(requestChanges(IMPORT), requestChanges(BUG));
  const failed = await review(both);
  expect(failed).toMatchObject({ state: 'failed', verdict: null, findings: [{ id: 'F1', by: ['codex'] }] });
  expect((await cli('history', 'cart')).value.rounds).toMatchObject([{ verdict: 'incomplete', findings: [BUG] }]);
  expect((await resume(failed.id)).findings).toMatchObject([
    { id: 'F2', title: IMPORT.title },
    { id: 'F1', title: BUG.title },
  ]);
  expect(model.received.map(({ reviewer }) => reviewer)).toEqual(['codex', 'chatgpt']);
  expect((await cli('history', 'cart')).value.rounds).toHaveLength(1);
});

test('once Codex has read something withheld, ChatGPT gets the places of its findings and none of its words', async () => {
  const { review, ask } = project();
  model.guarded = false;
  script(requestChanges({ ...BUG, detail: 'The buyer pays less.' }), 'It is wrong.');
  await review({ reviewer: 'codex' });
  await ask({ prompt: 'Explain F1' }, 'cart');
  expect(lastSent()).toContain(BUG.quote);
  expect(lastSent()).not.toMatch(/buyer|divided/);
});

test('a reviewer that has judged this very code is not asked again', async () => {
  const { review, write } = project();
  script((message) => {
    if (message.reviewer === 'codex') throw new Failure('codex_failed');
    return requestChanges(BUG)(message);
  });
  await review({ reviewer: 'both' });
  script(approve);
  model.received = [];
  expect(await review({ reviewer: 'both' })).toMatchObject({ verdict: 'changes_requested', findings: [BUG] });
  expect(model.received.map(({ reviewer }) => reviewer)).toEqual(['codex']);
  write(MENDED);
  expect((await review({ reviewer: 'both' })).verdict).toBe('approved');
  expect(model.received.findLast(({ reviewer }) => reviewer === 'chatgpt')!.text).toContain('only what changed');
});

test("a nit and a critical defect on one line stay apart, and a second reviewer's words outlast a round", async () => {
  const overflow = { ...BUG, title: 'Overflows for big carts', detail: 'Use a BigInt.' };
  const says = (first: object, second: object) => (message: any) =>
    requestChanges(message.reviewer === 'chatgpt' ? first : second)(message);
  script(says({ ...BUG, severity: 'P3' }, { ...overflow, severity: 'P0' }));
  expect((await project().review({ reviewer: 'both' })).findings).toHaveLength(2);

  const { review, write } = project();
  script(says(BUG, overflow));
  await review({ reviewer: 'both' });
  write({ 'src/new.js': 'export const a = 1;\n' });
  script(says({ ...BUG, id: 'F1', detail: 'Still there.' }, { id: 'F1' }));
  expect((await review({ reviewer: 'both' })).findings[0].detail).toMatch(/Still there[^]*Use a BigInt/);
});

test("ChatGPT can explain and close Codex's findings that quote nothing, or whose file is gone", async () => {
  const { review, ask, root } = project({ ...MENDED, 'src/debug.js': 'console.log(process.env);\n' });
  const debug = { ...BUG, file: 'src/debug.js', quote: 'console.log(process.env);' };
  script(requestChanges(debug, { severity: 'P3', file: 'test/cart.test.js', title: 'No test' }), 'Because.', approve);
  await review({ reviewer: 'codex' });
  await ask({ prompt: 'Explain F2' }, 'cart');
  expect(lastSent()).toContain('No test');
  rmSync(`${root}/src/debug.js`);
  expect(await review({ reviewer: 'chatgpt' })).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
});
