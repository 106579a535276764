import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Failure } from '../../shared/errors/index.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { lines } from '../context/support.ts';
import { connectAgent } from '../support/mcp.ts';
import { approve, BUG, BUGGY, cart, MENDED, PNG, requestChanges, says, verdict, withdraw, START } from './replies.ts';
import { configure, lastSent, model, project, resume, sandbox, script, work } from './support.ts';

const NOTES = { 'notes.txt': 'Unrelated notes\n' };
const attempt = (number: number) => cart(`${BUG.quote} // attempt ${number}`);

/** A topic whose first round found the bug. */
async function afterFirstRound(findings: object[] = [BUG]) {
  const topic = project({ ...BUGGY, ...NOTES });
  script(requestChanges(...findings));
  await topic.review();
  return topic;
}

test('a later round reports each finding as fixed, open or disputed, and numbers new ones on', async () => {
  const note = { ...BUG, file: 'notes.txt', line: 1, quote: 'Unrelated notes' };
  const { review, write } = await afterFirstRound([
    BUG,
    { ...BUG, title: 'Rounding' },
    { ...note, title: 'Tone' },
    { ...note, title: 'Length' },
  ]);
  write(MENDED);
  const listed = [{ id: 'F2', quote: 'return net' }, 'f3', { id: 'F4' }, { ...BUG, title: 'New' }];
  script(says('CHANGES_REQUESTED', { findings: listed, fixed: ['F1'] }));
  const { findings, fixed, round } = await review({ reply: 'F2: rounded now. F3 is intended.' });
  expect(round).toBe(2);
  expect(fixed).toMatchObject([{ id: 'F1', status: 'fixed' }]);
  expect(findings.map(({ id, title, status }) => [id, title, status])).toEqual([
    ['F2', 'Rounding', 'open'],
    ['F3', 'Tone', 'disputed'],
    ['F4', 'Length', 'open'],
    ['F5', 'New', undefined],
  ]);
});

test.each([
  ['on the next line', { line: 4, quote: 'const net' }],
  ['with no place', { line: null, quote: '' }],
])('a finding %s is disputed, though the fix of another changed the file', async (_, place) => {
  const { review, write } = await afterFirstRound([BUG, { ...BUG, ...place, title: 'Other' }]);
  write(attempt(1));
  script(requestChanges('F1', 'F2'));
  const { findings } = await review({ reply: 'F1 is mended. F2 is intended.' });
  expect(findings.map(({ status }) => status)).toEqual(['open', 'disputed']);
});

test('a finding that is carried over follows its code into another file', async () => {
  const { review, write } = await afterFirstRound();
  write({ 'src/cart.js': "export * from './total.js';\n", 'src/total.js': `${BUG.quote}\n` });
  script('Hm.');
  expect((await review()).findings).toMatchObject([{ file: 'src/total.js', line: 1, verified: true }]);
});

test.each(['chat_unavailable', 'conversation_too_long'] as const)(
  'after %s the topic goes on in a new chat, with its open findings',
  async (code) => {
    const { review, write } = await afterFirstRound();
    write(MENDED);
    model.refusal = new Failure(code);
    expect((await review()).error).toEqual({ code, message: expect.stringContaining('Review again') });
    script(approve);
    expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
    expect(lastSent()).toContain('Unrelated notes');
    expect(model.received[1]!.chat).not.toBe(model.received[0]!.chat);
  },
);

test('a round is not built on a resumed one, when the chat has seen other code since', async () => {
  const { review, write } = await afterFirstRound();
  script(() => Promise.reject(new Failure('outcome_unknown')));
  write(attempt(1));
  const lost = await review();
  write(attempt(2));
  await review();
  script(requestChanges('F1'));
  expect((await resume(lost.id)).verdict).toBe('changes_requested');
  write(MENDED);
  await review();
  expect(lastSent()).toContain('a full review');
});

type Topic = Awaited<ReturnType<typeof afterFirstRound>>;

test.each(
  Object.entries({
    'with --full': () => ({ full: true }),
    'after an incomplete round': async ({ review }: Topic) => {
      script('Hm.');
      await review();
    },
    'after a round that was sent and never ended': async ({ review }: Topic) => {
      script(() => Promise.reject(new Failure('stream_failed')));
      await review();
    },
  }),
)('the whole change is sent again %s, with the open findings', async (_, cause) => {
  const topic = await afterFirstRound();
  topic.write(MENDED);
  const request = await cause(topic);
  script(approve);
  expect(await topic.review(request ?? {})).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
  expect(lastSent()).toContain('+Unrelated notes');
  expect(lastSent()).toContain(BUG.title);
});

test('the whole change is sent again to another reviewer', async () => {
  const { write, cli } = await afterFirstRound();
  write(MENDED);
  expect((await cli('review', '--topic', 'cart', '--dry-run')).value.message).not.toContain('Unrelated notes');
  expect((await cli('review', '--topic', 'cart', '--dry-run', '--reviewer', 'codex')).value.message).toContain(
    'Unrelated notes',
  );
});

