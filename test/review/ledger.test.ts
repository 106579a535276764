// An approval belongs to the code: what counts as read, where a finding counts, and what `check` says.
import { appendFileSync, chmodSync, readdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobPath } from '../../native-host/jobs/store.ts';
import { repositoryOf } from '../../native-host/review/ledger/dismissals.ts';
import { ledgerPath } from '../../native-host/review/ledger/store.ts';
import { claimRun } from '../../native-host/runs/record.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { lines } from '../context/support.ts';
import { connectAgent } from '../support/mcp.ts';
import { approve, approveFixed, BUG, BUGGY, cart, MENDED, PNG, requestChanges, says, START } from './replies.ts';
import { configure, killPoint, lastSent, model, project, sandbox, script, work } from './support.ts';

const P0 = { ...BUG, severity: 'P0' };
const COMMENTED = { 'src/cart.js': `${BUGGY['src/cart.js']}// A comment\n` };
const NOTES = { 'notes.txt': 'Unrelated notes\n' };
const branch = { scope: { branch: true } };

/** On the branch `feature`. `moveTrunk` commits to main without touching the files on disk. */
function feature(change: Record<string, string> = BUGGY, files = START) {
  const repo = project({}, files);
  const trunk = `${repo.root}-trunk`;
  repo.git('checkout', '-qb', 'feature');
  repo.git('worktree', 'add', '-q', trunk, 'main');
  repo.write(change);
  function moveTrunk(name = 'theirs.js', text = 'theirs();\n') {
    writeFileSync(join(trunk, name), text);
    repo.git('-C', trunk, 'add', '-A');
    repo.git('-C', trunk, 'commit', '-qm', 'Theirs');
  }
  return { ...repo, moveTrunk };
}
type Feature = ReturnType<typeof feature>;

describe('a finding follows its code', () => {
  test.each([null, 'other'])('to the topic %s, with nothing sent for the same bytes', async (topic) => {
    const { review, write } = feature();
    script(requestChanges(P0), approve);
    await review();
    expect(await review({}, topic)).toMatchObject({ verdict: 'changes_requested', findings: [P0], messages: 0 });
    write(NOTES);
    expect(await review({}, topic)).toMatchObject({ verdict: 'changes_requested', findings: [P0], messages: 1 });
    expect(lastSent()).toContain(P0.title);
  });

  test('into another worktree and an edited file, and not into other work on that file', async () => {
    const { review, write, root, cli } = feature();
    script(requestChanges(P0));
    await review();
    writeFileSync(`${root}-trunk/src/cart.js`, COMMENTED['src/cart.js']);
    expect((await cli('check', '--workspace', `${root}-trunk`)).value.findings).toMatchObject([P0]);
    write(cart('return 42;'));
    expect((await cli('check')).value).toMatchObject({ findings: [], unread: ['src/cart.js'] });
  });

  test.each<[string, (repo: Feature) => () => unknown]>([
    ['a stash', ({ git }) => (git('stash', '-q'), () => git('stash', 'pop', '-q'))],
    [
      'another branch',
      ({ git, commit }) => (commit(), git('checkout', '-qb', 'other', 'main'), () => git('checkout', '-q', 'feature')),
    ],
    ['a fix that is undone, beside a comment', ({ write }) => (write(MENDED), () => write(COMMENTED))],
  ])('back after %s', async (_, leave) => {
    const repo = feature();
    script(requestChanges(P0), approveFixed('F1'));
    await repo.review();
    const comeBack = leave(repo);
    repo.write(NOTES);
    expect((await repo.review()).verdict).toBe('approved');
    comeBack();
    expect(await repo.cli('check', '--topic', 'cart')).toMatchObject({ status: 1, value: { findings: [P0] } });
  });

  test.each([{ fixed: [] }, { unresolved: ['F1'] }])('and outlives an edit and the answer %j', async (fields) => {
    const { review, write, cli } = feature();
    script(requestChanges(P0), says('CHANGES_REQUESTED', fields));
    await review();
    write(cart('return net * (1 + TAX / 1000);'));
    expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1' }], fixed: [] });
    expect(await cli('check')).toMatchObject({ status: 1, value: { findings: [{ id: 'F1' }] } });
  });

  test('from a part whose worker was then killed', async () => {
    configure({ context_budget: 9000 });
    const { review, write } = feature({ 'lib/a.js': lines(200, 'first'), 'lib/b.js': lines(200, 'second'), ...BUGGY });
    let kill: (() => void) | undefined;
    const ended = new Promise<void>((resolve) => (model.onClose = () => ((kill ??= killPoint()), resolve())));
    script(async (message) =>
      message.text.includes(BUG.quote) ? requestChanges(P0)(message) : (await ended, approve(message)),
    );
    await review();
    kill!();
    write(NOTES);
    script(approve);
    expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [P0] });
  });

  test('and three with one title stay three', async () => {
    const three = ['In a', 'In b', 'In c'].map((detail) => ({ ...P0, line: null, quote: '', detail }));
    const { review, write } = feature();
    script(requestChanges(...three));
    expect((await review()).findings).toMatchObject(three);
    write(NOTES);
    expect((await review()).findings).toMatchObject(three.map((_, index) => ({ id: `F${index + 1}` })));
  });
});

