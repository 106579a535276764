import { expect, test } from 'vitest';
import { draftReview } from '../../native-host/pull-requests/draft.ts';
import { reviewMarkdown } from '../../native-host/review/output/markdown.ts';
import { reviewSarif } from '../../native-host/review/output/sarif.ts';
import { BUG } from '../review/replies.ts';

const HEAD = 'c'.repeat(40);
const PLACED = { scope: { type: 'base', ref: 'main' }, base: null, head: HEAD } as const;
const FILES = [{ filename: BUG.file, patch: '@@ -1,2 +1,5 @@\n…\n@@ -20 +23 @@ total\n…' }, { filename: 'huge.js' }];

const jobWith = (...findings: object[]): any => ({
  verdict: 'changes_requested',
  findings: findings.map((own, at) => ({
    ...BUG,
    id: `F${at}`,
    key: `k${at}`,
    verified: true,
    by: ['chatgpt'],
    ...own,
  })),
  reviewers: [{ name: 'chatgpt', effort: 'pro' }, { name: 'codex' }],
  notShown: [],
  notes: [],
});
const fix = (from: number, to: number) => ({ line: from, suggestion: 'a<b>(`x`)', replaces: { from, to } });

test.each([
  ['the last line of a hunk', { line: 5 }, { side: 'RIGHT', line: 5 }],
  ['a hunk of one line', { line: 23 }, { side: 'RIGHT', line: 23 }],
  ['a removed line', { line: 20, removed: true }, { side: 'LEFT', line: 20 }],
  [
    'a fix of several lines',
    fix(3, 5),
    { start_line: 3, line: 5, body: expect.stringContaining('suggestion\na<b>(`x`)\n') },
  ],
  ['a fix that leaves its hunk', fix(5, 6), { line: 5, body: expect.stringContaining('lines 5 to 6:\n\n```\na<b>') }],
  ['a line between hunks', { line: 6 }, undefined],
  ['a quote that is not in the code', { verified: false }, undefined],
  ['a file without a patch', { file: 'huge.js' }, undefined],
])('%s gets a line comment only where GitHub takes one', (_, finding, comment) => {
  const { comments, body } = draftReview(jobWith(finding), PLACED, FILES, [])!;
  expect(comments).toMatchObject(comment ? [comment] : []);
  expect(body.includes(BUG.title)).toBe(!comment);
});

test("a review too long for GitHub's limits is posted in turns, with each finding once", () => {
  const job = jobWith(...Array.from({ length: 80 }, (_, at) => ({ detail: `Detail ${at}: ${'x'.repeat(70_000)}` })));
  const posted: string[] = [];
  for (let draft; (draft = draftReview(job, PLACED, FILES, posted));) {
    expect(draft.comments.length).toBeLessThanOrEqual(30);
    posted.push(draft.body, ...draft.comments.map(({ body }) => body));
  }
  expect(Math.max(...posted.map(({ length }) => length))).toBeLessThan(65_536);
  const details = posted.join().match(/Detail \d+/g)!;
  expect([details.length, new Set(details).size]).toEqual([80, 80]);
});

test('the Markdown names the commit, the reviewers and their effort', () => {
  expect(reviewMarkdown(jobWith(), PLACED)).toContain(`Commit: ${HEAD}\n- Reviewer: ChatGPT (effort pro) and Codex`);
  expect(reviewMarkdown(jobWith(), { ...PLACED, scope: { type: 'uncommitted' } })).toContain('uncommitted work');
});

test('SARIF with findings can be uploaded though the review has gaps, and without any it never looks clean', () => {
  const notShown = [{ path: '.envrc', reason: 'withheld' }];
  const [found, none] = [jobWith({}), jobWith()].map((job) => (reviewSarif({ ...job, notShown }) as any).runs[0]);
  expect(found.invocations).toMatchObject([
    { executionSuccessful: true, toolExecutionNotifications: [{ level: 'error' }] },
  ]);
  expect(none.invocations).toMatchObject([{ executionSuccessful: false }]);
});

test('an approval of some paths says so, and does not stand in for one of the whole', () => {
  const whole = { ...jobWith(), verdict: 'approved' };
  const { body } = draftReview({ ...whole, paths: ['docs', 'src/*.js'] }, PLACED, FILES, [])!;
  expect(body).toMatch(/approved[^]*Reviewed: only `docs`, `src\/\*\.js`/);
  expect(draftReview(whole, PLACED, FILES, [body])?.body).not.toContain('only');
});
