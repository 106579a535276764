import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { approve, approveFixed, askFor, BUG, BUGGY, cart, MENDED, PNG, requestChanges, START } from './replies.ts';
import { configure, lastSent, model, project, sandbox, script } from './support.ts';

const audit = (...paths: string[]) => ({ scope: { audit: paths } });
const text = (input: string) => ({ scope: { document: { files: ['-'], input } } });
const file = (name: string) => ({ scope: { document: { files: [name] } } });

/** A project in which each file with the word Zebra is withheld, in one way or another. */
function secretive() {
  const secret = Array.from({ length: 12 }, (_, at) => `const partner${at} = "rival ${at} of Zebra";\n`).join('');
  const committed = {
    '.brainignore': 'private*\n',
    '.gitignore': 'local.js\n',
    '.gitattributes': 'crypt.js filter=git-crypt\n',
    'private.js': secret,
    'private-too.js': 'function moveOn() { return "Zebra has moved somewhere else"; }\n',
    'crypt.js': 'const name = "Zebra";\n',
  };
  const untracked = { 'copy.js': secret, 'local.js': 'Zebra();\n', 'dump.csv': 'name\nZebra\n', '.env': 'A=Zebra\n' };
  const repo = project(untracked, { ...START, ...committed });
  repo.git('mv', 'private-too.js', 'moved.js');
  symlinkSync('private.js', join(repo.root, 'link.js'));
  const withheld = ['private.js', 'crypt.js', 'copy.js', 'moved.js', 'link.js', '.env'];
  const names = [...withheld, 'local.js', 'dump.csv'];
  const requests = names.map((path) => ({ type: 'read_file', path }));
  script(askFor(...requests, { type: 'search', text: 'ebra' }, { type: 'diff' }), approve);
  return { ...repo, secret, withheld, names };
}

test('nothing withheld gets out through an audit, a document or their evidence', async () => {
  const audited = secretive();
  await audited.review(audit('.'));
  const { review, secret, withheld, names } = secretive();
  await review(text(`# Plan\nEdit ${names.join(', ')}, \`moveOn\` and \`partner1\`:\n\n${secret}`));
  for (const name of withheld) await expect(review(file(name))).rejects.toMatchObject({ code: 'file_refused' });
  expect(model.received.map((message) => message.text.includes('Zebra'))).toEqual([false, false, false, false]);
});

describe('an audit', () => {
  test('reads existing code whole, and a fix is a second round with only the difference', async () => {
    const { review, write, cli } = project({}, { ...START, ...BUGGY, 'other.js': 'export const unrelated = 1;\n' });
    script(requestChanges(BUG));
    const first = await review(audit('src'), null);
    expect(first).toMatchObject({ topic: 'audit src', verdict: 'changes_requested', findings: [{ verified: true }] });
    expect(lastSent()).toMatch(/You audit existing code[^]*1:\+export const TAX = 0.2/);
    expect(lastSent()).not.toContain(':+export const unrelated');
    expect(await review(audit('src'), null)).toMatchObject({ verdict: 'changes_requested', messages: 0 });

    write(MENDED);
    script(approveFixed('F1'));
    const second = await review({}, 'audit src');
    expect(second).toMatchObject({ verdict: 'approved', round: 2, fixed: [{ id: 'F1' }] });
    expect(lastSent()).toMatch(/-.*TAX \/ 100/);
    expect(lastSent()).not.toContain(':+export const TAX');
    expect((await cli('job', second.id)).value.stale).toBeFalsy();
    write({ 'src/new.js': 'export const unread = 1;\n' });
    expect((await cli('job', second.id)).value.stale).toBe(true);
  });

  test('neither blocks a change nor approves one', async () => {
    const { review, write, cli } = project({ 'src/new.js': 'export const fresh = 1;\n' }, { ...START, ...BUGGY });
    script(approve);
    await review(audit('src/new.js'), null);
    expect((await cli('check')).value).toMatchObject({ unread: ['src/new.js'] });

    script(requestChanges(BUG));
    await review(audit('src'), null);
    write({ 'src/cart.js': `${BUGGY['src/cart.js']}export const more = 1;\n` });
    script(approve);
    expect(await review()).toMatchObject({ verdict: 'approved', findings: [], messages: 1 });
    expect(lastSent()).not.toContain(BUG.title);
  });

  test("on a change's topic leaves that topic about its change", async () => {
    const { review, write } = project(MENDED);
    script(approve, requestChanges({ ...BUG, file: 'src/tax.js', line: 1, quote: 'export const TAX' }), approve);
    await review();
    await review(audit('src/tax.js'));
    write(cart('return net;'));
    expect(await review()).toMatchObject({ verdict: 'approved', findings: [], reviewed: 'the uncommitted changes' });
  });

  test("tells the reviewer that a finding's file was deleted", async () => {
    const { review, root } = project({}, { ...START, ...BUGGY });
    script(requestChanges(BUG), approve);
    await review(audit('src'));
    rmSync(join(root, 'src/cart.js'));
    expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
    expect(lastSent()).toContain('in a file that no longer exists');
    expect(lastSent()).not.toContain('No code has changed');
  });

  test('shows a file that was only moved, and nothing that is withheld or gone', async () => {
    const files = {
      ...START,
      '.gitignore': 'local.js\n',
      '.brainignore': 'private.js\n',
      'private.js': 'const merger = "with the rival";\n',
      'package-lock.json': '{}\n',
      'logo.png': PNG,
      'gone.js': 'const gone = 1;\n',
    };
    const { review, root, git } = project({ 'local.js': 'const ignored = 1;\n' }, files);
    git('mv', 'src/tax.js', 'src/rate.js');
    rmSync(join(root, 'gone.js'));
    script(approve);
    const { verdict, notShown } = await review(audit('.'));
    expect([verdict, notShown.map(({ path }: any) => path).sort()]).toEqual([
      'approved',
      ['logo.png', 'package-lock.json', 'private.js'],
    ]);
    expect(lastSent()).toContain('1:+export const TAX');
    expect(lastSent()).not.toMatch(/the rival|const ignored|const gone/);
  });

  test('goes in parts when it is large, and is not approved with code that cannot be shown', async () => {
    const long = (name: string) =>
      Array.from({ length: 300 }, (_, at) => `export const ${name}${at} = ${at};\n`).join('');
    const { review, write } = project({}, { 'a/one.js': long('one'), 'b/two.js': long('two') });
    configure({ context_budget: 16_000 });
    script(approve);
    expect(await review(audit('a', 'b'))).toMatchObject({ verdict: 'approved', messages: 2 });
    write({ 'a/blob.js': Buffer.from([0, 1, 2, 255, 0]) });
    expect(await review(audit('a', 'b'))).toMatchObject({ verdict: 'incomplete', messages: 0 });
  });

  test('refuses a path that matches nothing', async () => {
    await expect(project().review(audit('scr'))).rejects.toThrow('"scr" matches no file');
  });
});

