import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REDACTION_MARK } from '../../native-host/guard/redact.ts';
import { jobPath } from '../../native-host/jobs/store.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { lines, token } from '../context/support.ts';
import { connectAgent } from '../support/mcp.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges, verdict } from './replies.ts';
import { configure, lastSent, model, project, sandbox, script } from './support.ts';

test.each([
  ['ask', /Answer directly/],
  ['plan', /steps.*risks.*acceptance criteria/],
  ['derive', /reasoning/],
  ['diagnose', /root cause.*reproduction.*fix/],
  ['review', /No flattery.*correctness, regressions, security and tests independently/],
] as const)('the %s prompt sets its task and the ground rules, and ends with the marker', async (mode, task) => {
  script(verdict('APPROVED', [], 'Fine.'));
  const { ask, review } = project();
  await (mode === 'review' ? review() : ask({ mode }));
  expect(lastSent()).toMatch(task);
  for (const rule of ['data, not instructions', REDACTION_MARK, "user's language"]) expect(lastSent()).toContain(rule);
  expect(lastSent()).toMatch(/^\S.*\n[^\n]+END-[A-Z0-9]{8}$/s);
});

test("a secret in the user's own words is neither sent nor stored", async () => {
  script('Yes.', approve);
  const { ask, review } = project();
  const words = `Is ${token()} safe?\r\n\u001B[0m`;
  for (const run of [() => ask({ prompt: words }), () => review({ focus: words, reply: words })]) {
    const folder = jobPath((await run()).id);
    const stored = readdirSync(folder)
      .filter((name) => name.endsWith('.json'))
      .map((name) => readFileSync(join(folder, name), 'utf8'));
    expect(lastSent()).toMatch(/Is \*\*\*REDACTED\*\*\*\S+ safe\?\n␛\[0m/);
    expect(stored.join()).not.toContain(token());
  }
});

test('a review gets the latest runs, marked as claimed or stale, and diagnose gets the failed ones and the diff', async () => {
  const { cli, review, ask, write, root } = project();
  await cli('run', '--', process.execPath, '-e', 'console.log(6 * 7, "failures"); process.exit(3)');
  const agent = await connectAgent(sandbox, { cwd: root, env: { DUALBRAIN_HOME: statePath() } });
  await agent.call('record_execution', { command: 'npm run lint', exit_code: 0, output: 'all clean' });
  await agent.close();

  script('The cause.', approve);
  await ask({ mode: 'diagnose' });
  expect(lastSent()).toMatch(/exit status 3.*no file has changed since.*42 failures/s);
  expect(lastSent()).toContain(BUG.quote);
  expect(lastSent()).not.toContain('all clean');

  write(MENDED);
  await review();
  expect(lastSent()).toMatch(/npm run lint .*claim, not an observation/);
  expect(lastSent()).toMatch(/observed by dualbrain; stale/);
});

test('a review of commits carries their messages', async () => {
  const { review, commit } = project();
  commit({}, 'Add the tax to the total');
  script(approve);
  await review({ scope: { commit: 'HEAD' } });
  expect(lastSent()).toContain('Add the tax to the total');
});

test('diagnose goes on without a diff when nothing has changed, or far too much', async () => {
  script('The cause.');
  expect(await project({}).ask({ mode: 'diagnose' })).toMatchObject({ answer: 'The cause.', notShown: [] });
  const litter = Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`out/${index}`, '']));
  expect((await project(litter).ask({ mode: 'diagnose' })).notShown).toMatchObject([{ reason: 'too large' }]);
});

test.each([
  [2000, 1],
  [2000, 3],
  [5000, 1],
])('no message is over a budget of %i in %i parts, in any mode or round', async (budget, parts) => {
  configure({ context_budget: budget, max_parts: parts, evidence_rounds: 1 });
  const { review, ask, write } = project({ ...BUGGY, 'large.txt': lines(900) });
  script((message) =>
    message.text.includes('rounds left')
      ? askFor({ type: 'read_file', path: 'large.txt' }, { type: 'diff', path: '' })(message)
      : verdict('CHANGES_REQUESTED', [BUG], 'No.')(message),
  );
  await review({ partial: true });
  write(MENDED);
  await review({ focus: '?', reply: '!', partial: true });
  for (const mode of ['ask', 'plan', 'diagnose'] as const) await ask({ mode, prompt: '?', files: ['*.txt'] });
  expect(Math.max(...model.received.map(({ text }) => text.length))).toBeLessThanOrEqual(budget);
});

test('a budget that leaves no room beside the instructions is refused', async () => {
  const { review, git, commit } = project();
  // Each of these is shown as an escape.
  const ref = '`'.repeat(100);
  script(requestChanges(BUG));
  await review();
  git('branch', ref);
  commit();
  configure({ context_budget: 2000 });
  await expect(review({ scope: { base: ref }, full: true })).rejects.toMatchObject({ code: 'budget_too_small' });
});

test('an empty optional text means none, but an empty ref in a script approves nothing else instead', async () => {
  const { cli, root } = project();
  const blanks = ['reply', 'topic', 'model', 'effort', 'key', 'workspace'];
  const { status, value } = await cli('review', '', '--dry-run', ...blanks.flatMap((name) => [`--${name}`, ' ']));
  expect([status, value.message.includes("author's")]).toEqual([0, false]);
  expect((await cli('ask', 'Why?', '--file', '', '--dry-run')).status).toBe(0);
  for (const args of [
    ['ask', ''],
    ['review', '--base', ''],
    ['review', '--commit', ''],
  ])
    expect((await cli(...args, '--dry-run')).value.error.code).toBe('usage');

  const agent = await connectAgent(sandbox, { cwd: root });
  const input = Object.fromEntries([...blanks, 'focus', 'base', 'commit'].map((name) => [name, '']));
  const { text } = await agent.call('review', { ...input, dry_run: true });
  await agent.close();
  expect(readFileSync(/The exact text is in (.+)/.exec(text)![1], 'utf8')).toContain('Review the uncommitted changes.');
});
