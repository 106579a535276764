// format-1.json is a state folder that commit c912e33 wrote, with its paths replaced by placeholders.
import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { digest } from '../../native-host/system/digest.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { lines } from '../context/support.ts';
import stored from './format-1.json' with { type: 'json' };
import { approve, BUG, MENDED } from './replies.ts';
import { configure, lastSent, model, project, resume, script } from './support.ts';
import { projectWithState } from './stored-state.ts';

let repo: ReturnType<typeof project>;
let jobs: any[];
const jobOn = (topic: string) => jobs.find((job) => job.topic === topic);

beforeEach(async () => {
  repo = projectWithState(stored);
  jobs = (await repo.cli('jobs')).value;
});

test('its jobs, settings and history open whole', async () => {
  expect(jobs.map(({ kind, state, messages }) => [kind, state, messages])).toEqual([
    ['review', 'unknown', 1],
    ['ask', 'failed', 0],
    ['review', 'failed', 0],
    ['review', 'completed', 1],
    ['review', 'completed', 1],
    ['ask', 'completed', 1],
  ]);
  expect((await repo.cli('job', jobOn('cart').id)).value).toMatchObject({
    stale: false,
    findings: [{ ...BUG, id: 'F1', by: ['chatgpt'] }, { title: 'Tone' }],
  });
  expect((await repo.cli('config', 'context_budget')).value).toBe(4000);
  expect((await repo.cli('history', 'cart')).value.markdown).toMatch(
    /changes_requested\*\* after round 1. Open findings: 2.*divided by 100.*Plan the tax/s,
  );
});

test('a topic goes on in its chat with only what changed, and gets its plan', async () => {
  configure({});
  repo.write(MENDED);
  script(approve);
  const job = await repo.review();
  expect(job).toMatchObject({
    round: 2,
    verdict: 'approved',
    fixed: [{ id: 'F1' }],
    findings: [{ id: 'F2', status: 'open' }],
  });
  expect(job.link).toBe(jobOn('cart').link);
  expect(lastSent()).toContain('totals include 20% tax');
  expect(lastSent()).not.toContain('+Unrelated notes');
});

test('a verdict on unchanged code stands, and silence does not close its finding', async () => {
  script(approve);
  expect(await repo.review({}, 'same')).toMatchObject({ verdict: 'changes_requested', messages: 0 });
  repo.write({ 'empty.txt': '' });
  expect(await repo.review({}, 'same')).toMatchObject({
    verdict: 'changes_requested',
    findings: expect.arrayContaining([expect.objectContaining({ id: 'F1', title: BUG.title })]),
    messages: 1,
  });
});

test('a question goes on in its chat', async () => {
  script('Because.');
  expect((await repo.ask({}, 'cart')).link).toBe(jobs.at(-1).link);
});

test('jobs that had not ended are resumed, and send nothing twice', async () => {
  // Another topic has reviewed the same bytes since.
  expect(await resume(jobOn('unsent').id)).toMatchObject({
    verdict: 'changes_requested',
    messages: 0,
  });
  script('Because.');
  expect(await resume(jobOn('question').id)).toMatchObject({ state: 'completed', answer: 'Because.' });

  model.received = [];
  repo.write({ 'large.txt': lines(200) });
  script('Received', approve);
  expect(await resume(jobOn('parts').id)).toMatchObject({ state: 'completed', messages: 2 });
  expect((await repo.cli('check', '--topic', 'parts')).value).toMatchObject({ unread: [], approved: false });
  expect(model.received.map(({ text }) => /^Part \d/m.exec(text)?.[0])).toEqual(['Part 2']);
});

test.each([
  ['ask', ['Why?', '--effort', 'pro'], { prompt: 'Why?', mode: 'ask', files: [], effort: 'pro' }],
  ['review', [], { scope: { type: 'uncommitted' }, reviewer: 'chatgpt' }],
  [
    'review',
    ['Tax', '--base', 'main', '--full'],
    { scope: { type: 'base', ref: 'main' }, reviewer: 'chatgpt', focus: 'Tax', full: true, mayReopen: true },
  ],
])('a key of %s %j still finds its job', async (kind, args, request) => {
  const { root, cli, ask } = project();
  script('Because.');
  const { id } = await ask({});
  mkdirSync(statePath('keys'), { recursive: true });
  writeFileSync(
    statePath('keys', digest(root, kind, 'once')),
    JSON.stringify({ format: 1, id, content: digest(null, request) }),
  );
  expect((await cli(kind, ...args, '--key', 'once')).value.id).toBe(id);
  expect((await cli(kind, ...args, '--key', 'once', '--model', 'other')).value.error.code).toBe('key_reused');
});
