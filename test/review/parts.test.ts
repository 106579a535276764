import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { totalSize } from '../../native-host/context/pack/pack.ts';
import { checkPastedAnswer, unansweredMessages } from '../../native-host/dialogue/by-hand.ts';
import { splitIntoParts } from '../../native-host/review/messages/parts.ts';
import { Failure } from '../../shared/errors/index.ts';
import { lines } from '../context/support.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges, START } from './replies.ts';
import { configure, lastSent, model, project, resume, script } from './support.ts';

const item = (file: string, count: number): any => ({ path: file, file, title: file, body: lines(count, file).trim() });
const texts = () => model.received.map(({ text }) => text);
const large = { 'lib/a.js': lines(200, 'first'), 'lib/b.js': lines(200, 'second'), ...BUGGY };
const findBug = (message: any) => (message.text.includes(BUG.quote) ? requestChanges(BUG) : approve)(message);

test('parts hold every line once and in order, keep to their room, and are nearly as few as can be', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 2000, max: 20_000 }), (counts, room) => {
      const items = counts.map((count, index) => item(`d${index % 3}/f${index}.js`, count));
      const parts = splitIntoParts(items, room);
      for (const part of parts) expect(totalSize(part)).toBeLessThanOrEqual(room);
      for (const { path, body } of items)
        expect(
          parts
            .flat()
            .filter((each) => each.path === path)
            .map((each) => each.body)
            .join('\n'),
        ).toBe(body);
      expect(parts.length).toBeLessThanOrEqual(Math.ceil(totalSize(items) / (room - 400)));
    }),
  );
});

test('a file goes with its header and its test, and source comes first', () => {
  const names = [
    'README.md',
    'src/cart.c',
    'src/cart.h',
    'src/tax.c',
    'src/tax.h',
    'test/cart_test.c',
    'test/tax_test.c',
  ];
  expect(
    splitIntoParts(
      names.map((name) => item(name, 20)),
      2200,
    ).map((part) => part.map(({ file }) => file)),
  ).toEqual([
    ['src/cart.c', 'src/cart.h', 'test/cart_test.c'],
    ['src/tax.c', 'src/tax.h', 'test/tax_test.c', 'README.md'],
  ]);
});

test('600 KB takes four messages, each in its own chat, that each stand alone and ask for a verdict', async () => {
  const files = Array.from({ length: 151 }, (_, index) => [
    `pkg${index % 9}/file${index}.js`,
    lines(45 + ((index * 37) % 150), `const value${index} = 'a'; //`),
  ]);
  expect(files.reduce((sum, [, text]) => sum + text.length, 0)).toBeGreaterThan(600_000);
  model.effort = 'pro';
  script(approve);
  expect(await project(Object.fromEntries(files)).review()).toMatchObject({
    verdict: 'approved',
    messages: 4,
    notShown: [],
  });
  expect(new Set(model.received.map(({ chat }) => chat)).size).toBe(4);
  for (const text of texts()) {
    expect(text.length).toBeLessThanOrEqual(200_000);
    expect(text).toMatch(/part \d of 4[^]*All files of the change[^]*pkg8\/file8\.js[^]*Conclude with/);
  }
  expect(model.looks).toBe(1);
});

test('an approval takes every part, and the next round is one message, to the chat that found the bug', async () => {
  configure({ context_budget: 9000 });
  const { review, write } = project(large);
  script(findBug);
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [BUG], messages: 2, chats: [{}, {}] });
  for (const line of Object.values(large).join('').split('\n')) expect(texts().join('')).toContain(line);
  const finder = model.received.find(({ text }) => text.includes(BUG.quote))!;

  write(MENDED);
  script(approve);
  expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }], messages: 1, link: finder.chat });
  expect(lastSent()).not.toMatch(/first number|second number/);
});

test('a part that gave no verdict, or objected with no finding, is sent again in the next round', async () => {
  configure({ context_budget: 9000 });
  for (const reply of [() => 'Hm.', requestChanges()]) {
    const { review, write } = project(large);
    script((message) =>
      (model.received.find(({ chat }) => chat === message.chat)!.text.includes('+first') ? reply : approve)(message),
    );
    expect((await review()).verdict).not.toBe('approved');
    write(MENDED);
    script(approve);
    expect((await review()).verdict).toBe('approved');
    expect([lastSent().includes('+first number 200'), lastSent().includes('+second')]).toEqual([true, false]);
  }
});

test('a change that cannot fit is refused unsent, and with --partial it is approved only once all of it was seen', async () => {
  configure({ context_budget: 9000, max_parts: 1 });
  const { review, cli } = project(large);
  expect(await cli('review')).toMatchObject({
    status: 2,
    value: { error: { message: expect.stringMatching(/--path.*--partial/) } },
  });
  script(approve);
  expect(await review({ partial: true })).toMatchObject({
    verdict: 'incomplete',
    notShown: expect.arrayContaining([expect.objectContaining({ path: 'lib/b.js' })]),
  });
  expect(await review({ partial: true })).toMatchObject({ verdict: 'approved', messages: 1 });
  expect(lastSent()).not.toContain('+first');
});

