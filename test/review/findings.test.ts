import { chmodSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answeredBy } from '../../native-host/review/findings/ids.ts';
import { dismissFinding, undoDismissal } from '../../native-host/review/rulings.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { Failure } from '../../shared/errors/index.ts';
import { lines } from '../context/support.ts';
import { connectAgent } from '../support/mcp.ts';
import { runInTerminal } from '../support/terminal.ts';
import {
  approve,
  approveFixed,
  BUG,
  BUGGY,
  cart,
  fenced,
  MENDED,
  requestChanges,
  says,
  verdict,
  withdraw,
} from './replies.ts';
import { lastSent, model, project, resume, sandbox, script } from './support.ts';

const NOTE = { severity: 'P3', file: 'notes.txt', line: 1, quote: 'Unrelated notes', title: 'Typo', detail: '' };
const yes = async () => true;

async function withFindings(...findings: object[]) {
  const topic = project({ ...BUGGY, 'notes.txt': 'Unrelated notes\n' });
  script(requestChanges(...findings));
  return { ...topic, first: await topic.review() };
}

test.each([
  ['an empty file', { 'empty.txt': '' }, {}, approve, 'changes_requested'],
  ['a reply to another finding', {}, { reply: 'F2 is intended.' }, approve, 'changes_requested'],
  ['no change, though it is listed as fixed', {}, { full: true }, approveFixed('F1'), 'changes_requested'],
  [
    'a fix elsewhere that the reviewer accepts',
    { 'src/tax.js': 'export const TAX = 20;\n' },
    {},
    approveFixed('F1'),
    'approved',
  ],
  ['a change of its file', MENDED, {}, approve, 'approved'],
  ['a reply to it', {}, { reply: 'f1: TAX is a percentage.' }, approve, 'changes_requested'],
  ['a reply, and calls fixed', {}, { reply: 'F1: thanks.' }, approveFixed('F1'), 'changes_requested'],
  ['no reply, and withdraws', {}, { full: true }, withdraw('F1'), 'changes_requested'],
  ['a reply to another finding, and withdraws', {}, { reply: 'F2 is meant.' }, withdraw('F1'), 'changes_requested'],
  ['a reply to it, and withdraws', {}, { reply: 'f1: TAX is a percentage.' }, withdraw('F1'), 'approved'],
])('a P1 that the reviewer leaves out after %s', async (_, files, request, reply, outcome) => {
  const { review, write } = await withFindings(BUG, NOTE);
  write(files);
  script(reply);
  expect((await review(request)).verdict).toBe(outcome);
});

test('three findings in one file that are fixed one a round block nothing', async () => {
  const file = (...mended: number[]) => ({
    'a.txt': lines(9).replaceAll(/number (\d)/g, (all, at) => (mended.includes(+at) ? 'mended' : all)),
  });
  const at = (line: number) => ({ ...BUG, file: 'a.txt', line, quote: `line number ${line}`, title: `Bug ${line}` });
  const { review, write } = project(file());
  script(
    requestChanges(at(2), at(4), at(6)),
    says('CHANGES_REQUESTED', { findings: ['F2', 'F3'], fixed: ['F1'] }),
    says('CHANGES_REQUESTED', { findings: ['F3'], fixed: ['F2'] }),
    approve,
  );
  const states = [await review()];
  for (const mended of [[2], [2, 4], [2, 4, 6]]) states.push((write(file(...mended)), await review()));
  expect(states.map(({ state, findings, notes }) => [state, findings.length, notes])).toEqual(
    [3, 2, 1, 0].map((open) => ['completed', open, []]),
  );
});

test.each([
  ['in another file', NOTE],
  ['in the same file', { ...NOTE, file: BUG.file, quote: 'import { TAX }' }],
])('a new finding %s that reuses an id leaves the old one as it is', async (_, typo) => {
  const { review, write } = await withFindings(BUG);
  write({ 'other.txt': 'More\n' });
  script(verdict('APPROVED', [{ ...typo, id: 'F1' }]));
  expect((await review()).findings).toMatchObject([
    { id: 'F1', severity: 'P1', title: BUG.title },
    { id: 'F2', severity: 'P3', title: 'Typo' },
  ]);
});

