// `review --pr` with the real `gh` and git, against a stand-in for GitHub.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { approve, approveFixed, BUG, BUGGY, MENDED, requestChanges, START } from '../review/replies.ts';
import { NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { connectAgent } from '../support/mcp.ts';
import type { Files } from '../support/sandbox.ts';
import { runInTerminal } from '../support/terminal.ts';
import { REPOSITORY_URL, serveGitHub } from './github.ts';

const FIX = '  return net * (1 + TAX);';
const OUTSIDE = {
  ...BUG,
  severity: 'P2',
  file: 'src/tax.js',
  line: 1,
  quote: 'export const TAX = 0.2;',
  title: 'Fixed rate',
};
const REMOVED = { ...BUG, severity: 'P3', line: 4, quote: 'return 0;', title: 'An empty cart was free' };
const MINOR = {
  ...BUG,
  severity: 'P3',
  file: 'src/ship.js',
  line: 1,
  quote: 'export const FEE = 5;',
  title: 'No currency',
};
const SHIPPING = { 'src/ship.js': `${MINOR.quote}\n`, 'src/zone.js': 'export const ZONE = 1;\n' };

let rig: Rig;
beforeAll(async () => void (rig = await startRig({ page: NO_DELAYS })));
afterAll(() => rig.stop());
beforeEach(() => rig.reset());

/** The user's clone with work of their own in it, and a stranger's pull request, whose commits are on no branch. */
async function prepare() {
  const { sandbox } = rig;
  const fork = sandbox.repository(START);
  const bare = `${fork.root}.git`;
  fork.git('clone', '-q', '--bare', '.', bare);
  function forcePush(files: Files, message?: string) {
    fork.git('checkout', '-qB', 'work', 'main');
    fork.commit({ ...SHIPPING, ...files }, message);
    fork.git('push', '-qf', bare, 'HEAD:refs/pull/7/head');
    return fork.git('rev-parse', 'HEAD').trim();
  }
  const head = forcePush(BUGGY);
  const github = await serveGitHub(bare);
  onTestFinished(github.close);
  github.pull.title = 'A change';
  Object.assign(sandbox.env, github.env);

  const own = sandbox.repository();
  own.git('remote', 'add', 'origin', `${REPOSITORY_URL}.git`);
  own.git('pull', '-q', bare, 'main');
  own.write({ 'mine.js': 'const unfinished = true;\n' });
  const cli = (...args: string[]) => sandbox.json(args, { cwd: own.root });
  const post = (answer = 'y', watch?: (screen: string) => void) =>
    runInTerminal(sandbox, ['review', '--pr', '7', '--post'], { cwd: own.root, question: '[y/N]', answer, watch });
  return { ...own, github, head, forcePush, cli, post };
}

test("a fork's pull request is reviewed and posted once, and after a force-push only what changed", async () => {
  const { git, github, head, forcePush, cli, post } = await prepare();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  Object.assign(github.pull, { title: 'Add the tax', body: `Totals were net.\r\nTried with ${token}` });
  await cli('run', '--', 'echo', 'my own test run');
  const state = () => [git('branch', '-avv'), git('status', '-s'), git('tag'), git('config', '-l')];
  const before = state();
  const detail = 'Ask @octocat. Use `Array<number>`.';
  rig.site.reply(requestChanges({ ...BUG, detail, replacement: FIX }, OUTSIDE, REMOVED, MINOR));

  const first = await post();
  expect(first.screen).toMatch(/divided by 100[^]*with 3 line comments\?[^]*Posted: .*pullrequestreview-1/);
  const { text } = rig.site.messages[0]!;
  expect(text).toContain('Add the tax\n\nTotals were net.');
  expect(['unfinished', 'my own test run', token].filter((words) => text.includes(words))).toEqual([]);
  expect([first.status, state()]).toEqual([1, before]);
  const [review] = github.reviews;
  expect(review.commit_id).toBe(head);
  expect(review.body).toMatch(new RegExp(`changes requested[^]*${head}[^]*ChatGPT[^]*Fixed rate`));
  expect(review.comments).toMatchObject([
    { path: BUG.file, side: 'RIGHT', line: 5, body: expect.stringContaining(`\`\`\`suggestion\n${FIX}\n\`\`\``) },
    { path: BUG.file, side: 'LEFT', line: 4 },
    { path: MINOR.file, side: 'RIGHT', line: 1 },
  ]);
  expect(review.comments[0].body).toContain('Ask @\u2060octocat. Use `Array<number>`.');

  expect((await post()).screen).toContain('has this review already');
  expect([github.reviews.length, rig.site.messages.length]).toEqual([1, 1]);

  const mended = forcePush(MENDED);
  rig.site.reply(approveFixed('F1'));
  expect((await post()).status).toBe(0);
  expect(rig.site.messages[1]!.text).toContain(FIX);
  expect(rig.site.messages[1]!.text).not.toContain('+export const ZONE');
  expect(github.reviews[1]).toMatchObject({ commit_id: mended, comments: [] });
  expect(github.reviews[1].body).toMatch(/approved[^]*Still open[^]*No currency/);

  const reworded = forcePush(MENDED, 'The same edits in another commit');
  expect((await post()).status).toBe(0);
  expect([github.reviews[2].commit_id, rig.site.messages.length]).toEqual([reworded, 2]);
});

test('a review that failed, is stale or is not confirmed posts nothing, and an agent cannot post', async () => {
  const { root, git, github, forcePush, cli, post } = await prepare();
  expect((await cli('review', '--pr', '7', '--post')).value.error.code).toBe('confirmation_needed');
  expect((await cli('review', '--pr', '8')).value.error.message).toContain('Could not resolve to a PullRequest');
  expect((await cli('review', '--pr', '7', '--branch')).value.error.code).toBe('usage');
  const agent = await connectAgent(rig.sandbox, { cwd: root });
  onTestFinished(() => agent.close());
  expect((await agent.call('review', { pr: 7, post: true })).text).toContain('confirmation_needed');
  expect((await agent.call('review', { pr: 7, dry_run: true })).text).toContain("the pull request's description");
  git('config', 'core.sshCommand', 'touch started');
  expect((await agent.call('review', { pr: 7 })).text).toContain('core.sshcommand');
  expect([rig.site.messages, existsSync(join(root, 'started'))]).toEqual([[], false]);

  rig.site.reply('I would rather not say.');
  expect((await post()).screen).toContain('Nothing was posted: the review did not finish');
  rig.site.reply(approve);
  expect(await post('n')).toMatchObject({ status: 1, screen: expect.stringContaining('did not confirm') });
  let pushed: string | undefined;
  const stale = await post('y', (screen) => screen.includes('[y/N]') && (pushed ??= forcePush(MENDED)));
  expect(stale).toMatchObject({ status: 1, screen: expect.stringContaining('the review is stale') });
  expect(github.reviews).toEqual([]);
});