test('a line that no message can hold is refused too', async () => {
  configure({ context_budget: 2000 });
  await expect(project({ ...BUGGY, 'a.js': `${'word '.repeat(150)}\n` }).review()).rejects.toThrow(
    /a\.js: 1 of its lines cannot fit/,
  );
});

test('fetching a file that was cut is not having seen its change', async () => {
  configure({ context_budget: 7000, max_parts: 1 });
  script(askFor({ type: 'read_file', path: 'a.js' }), approve);
  const { review } = project({ 'a.js': 'rewritten\n', 'b.js': lines(300) }, { 'a.js': lines(400) });
  expect((await review({ partial: true })).verdict).toBe('incomplete');
});

test('a deleted file goes by name and size only where that saves a message', async () => {
  const { review, root } = project(BUGGY, { ...START, 'old.js': lines(600) });
  rmSync(join(root, 'old.js'));
  script(approve);
  await review({}, null);
  expect(lastSent()).toContain('-line number 600');
  configure({ context_budget: 9000 });
  expect(await review({ full: true })).toMatchObject({
    verdict: 'approved',
    messages: 1,
    notShown: [{ path: 'old.js', excused: true }],
  });
  expect(lastSent()).toContain('### old.js (deleted), 600 lines');
});

test('resume repeats only the part that failed, and the findings of the others are kept meanwhile', async () => {
  configure({ context_budget: 9000 });
  const { review } = project(large);
  model.refusal = new Failure('rate_limited');
  script(findBug);
  const failed = await review();
  expect(failed).toMatchObject({ state: 'failed', verdict: null, findings: [{ id: 'F1' }], messages: 1 });
  expect(await resume(failed.id)).toMatchObject({
    verdict: 'changes_requested',
    round: 1,
    findings: [{ id: 'F1' }],
    messages: 2,
  });
  expect(model.received).toHaveLength(2);
});

test('each part can be carried by hand, in any order', async () => {
  configure({ context_budget: 9000 });
  const { review, preview } = project(large);
  const { seal } = await preview();
  const refuse = () => Promise.reject(new Failure('page_changed'));
  script(refuse);
  const failed = await review({ seal });
  expect(unansweredMessages(failed)).toHaveLength(2);
  const [first, second] = seal.markers.map((marker) => approve({ marker }));
  checkPastedAnswer(failed, second);
  const half = await resume(failed.id, second);
  expect([half.verdict, unansweredMessages(half)[0]!.message.endsWith(seal.markers[0])]).toEqual([null, true]);
  expect((await resume(failed.id, first)).verdict).toBe('approved');
});

const medium = { 'a.js': lines(2500, 'first'), 'b.js': lines(2500, 'second') };

test.each([
  ['an unknown effort', {}, undefined, undefined, 2],
  ['a page at Instant', {}, undefined, 'instant', 2],
  ['a page at a reasoning effort', {}, undefined, 'high', 1],
  ["the job's effort", {}, 'pro', 'instant', 1],
  ['the effort of the settings', { effort: 'high' }, undefined, 'instant', 1],
  ['a budget that the user has set', { context_budget: 50_000 }, 'pro', 'pro', 3],
])('messages are sized to %s', async (_, settings, effort, shown, messages) => {
  configure(settings);
  model.effort = shown;
  script(approve);
  expect(await project(medium).review({ effort })).toMatchObject({ verdict: 'approved', messages });
});

test('a message is sized again, unsent, when the page has been switched to Instant', async () => {
  model.effort = 'high';
  script(approve);
  await project().review();
  model.effort = 'instant';
  expect(await project(medium).review()).toMatchObject({ verdict: 'approved', messages: 2 });
  expect(Math.max(...texts().map(({ length }) => length))).toBeLessThanOrEqual(80_000);
});

test('a size that the page refuses is split smaller, and is not tried again', async () => {
  Object.assign(model, { effort: 'high', longest: 100_000 });
  script(approve);
  const { review, preview, ask } = project(medium);
  expect(await review()).toMatchObject({ verdict: 'approved', messages: 2 });
  expect((await preview({ full: true })).messages).toBe(2);

  model.longest = 60_000;
  script('Because.');
  expect(await ask({ files: ['*.js'] })).toMatchObject({ answer: 'Because.', messages: 1 });
});

test('messages are counted by effort, and the daily limit refuses before anything is sent', async () => {
  configure({ daily_message_limit: 3, context_budget: 9000 });
  model.effort = 'high';
  script(approve);
  const { review, ask, cli } = project(large);
  await review({ effort: 'pro' });
  await expect(review({ full: true })).rejects.toMatchObject({ code: 'daily_message_limit' });
  script(askFor({ type: 'list' }));
  expect(await ask({ mode: 'plan' })).toMatchObject({
    state: 'failed',
    error: { code: 'daily_message_limit' },
    messages: 1,
  });
  const today = { total: 3, byEffort: { pro: 2, high: 1 } };
  expect((await cli('status')).value.messages).toEqual({ today, week: today, pro: { sent: 2, limit: null } });
  expect(model.received).toHaveLength(3);
});