test('a suspicion beside a request for evidence gives way to the conclusion, and stays if there is none', async () => {
  const suspect = ({ marker }: any) =>
    fenced({ marker, verdict: 'CHANGES_REQUESTED', findings: [BUG], evidence: [{ type: 'list' }] });
  script(suspect, approve);
  expect(await project().review()).toMatchObject({ verdict: 'approved', findings: [] });
  script(suspect, 'Hm.');
  expect(await project().review()).toMatchObject({ verdict: 'incomplete', findings: [BUG] });
});

test('a reply that stays unusable still reaches the user', async () => {
  script(verdict('SO_SO'));
  expect(await project().review()).toMatchObject({ verdict: 'incomplete', answer: expect.stringContaining('SO_SO') });
});

test('a job that never sent is not resumed once a later one has reviewed newer code', async () => {
  const { review, write, cli } = project(MENDED);
  model.refusal = new Failure('signed_out');
  const early = await review();
  write(BUGGY);
  script(requestChanges(BUG), approve);
  await review();
  expect(await resume(early.id)).toMatchObject({ state: 'failed', error: { code: 'files_changed' }, messages: 0 });
  expect(model.received).toHaveLength(1);
  expect((await cli('history', 'cart')).value.markdown).toContain(
    '**changes_requested** after round 1. Open findings: 1.',
  );
});

test('what a late answer found ends an approval of the same code', async () => {
  const { review, cli } = project();
  const lost = () => Promise.reject(new Failure('outcome_unknown'));
  script(lost, lost, approve, approve, requestChanges(BUG), requestChanges('F1'));
  const [first, second] = [await review({ focus: 'The sum' }), await review({ focus: 'The tax' })];
  const approved = await review();
  await resume(first.id);
  expect((await cli('job', approved.id)).status).toBe(0);
  await resume(second.id);
  expect(await cli('job', approved.id)).toMatchObject({ status: 1, value: { stale: true } });
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [BUG] });
});

test('an agent is told first that an approval no longer holds', async () => {
  const { review, write, root } = project();
  script((message) => (write(MENDED), approve(message)));
  const { id } = await review();
  const agent = await connectAgent(sandbox, { cwd: root, env: { DUALBRAIN_HOME: statePath() } });
  expect((await agent.call('get_job', { id }).finally(agent.close)).text).toMatch(/^This approval no longer holds/);
});

test('only a person on a terminal can dismiss a finding, and it then costs no message to go on', async () => {
  const { first, review, cli, root } = await withFindings(BUG);
  const args = ['dismiss', 'last', 'f1', '--reason', 'By design.'];
  const user = { ...sandbox, env: { ...sandbox.env, DUALBRAIN_HOME: statePath() } };
  expect((await cli(...args)).value.error.code).toBe('confirmation_needed');
  expect((await cli('dismiss', 'last', 'F9', '--reason', 'x')).value.error.code).toBe('no_such_finding');
  expect((await cli('dismiss', 'last', 'F1')).value.error.code).toBe('usage');
  expect((await runInTerminal(user, args, { question: '[y/N]', answer: 'n', cwd: root })).status).toBe(2);
  expect((await runInTerminal(user, args, { question: '[y/N]', answer: 'y', cwd: root })).status).toBe(0);

  const dismissed = [{ id: 'F1', status: 'dismissed', reason: 'By design.' }];
  expect((await cli('job', first.id)).value).toMatchObject({ findings: [], dismissed });
  expect(await review()).toMatchObject({ verdict: 'approved', findings: [], dismissed, messages: 0 });
  expect((await cli('history', 'cart')).value.markdown).toMatch(/P1 F1.*Dismissed by a person\n\n- F1: .*By design/s);
  expect((await cli('dismissals')).value).toMatchObject(dismissed);

  expect((await cli('dismiss', first.id, 'F1', '--undo')).status).toBe(0);
  expect(await review()).toMatchObject({ verdict: 'changes_requested', findings: [{ id: 'F1' }], messages: 0 });
});