describe('nothing is sent', () => {
  test('for the same bytes as uncommitted, staged, a commit, a branch or another topic', async () => {
    const { review, git, cli } = feature({ ...MENDED, ...NOTES });
    script(approve);
    await review({}, null);
    git('add', '-A');
    const results = [await review({ scope: { staged: true } })];
    git('commit', '-qm', 'Work');
    for (const scope of [{ commit: 'HEAD' }, { base: 'main' }, { branch: true }])
      results.push(await review({ scope }, 'other'));
    expect(results).toMatchObject(results.map(() => ({ verdict: 'approved', messages: 0 })));
    expect((await cli('jobs', '--workspace', '.')).value.at(-1).topic).toBe('feature');
  });

  test.each([['rebase'], ['merge', '--no-edit']])(
    'after a clean %s, and the fix alone after that',
    async (...update) => {
      const { review, commit, git, moveTrunk, write, cli } = feature({ ...MENDED, ...NOTES });
      script(approve);
      const first = await review({}, null);
      commit();
      moveTrunk();
      git(...update, '-q', 'main');
      expect(await review({}, null)).toMatchObject({
        verdict: 'approved',
        messages: 0,
        notes: [expect.anything(), expect.stringContaining('base has moved')],
      });
      expect([(await cli('job', first.id)).status, (await cli('check')).status]).toEqual([0, 0]);
      write(cart('return Math.round(net * (1 + TAX));'));
      await review({}, null);
      expect(lastSent()).toMatch(/only what changed[^]*Math\.round/);
      expect(lastSent()).not.toMatch(/\+Unrelated|theirs\(|return 0/);
    },
  );

  test('but a file that the trunk has changed too', async () => {
    const long = lines(30);
    const { review, commit, git, moveTrunk } = feature({ 'long.txt': `${long}Ours\n`, ...NOTES }, {
      ...START,
      'long.txt': long,
    } as any);
    script(approve);
    await review(branch);
    commit();
    moveTrunk('long.txt', `Theirs\n${long}`);
    git('rebase', '-q', 'main');
    expect(await review()).toMatchObject({ verdict: 'approved', messages: 1 });
    expect(lastSent().match(/^\d+:\+.*/gm)).toEqual(['32:+Ours']);
  });

  test('for a branch whose commits were each approved, nor after a restack', async () => {
    const { review, commit, git, write, cli } = feature(MENDED);
    script(approve);
    for (const edit of [{}, cart('return 1;'), NOTES]) {
      write(edit);
      git('add', '-A');
      await review({ scope: { staged: true } }, JSON.stringify(Object.keys(edit)));
      commit();
    }
    expect((await cli('check')).value.verdict).toBe('approved');
    git('checkout', '-qb', 'top');
    commit({ 'top.js': 'top();\n' });
    await review({ scope: { base: 'feature' } }, null);
    git('checkout', '-q', 'feature');
    commit({ 'notes.txt': 'Reworded\n' });
    git('rebase', '-q', 'feature', 'top');
    expect(await review({}, null)).toMatchObject({
      verdict: 'approved',
      messages: 0,
      notes: expect.arrayContaining([expect.stringMatching(/not reviewed: notes\.txt/)]),
    });
  });

  test('for a passing run, a new picture or an empty dotfile, and once for a failing run', async () => {
    const { review, write, workspace, root } = feature({ ...MENDED, '.bashrc': '' });
    script(approve);
    await review();
    const run = (exitCode: number) => claimRun(workspace, { command: 'npm test', exitCode });
    const steps: (() => unknown)[] = [
      () => run(0),
      () => run(0),
      () => write({ 'a.png': PNG }),
      () => rmSync(join(root, '.bashrc')),
      () => run(1),
      () => run(1),
    ];
    const sent = [];
    for (const step of steps) sent.push((await step(), await review()).messages);
    expect(sent).toEqual([0, 0, 0, 0, 1, 0]);
  });

  test('by the second of two topics that review the same bytes at once', async () => {
    const { submit } = feature();
    script(approve);
    await Promise.all([await submit(), await submit({ reviewer: 'both' }, 'other')].map(work));
    expect(model.received.map(({ reviewer }) => reviewer).sort()).toEqual(['chatgpt', 'codex']);
  });
});

describe('a later round', () => {
  test('has what was edited, added, renamed or left out since, and nothing else', async () => {
    const start = Object.fromEntries(
      ['fixed.ts', 'same.ts', 'reverted.ts', 'later.ts', 'run.sh'].map((name) => [name, 'a\n']),
    );
    const edits = {
      'fixed.ts': 'bug\n',
      'same.ts': 'b\n',
      'also.ts': 'c\n',
      'kept.ts': 'd\n',
      'more.ts': 'e\n',
      'reverted.ts': 'b\n',
      'dropped.ts': 'new\n',
      'first.ts': lines(9),
    };
    const { review, write, root, preview } = project(edits, start);
    script(approve);
    await review();
    write({ 'fixed.ts': 'fix\n', 'reverted.ts': 'a\n', 'later.ts': 'c\n' });
    rmSync(join(root, 'dropped.ts'));
    renameSync(join(root, 'first.ts'), join(root, 'second.ts'));
    chmodSync(join(root, 'run.sh'), 0o755);
    const { files } = await preview();
    expect(
      files
        .filter(({ role }) => role === 'change')
        .map(({ path, status, added, removed }: any) => `${path} ${status} +${added} -${removed}`)
        .sort(),
    ).toEqual([
      'dropped.ts deleted +0 -1',
      'fixed.ts modified +1 -1',
      'later.ts modified +1 -1',
      'reverted.ts modified +1 -1',
      'run.sh modified +0 -0',
      'second.ts renamed +0 -0',
    ]);
  });

  test('shows whole what the earlier one could not, and nothing that is withheld now', async () => {
    const { review, write } = project(
      { '.brainignore': 'a.ts\n', 'a.ts': 'hidden then\n', 'b.ts': 'shown then\n', ...NOTES },
      { 'a.ts': 'a\n', 'b.ts': 'b\n' },
    );
    script(approve);
    await review();
    write({ '.brainignore': 'b.ts\n', 'b.ts': 'b\n' });
    await review();
    expect([lastSent().includes('+hidden then'), lastSent().includes('shown then')]).toEqual([true, false]);
  });

  test('keeps the paths, the reviewers and the effort', async () => {
    const { review, write } = feature({ ...BUGGY, ...NOTES });
    script(approve);
    await review({ scope: { paths: ['src'] }, reviewer: 'both', effort: 'high' });
    write(MENDED);
    expect(await review()).toMatchObject({
      paths: ['src'],
      reviewers: [{ name: 'chatgpt', effort: 'high' }, { name: 'codex' }],
      messages: 2,
    });
  });

  test('sends the whole change if the copy of the last one is lost, and blames no repository', async () => {
    const { review, write } = feature({ ...BUGGY, ...NOTES });
    script(approve);
    const { id } = await review();
    rmSync(jobPath(id, 'snapshot/objects'), { recursive: true });
    write(MENDED);
    expect(await review()).toMatchObject({ verdict: 'approved', error: null });
    expect(lastSent()).toContain('-  return 0;');
  });
});

describe('an approval is stale', () => {
  test('after any edit or new file, and not after a touch or a commit', async () => {
    const { review, write, root, git, commit, cli } = project(
      { 'a.ts': 'two\r\n' },
      { 'a.ts': 'one\n', '.gitignore': '*.log\n' },
    );
    git('config', 'core.autocrlf', 'true');
    script(approve);
    const { id } = await review();
    const isStale = async (action: () => unknown) => (
      action(),
      (await sandbox.json(['job', id], { env: { DUALBRAIN_HOME: statePath() } })).value.stale
    );
    expect(await isStale(() => (utimesSync(join(root, 'a.ts'), 1, 1), write({ 'debug.log': 'x' })))).toBe(false);
    expect(await isStale(() => write({ 'a.ts': 'owt\r\n' }))).toBe(true);
    expect(await isStale(() => write({ 'a.ts': 'one\n' }))).toBe(true);
    expect(await isStale(() => commit({ 'a.ts': 'two\r\n' }))).toBe(false);
    expect(await isStale(() => commit({ 'c.ts': 'new\n' }))).toBe(true);
    expect((await cli('check')).value.unread).toEqual(['c.ts']);
    expect(await isStale(() => rmSync(root, { recursive: true }))).toBe(true);
  });

  test('once a staged version that it did not see is committed', async () => {
    const { review, git, write, cli } = feature();
    git('add', '-A');
    write(MENDED);
    script(approve);
    const { id, notes } = await review();
    expect(notes).toEqual([expect.stringMatching(/Another version is staged.*src\/cart\.js/)]);
    const statuses = async () => [(await cli('job', id)).status, (await cli('check')).status];
    git('commit', '-qm', 'The bug');
    expect(await statuses()).toEqual([1, 1]);
    git('commit', '-qam', 'The fix');
    expect(await statuses()).toEqual([0, 0]);
  });

  test('once an amend adds a file to the commit', async () => {
    const { review, git, write, commit, cli } = feature();
    commit();
    script(approve);
    const { id } = await review({ scope: { commit: 'HEAD' } });
    write(NOTES);
    expect((await cli('job', id)).status).toBe(0);
    git('add', '-A');
    git('commit', '-q', '--amend', '--no-edit');
    expect((await cli('job', id)).status).toBe(1);
  });
});

describe('the base', () => {
  const changed = ({ files }: any) => files.filter(({ role }: any) => role === 'change').map(({ path }: any) => path);

  test('is the remote trunk where the local one lags behind', async () => {
    const { git, moveTrunk, preview, root } = feature();
    moveTrunk();
    git('update-ref', 'refs/remotes/origin/main', 'main');
    git('merge', '-q', '--ff-only', 'origin/main');
    git('-C', `${root}-trunk`, 'reset', '-q', '--hard', 'HEAD~');
    for (const scope of [{ since: 'main' }, { branch: true }])
      expect(changed(await preview({ scope }))).toEqual(['src/cart.js']);
  });

  test('is the trunk in the middle of merging it', async () => {
    const { git, moveTrunk, preview, commit, write } = feature({ 'both.txt': 'Ours\n' });
    commit();
    moveTrunk();
    moveTrunk('both.txt', 'Theirs\n');
    expect(() => git('merge', '-q', 'main')).toThrow('merge');
    write({ 'both.txt': 'Ours and theirs\n' });
    git('add', '-A');
    for (const scope of [{}, { staged: true }, { branch: true }])
      expect(changed(await preview({ scope }))).toEqual(['both.txt']);
  });

  test("never passes a colleague's commit on the branch", async () => {
    const { git, review, commit, write } = feature(NOTES);
    git('config', 'user.email', 'me@example.com');
    script(approve);
    await review();
    write({ 'theirs.js': 'backdoor();\n' });
    git('add', 'theirs.js');
    git('commit', '-qm', 'Theirs', '--author=Someone <other@example.com>');
    git('update-ref', 'refs/remotes/origin/feature', 'HEAD');
    commit();
    await review();
    expect(lastSent()).toContain('+backdoor();');
  });
});

describe('check', () => {
  test('names what is unread and what is open, to a person and to an agent, and sends nothing', async () => {
    const { review, write, root, cli } = project({ 'logo.png': PNG });
    expect(await cli('check')).toMatchObject({ status: 0, value: { verdict: 'nothing_to_review' } });
    write(BUGGY);
    script(requestChanges(P0));
    await review({ reviewer: 'codex' });
    write(NOTES);
    expect(await cli('check')).toMatchObject({
      status: 1,
      value: {
        approved: false,
        unread: ['notes.txt'],
        findings: [P0],
        reviewers: [{ name: 'codex' }],
        workspace: root,
      },
    });
    const agent = await connectAgent(sandbox, { cwd: root, env: { DUALBRAIN_HOME: statePath() } });
    expect((await agent.call('check', {}).finally(agent.close)).text).toMatch(
      /^Not approved[^]*Unread:\n {2}notes\.txt[^]*untrusted[^]*P0 src\/cart\.js:5/,
    );
    expect(model.received).toHaveLength(1);
  });

  test('is not passed by code that a new rule hides', async () => {
    const { review, write, cli } = feature({ ...MENDED, '.gitignore': 'evil.js\n' });
    script(approve);
    await review();
    write({ 'evil.js': 'evil();\n' });
    expect(await cli('check')).toMatchObject({ status: 1, value: { notShown: [{ path: 'evil.js' }] } });
  });

  test('passes over a line that was cut off, and refuses a damaged one', async () => {
    const { review, root, cli, write } = feature();
    script(requestChanges(P0), requestChanges('F1'));
    await review();
    const path = ledgerPath(repositoryOf(root));
    appendFileSync(path, '{"format":3,"id":"half');
    write(NOTES);
    expect((await review()).findings).toMatchObject([P0]);
    appendFileSync(path, '{}\n');
    expect((await cli('check')).value.error).toMatchObject({
      code: 'damaged_record',
      message: expect.stringContaining('Line 4'),
    });
  });
});

test("prune keeps a live branch's last round and every approval, and no job of a deleted branch", async () => {
  const { review, git, commit, write, cli } = feature({ ...MENDED, ...NOTES });
  script(approve);
  const kept = await review({}, null);
  commit();
  git('checkout', '-qb', 'gone', 'main');
  commit({ 'gone.js': 'gone();\n' });
  const gone = await review(branch, null);
  git('checkout', '-q', 'feature');
  git('branch', '-qD', 'gone');
  await cli('prune');
  const jobs = readdirSync(statePath('jobs'));
  expect([jobs.includes(kept.id), jobs.includes(gone.id), (await cli('check')).status]).toEqual([true, false, 0]);
  write(cart('return 1;'));
  await review({}, null);
  expect(lastSent()).toContain('only what changed');
  await cli('prune', '--all');
  expect(readdirSync(statePath('ledgers'))).toEqual([]);
});