describe('a document', () => {
  const PLAN = '# Plan\n\nMultiply by TAX / 100 in `total`, in src/cart.js.\n';
  const BETTER = '# Plan\n\nMultiply by 1 + TAX in `total`. An empty cart costs 0.\n';
  const WRONG = { ...BUG, file: '(document)', line: 3, quote: 'Multiply by TAX / 100', title: 'TAX is a fraction' };

  test("is checked against the repository, and becomes the topic's plan once it is approved", async () => {
    const { review, write } = project({});
    script(askFor({ type: 'read_file', path: 'src/tax.js' }), requestChanges(WRONG));
    const first = await review(text(PLAN));
    expect(first).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1', line: 3, verified: true }] });
    expect(model.received[0]!.text).toMatch(/reviewer of a plan[^]*export function total/);
    expect(lastSent()).toContain('a fraction, not a percentage');

    script(approveFixed('F1'));
    expect(await review(text(BETTER))).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
    expect(await review(text(BETTER))).toMatchObject({ verdict: 'approved', messages: 0 });

    write(BUGGY);
    script(requestChanges(BUG));
    expect(await review()).toMatchObject({ reviewed: 'the uncommitted changes', findings: [{ id: 'F2' }] });
    expect(lastSent()).toMatch(/The plan for this work[^]*An empty cart costs 0/);
  });

  test('that is rejected is no plan, blocks no code, and leaves the topic about its code', async () => {
    const { review, write, commit } = project();
    script(approve);
    await review();
    commit();
    script(requestChanges(WRONG));
    await review(text(PLAN));
    write(cart('return net;'));
    script(approve);
    const next = await review();
    expect(next).toMatchObject({ verdict: 'approved', findings: [], reviewed: expect.stringContaining('since') });
    expect(lastSent()).not.toContain('The plan for this work');
  });

  test('costs nothing when it is approved again, and is neither approved nor the plan once it is rejected', async () => {
    const { review, write, cli } = project(MENDED);
    script(approve);
    const { id } = await review(text(PLAN));
    await review();
    await review(text(PLAN));
    expect(await review()).toMatchObject({ verdict: 'approved', messages: 0 });

    script(requestChanges(WRONG), approve);
    await review({ ...text(PLAN), full: true });
    expect(await cli('job', id)).toMatchObject({ status: 1, value: { stale: true } });
    write(cart('return net;'));
    await review();
    expect(lastSent()).not.toContain('acceptance criterion');
  });

  test('that is approved on the trunk does not end the topic of rejected code', async () => {
    const { review, write, commit } = project();
    script(requestChanges(BUG), approve);
    await review({}, null);
    commit();
    await review(text(BETTER), null);
    write({ 'notes.txt': 'More\n' });
    expect(await review({}, null)).toMatchObject({ topic: 'main', verdict: 'changes_requested' });
  });

  test('in the project approves no change, and is stale once it is edited', async () => {
    const { review, write, cli } = project({ 'plan.md': BETTER });
    script(approve);
    const { id } = await review(file('plan.md'));
    expect((await cli('check')).value).toMatchObject({ unread: ['plan.md'] });
    expect((await cli('job', id)).value.stale).toBeFalsy();
    write({ 'plan.md': PLAN });
    expect((await cli('job', id)).value.stale).toBe(true);
  });

  test('passes the guard', async () => {
    const token = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
    const { review } = project({ '.env': 'A=1\n', 'empty.md': '\n' });
    const outside = join(sandbox.home, 'plan.md');
    writeFileSync(outside, PLAN);
    for (const name of ['.env', 'empty.md', 'missing.md', outside])
      await expect(review(file(name))).rejects.toMatchObject({ code: 'file_refused' });
    script(approve);
    await review(text(`${PLAN}Call it with ${token}.\n`));
    expect(lastSent()).not.toContain(token);
  });
});