test('the project remembers a dismissal while its code stands, and no other defect hides behind it', async () => {
  const { review, write, root } = project();
  script(requestChanges(BUG));
  const first = await review({}, null);
  await dismissFinding(first, 'F1', 'By design.', yes);

  const again = { full: true };
  script(requestChanges({ ...BUG, title: 'Tax divided by 100 a second time' }));
  expect(await review(again, 'other')).toMatchObject({ verdict: 'approved', dismissed: [{ reason: 'By design.' }] });
  expect(lastSent()).toMatch(/do not report it again\n.*\n.*By design/);
  await undoDismissal(root, first.id, 'F1');
  expect((await review({}, 'other')).verdict).toBe('changes_requested');
  await dismissFinding(first, 'F1', 'By design.', yes);

  script(requestChanges(BUG));
  write(cart(`${BUG.quote} // reworked`));
  expect((await review({}, 'third')).findings).toContainEqual(expect.objectContaining(BUG));
  expect(lastSent()).not.toContain('By design');

  write(BUGGY);
  for (const other of [{ title: 'Prices can overflow', detail: 'A huge cart.' }, { severity: 'P0' }]) {
    script(requestChanges({ ...BUG, ...other }));
    expect((await review(again, null)).findings).toContainEqual(expect.objectContaining(other));
  }
});

test('dismissing the finding that blocks a topic opens it', async () => {
  const { review, write } = await withFindings(BUG);
  script(requestChanges('F1'));
  write(cart(`${BUG.quote} // once`));
  await review();
  write(cart(`${BUG.quote} // twice`));
  const blocked = await review();
  expect(blocked.state).toBe('blocked');
  await dismissFinding(blocked, 'F1', 'By design.', yes);
  write({ 'notes.txt': 'More\n' });
  script(approve);
  expect(await review()).toMatchObject({ state: 'completed', verdict: 'approved' });
});

test('asked only to restate, a reviewer cannot take back its objection or its finding', async () => {
  const unrated = requestChanges({ ...BUG, severity: 'must-fix' });
  script(unrated, approve);
  expect(await project().review()).toMatchObject({ verdict: 'changes_requested', findings: [BUG] });
  script(unrated, requestChanges({ ...BUG, severity: 'P2' }));
  expect((await project().review()).findings).toMatchObject([{ severity: 'P2' }]);
});

test('a reply that names only a closed finding answers no other', async () => {
  const { review, write } = project({ ...BUGGY, 'src/b.js': 'export const b = 1 / 0;\n' });
  script(requestChanges({ severity: 'P2', file: 'src/b.js', line: 1, quote: '1 / 0', title: 'Infinite' }, BUG));
  await review();
  write({ 'src/b.js': 'export const b = 1;\n' });
  script(says('CHANGES_REQUESTED', { findings: ['F2'], fixed: ['F1'] }), withdraw('F2'));
  await review();
  expect(await review({ reply: 'F1 is fixed now.' })).toMatchObject({ verdict: 'changes_requested', withdrawn: [] });
});

test('a round that leaves out the edits in a file does not close its finding by silence', async () => {
  const { review, write, git } = project({ ...BUGGY, 'docs/a.md': 'Hello\n' });
  script(requestChanges(BUG), approve);
  await review();
  git('add', 'docs');
  expect((await review({ scope: { staged: true } })).fixed).toEqual([]);
  write(cart('return net * (1 + TAX / 1000);'));
  expect((await review({ scope: { paths: ['docs'] } })).fixed).toEqual([]);
});