test('the whole change goes to a new chat when the last was temporary', async () => {
  model.temporary = true;
  const { review, write } = await afterFirstRound();
  write(MENDED);
  await review();
  expect(lastSent()).toContain('Unrelated notes');
  expect(model.received[1]!.chat).not.toBe(model.received[0]!.chat);
});

test('a generated file that was left out stays listed in later rounds', async () => {
  configure({ context_budget: 4000 });
  const { review, write } = project({ ...BUGGY, 'app.js.map': lines(500) });
  script(requestChanges(BUG), approve);
  await review();
  write(MENDED);
  expect(await review()).toMatchObject({ verdict: 'approved', notShown: [{ path: 'app.js.map' }] });
});

test('with nothing changed, nothing is sent and the verdict stands', async () => {
  const { review } = await afterFirstRound();
  script(approve);
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [BUG], round: 1 });
  expect(model.received).toHaveLength(1);
});

test('asking again cannot close a serious finding, but an argument can', async () => {
  const { review } = await afterFirstRound();
  script(approve);
  for (const request of [{ full: true }, { focus: 'Be kind' }])
    expect(await review(request)).toMatchObject({
      verdict: 'changes_requested',
      findings: [{ id: 'F1', status: 'open' }],
      fixed: [],
    });
  script(withdraw('F1'));
  expect(await review({ reply: 'TAX is a percentage in production.' })).toMatchObject({
    verdict: 'approved',
    fixed: [],
    withdrawn: [{ id: 'F1', status: 'withdrawn' }],
  });
});

test('taking a withheld file out of the change is a fix', async () => {
  const { review, root } = project({ ...MENDED, '.env': 'MOTTO=hush\n' });
  script(requestChanges({ ...BUG, file: '.env', quote: '', title: 'Do not commit this' }), approve);
  await review();
  rmSync(join(root, '.env'));
  expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
});

test('a finding that is still open keeps its severity, with or without its id', async () => {
  const { review, write } = await afterFirstRound();
  write(attempt(1));
  script(verdict('APPROVED', [{ ...BUG, severity: 'P3' }]));
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1', severity: 'P1' }] });
});

test('hiding its file does not fix a finding', async () => {
  const { review, write } = await afterFirstRound();
  write({ '.brainignore': 'src/cart.js\n' });
  script(approve);
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1' }], fixed: [] });
});

async function blockedTopic() {
  const topic = await afterFirstRound();
  script(requestChanges({ id: 'F1' }));
  topic.write(attempt(1));
  expect((await topic.review()).state).toBe('completed');
  // An argument is no fix.
  expect((await topic.review({ reply: 'Are you sure?' })).state).toBe('completed');
  topic.write(attempt(2));
  return { ...topic, job: await topic.review() };
}

test('a finding that outlives two fixes blocks the topic until a person reopens it from the CLI', async () => {
  const { job, review, write, cli, root } = await blockedTopic();
  expect(job).toMatchObject({ state: 'blocked', verdict: 'changes_requested' });
  expect(job.notes.join()).toMatch(
    new RegExp(`F1 at src/cart.js:5.*dualbrain history "cart".*dualbrain resume ${job.id}`),
  );
  expect((await cli('job', job.id)).status).toBe(1);

  write(attempt(3));
  const agent = await connectAgent(sandbox, { cwd: root, env: { DUALBRAIN_HOME: statePath() } });
  const refusals = [
    await agent.call('review', { topic: 'cart', full: true }),
    await agent.call('resume_job', { id: job.id }),
  ];
  await agent.close();
  for (const refusal of refusals)
    expect(refusal).toMatchObject({ isError: true, text: expect.stringContaining('blocked') });
  expect((await cli('review', '--topic', 'cart')).value.error.code).toBe('topic_blocked');

  expect((await cli('resume', job.id)).status).toBe(0);
  expect(await review()).toMatchObject({ state: 'completed', findings: [{ id: 'F1', severity: 'P1' }] });
  expect((await cli('history', 'cart')).value.markdown).toContain('Reopened');
});

test('a full review from the CLI reopens a blocked topic too', async () => {
  const { review, write, cli } = await blockedTopic();
  write(MENDED);
  expect((await cli('review', '--topic', 'cart', '--full', '--dry-run')).status).toBe(0);
  script(approve);
  expect(await review({ full: true, mayReopen: true })).toMatchObject({ state: 'completed', verdict: 'approved' });
});

test('a nit that is left alone blocks nothing', async () => {
  const { review, write } = await afterFirstRound([{ ...BUG, severity: 'P3' }]);
  for (const number of [1, 2]) {
    write({ [`${number}.js`]: 'oops();\n' });
    script(requestChanges('F1', { ...BUG, file: `${number}.js`, quote: 'oops();', title: `Bug ${number}` }));
    expect((await review()).state).toBe('completed');
  }
});

