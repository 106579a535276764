import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { admitNew } from '../../native-host/jobs/admit.ts';
import { loadRunner } from '../../native-host/operations/runners.ts';
import { dismissFinding } from '../../native-host/review/rulings.ts';
import { approve, BUG, BUGGY, cart, requestChanges } from './replies.ts';
import { model, project, script, work } from './support.ts';

const NIT = { ...BUG, severity: 'P3', title: 'Magic number 100', detail: 'Name it.' };
const ELSEWHERE = { 'src/new.js': 'export const a = 1;\n' };
const dismiss = (job: any, id = 'F1') => dismissFinding(job, id, 'By design.', async () => true);

test.each([
  ['a graver one with its title', ELSEWHERE, { ...NIT, severity: 'P0' }],
  ['a graver one with its id', ELSEWHERE, { id: 'F1', severity: 'P0' }],
  ['another defect with its id', ELSEWHERE, { ...BUG, id: 'F1', severity: 'P3' }],
  ['one in other code with its id', cart('return eval(net);'), { ...NIT, id: 'F1', quote: 'return eval(net);' }],
  ['one in other code with its title', cart('return -100;'), { ...NIT, quote: 'return -100;' }],
])('a dismissed finding does not cover %s', async (_, edit, claim) => {
  const { review, write } = project();
  script(requestChanges(NIT), requestChanges(claim));
  await dismiss(await review());
  write(edit);
  expect(await review()).toMatchObject({
    verdict: 'changes_requested',
    findings: [{ id: 'F2', severity: claim.severity }],
    dismissed: [{ id: 'F1', title: NIT.title }],
  });
});

test("a second reviewer's defect on the same line is not merged into a dismissed one", async () => {
  const { review, write } = project();
  script((message) => (message.reviewer === 'chatgpt' ? requestChanges(NIT) : approve)(message));
  await dismiss(await review({ reviewer: 'both' }));
  write(ELSEWHERE);
  script((message) => requestChanges(message.reviewer === 'chatgpt' ? NIT : { ...BUG, severity: 'P2' })(message));
  expect(await review({ reviewer: 'both' })).toMatchObject({
    verdict: 'changes_requested',
    findings: [{ title: BUG.title, by: ['codex'] }],
    dismissed: [{ title: NIT.title }],
  });
});

test('dismissing one finding of two costs no message', async () => {
  const { review } = project();
  script(requestChanges(BUG, { ...NIT, line: 4, quote: 'const net' }));
  await dismiss(await review(), 'F2');
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1' }], messages: 0 });
});

test('an approval that rested on a dismissal ends with it, and `last` is the last review', async () => {
  const { review, ask, cli } = project();
  script(requestChanges(BUG), 'Because.');
  await dismiss(await review());
  const { id, verdict } = await review();
  await ask({});
  expect([verdict, (await cli('dismiss', 'last', 'F1', '--undo')).status]).toEqual(['approved', 0]);
  expect(await cli('job', id)).toMatchObject({
    status: 1,
    value: { verdict: 'changes_requested', findings: [{ id: 'F1' }], dismissed: [] },
  });
});

test.each([null, 'other'])(
  "a dismissal on the topic %s does not carry Codex's unguarded words to ChatGPT",
  async (topic) => {
    const { review, preview } = project();
    model.guarded = false;
    script(requestChanges({ ...BUG, title: 'Conflicts with the Initech purchase' }));
    await dismiss(await review({ reviewer: 'codex' }, topic));
    const { message } = await preview({ reviewer: 'chatgpt' });
    expect(message).toContain('Dismissed by a maintainer');
    expect(message).not.toContain('Initech');
  },
);

test.each(['cart', 'other'])('a dismissal follows its file to a new name, on the topic %s', async (topic) => {
  const { review, root } = project();
  script(requestChanges(BUG), requestChanges({ ...BUG, file: 'basket.js' }));
  await dismiss(await review());
  renameSync(join(root, 'src/cart.js'), join(root, 'basket.js'));
  expect(await review({}, topic)).toMatchObject({ verdict: 'approved', dismissed: [{ file: 'basket.js' }] });
});

test("a dismissal holds in the repository's other worktrees and subfolders, and in no other repository", async () => {
  const { review, root, git } = project();
  script(requestChanges(BUG));
  await dismiss(await review());
  git('worktree', 'add', '-q', `${root}-linked`);
  writeFileSync(`${root}-linked/src/cart.js`, BUGGY['src/cart.js']);
  for (const folder of [`${root}-linked`, join(root, 'src')]) {
    const order: any = { workspace: { root: folder, folder }, kind: 'review', topic: null, request: { scope: {} } };
    expect((await work(await admitNew(order, loadRunner))).verdict).toBe('approved');
  }
  expect((await project().review()).verdict).toBe('changes_requested');
});