test('a name that no file could have is still a finding', async () => {
  script(requestChanges({ ...BUG, file: 'x/'.repeat(5000), quote: 'nowhere' }));
  expect(await project().review()).toMatchObject({ state: 'completed', findings: [{ verified: false }] });
});

test('of two lost answers, the older approves nothing, and what it found outlasts the newer', async () => {
  const { review, write } = project();
  script(() => {
    throw new Failure('outcome_unknown');
  });
  const older = await review();
  write({ 'src/new.js': 'export const a = 1;\n' });
  const newer = await review();
  script(requestChanges(BUG), approve);
  await resume(older.id);
  expect(await resume(newer.id)).toMatchObject({ verdict: 'changes_requested', findings: [BUG] });
});

test('a job that never sent is not resumed once its files have changed', async () => {
  const { review, write } = project({ ...BUGGY, 'customers.js': 'export const names = [];\n' });
  model.refusal = new Failure('no_browser');
  const { id } = await review();
  write({ '.brainignore': 'customers.js\n' });
  expect((await resume(id)).error?.code).toBe('files_changed');
  expect(model.received).toEqual([]);
});

const CART = 'src/cart.js';
const move = (root: string, from: string, to: string) => renameSync(join(root, from), join(root, to));

test.each<[string, (topic: ReturnType<typeof project>) => void, string]>([
  ['made executable', ({ root }) => chmodSync(join(root, CART), 0o755), CART],
  [
    'saved with a BOM and CRLF',
    ({ write }) => write({ [CART]: `\ufeff${BUGGY[CART].replaceAll('\n', '\r\n')}` }),
    CART,
  ],
  ['moved', ({ root }) => move(root, CART, 'basket.js'), 'basket.js'],
])('silence does not close a finding whose file was only %s', async (_, touch, file) => {
  const topic = await withFindings(BUG);
  touch(topic);
  script(approve, approveFixed('F1'));
  expect(await topic.review()).toMatchObject({
    verdict: 'changes_requested',
    findings: [{ id: 'F1', file, verified: true }],
    notShown: [],
  });
  expect((await topic.review({ full: true })).verdict).toBe('approved');
});

test('moving its file is no attempt at a finding, and a fix in the moved file closes it', async () => {
  const { review, root, write } = await withFindings(BUG);
  script(requestChanges('F1'), requestChanges('F1'), approve);
  move(root, CART, 'a.js');
  await review();
  move(root, 'a.js', 'b.js');
  expect(await review()).toMatchObject({ state: 'completed', findings: [{ file: 'b.js' }] });
  write({ 'b.js': MENDED[CART] });
  expect(await review()).toMatchObject({ verdict: 'approved', fixed: [{ id: 'F1' }] });
});

test('repeating a review whose answer was not read looks for that answer, and only then sends again', async () => {
  const lost = () => Promise.reject(new Failure('outcome_unknown'));
  const { review } = project();
  script(lost, requestChanges(BUG));
  const { id } = await review();
  expect(await review()).toMatchObject({ id, findings: [BUG] });
  expect(model.received).toHaveLength(1);

  script(lost, lost, approve);
  const other = project();
  const [first, second, third] = [
    await other.review({}, null),
    await other.review({}, null),
    await other.review({}, null),
  ];
  expect([second.id, third.verdict, model.received.length]).toEqual([first.id, 'approved', 3]);
});

test.each([
  ['F1-intended', ['F1']],
  ['f1.It is meant', ['F1']],
  ['F1-F2 are meant', ['F1', 'F2']],
  ['F1.1 is meant', ['F1.1']],
  ['F9 is meant', []],
  ['Use f32 here', ['F1', 'F2', 'F1.1']],
  ['All are meant', ['F1', 'F2', 'F1.1']],
])('the reply "%s" answers %j', (reply, answered) => {
  expect([...answeredBy(reply, ['F1', 'F2', 'F1.1'])]).toEqual(answered);
});