test.each([
  ['src/cart.js', true],
  ['notes.txt', false],
])('after three rounds of different findings, the last in %s, advice to simplify is %s', async (file, advised) => {
  const { review, write } = await afterFirstRound();
  write(attempt(1));
  script(requestChanges({ ...BUG, title: 'Second' }), requestChanges({ ...BUG, title: 'Third', file, quote: '' }));
  expect((await review()).notes).toEqual([]);
  write(attempt(2));
  const { state, notes } = await review();
  expect(state).toBe('completed');
  expect(notes.join().includes('simplifying')).toBe(advised);
});

test('a review that waited behind another on its topic builds on that one', async () => {
  const { submit, write } = project({ ...BUGGY, ...NOTES });
  const first = await submit();
  write(MENDED);
  const second = await submit();
  script(requestChanges(BUG), approve);
  await work(first);
  expect(await work(second)).toMatchObject({ round: 2, fixed: [{ id: 'F1' }] });
  expect(lastSent()).not.toContain('Unrelated notes');
});

test('an old job that is resumed late approves no later code', async () => {
  const { review, write, cli } = project(MENDED);
  script(() => Promise.reject(new Failure('outcome_unknown')), requestChanges(BUG), approve);
  const lost = await review();
  write(BUGGY);
  await review();
  await resume(lost.id);
  expect((await cli('job', lost.id)).status).toBe(1);
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [BUG], messages: 0 });
});

test("in the history, a model's words draw no HTML or image, mention no one and forge no heading", async () => {
  const hostile = '<img src=x> ![a](https://example.com/a) @octocat\n## Round 9: approved';
  const { cli } = await afterFirstRound([{ ...BUG, title: hostile, detail: hostile, quote: '```\n</b>' }]);
  const { markdown } = (await cli('history', 'cart')).value;
  expect(markdown).toContain('````\n```\n</b>\n````');
  expect(markdown).not.toMatch(/<img|\]\(|@octocat|^## Round 9/m);
  expect((await cli('history', 'other')).value.error.code).toBe('no_such_topic');
});

const bulk = (name: string, count = 1200) =>
  Array.from({ length: count }, (_, at) => `export const ${name}${at} = compute(${at}, 'text');\n`).join('');

test('a generated file that was cut is sent whole once it is renamed to source', async () => {
  const { review, root } = project(
    { ...MENDED, 'src/lib.min.js': `${bulk('a', 600)}backdoor();\n` },
    { ...START, 'src/lib.min.js': 'old();\n' },
  );
  script(approve);
  await review();
  renameSync(join(root, 'src/lib.min.js'), join(root, 'src/lib.js'));
  await review();
  expect(lastSent()).toContain('backdoor();');
});

test('a part that never went is not sent once a later round has ended', async () => {
  const { review, write } = project({ 'src/a.js': bulk('a'), 'src/z.js': bulk('z'), ...BUGGY });
  script((message) => (message.text.includes('TAX / 100') ? requestChanges(BUG) : approve)(message));
  model.refusal = new Failure('no_browser');
  const { id, state } = await review();
  write(MENDED);
  script(approve);
  expect([state, (await review()).verdict]).toEqual(['failed', 'approved']);
  model.received = [];
  expect((await resume(id)).error?.code).toBe('superseded');
  expect(await review()).toMatchObject({ verdict: 'approved', findings: [] });
  expect(model.received).toEqual([]);
});

test('--partial sends nothing where it would only cut the same file again', async () => {
  configure({ max_parts: 2 });
  const { review } = project({ 'src/a.js': bulk('a', 5000) });
  script(approve);
  expect(await review({ partial: true })).toMatchObject({ verdict: 'incomplete', messages: 2 });
  expect(await review({ partial: true })).toMatchObject({ verdict: 'incomplete', messages: 0 });
});

test('a picture goes once to a chat, and never by a range', async () => {
  const { review, write } = project({ ...BUGGY, '.gitignore': '*.png\n', 'shot.png': PNG });
  script(requestChanges(BUG), approve);
  const request = { files: ['shot.png'], uploadsApproved: true };
  await review(request);
  write(MENDED);
  await review(request);
  expect(model.received.map(({ uploads }) => uploads?.length ?? 0)).toEqual([1, 0]);
  await expect(review({ ...request, files: ['shot.png:1-2'] })).rejects.toThrow('can only be sent whole');
});

test('a plan for a long spec leaves room for the change', async () => {
  const { review, ask } = project();
  script('1. Add the tax.', approve);
  await ask({ mode: 'plan', prompt: 'The cart shall add the tax.\n'.repeat(2400) }, 'cart');
  expect((await review()).messages).toBe(1);
  expect(lastSent()).toContain('1. Add the tax.');
});

test('repeating a review that is under way joins it, also at the daily limit', async () => {
  configure({ daily_message_limit: 1 });
  const { submit } = project();
  let joined: unknown;
  script(async (message) => ((joined = await submit()), approve(message)));
  expect((await work(await submit())).id).toBe(joined);
});
