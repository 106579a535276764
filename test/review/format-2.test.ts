// format-2.json is a state folder that commit be8de76 wrote, with its paths replaced by placeholders.
import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { dismissFinding } from '../../native-host/review/rulings.ts';
import { readJob } from '../../native-host/jobs/store.ts';
import { digest } from '../../native-host/system/digest.ts';
import { statePath } from '../../native-host/system/paths.ts';
import stored from './format-2.json' with { type: 'json' };
import { approve, approveFixed, BUG, cart, MENDED } from './replies.ts';
import { projectWithState } from './stored-state.ts';
import { model, resume, script } from './support.ts';

let repo: ReturnType<typeof projectWithState>;
let lost: any, rejected: any, approved: any, first: any;

beforeEach(async () => {
  repo = projectWithState(stored);
  [lost, rejected, approved, first] = (await repo.cli('jobs')).value;
});

const DISMISSED = [{ id: 'F2', reason: 'We like it short.' }];

test('a topic keeps its open finding, its dismissal, its reviewers and its history', async () => {
  const standing = { verdict: 'changes_requested', findings: [{ id: 'F1', ...BUG }], dismissed: DISMISSED };
  expect((await repo.cli('job', first.id)).value).toMatchObject({ ...standing, stale: false });
  expect((await repo.cli('check')).value).toMatchObject({ ...standing, unread: [] });
  expect(await repo.review()).toMatchObject({ ...standing, messages: 0, round: 1 });
  expect((await repo.cli('history', 'cart')).value.markdown).toMatch(/chatgpt and codex[^]*We like it short/);
});

test('it goes on in its chats with only the fix', async () => {
  repo.write(MENDED);
  script(approveFixed('F1'));
  expect(await repo.review()).toMatchObject({
    verdict: 'approved',
    round: 2,
    fixed: [{ id: 'F1' }],
    dismissed: DISMISSED,
  });
  expect(model.received.map(({ chat }) => chat)).toEqual(first.chats.map(({ link }: any) => link));
  for (const { text } of model.received) expect(text).not.toContain('+Unrelated');
});

test('its dismissal can be undone, and its finding dismissed', async () => {
  await dismissFinding(await readJob(first.id), 'F1', 'By design.', async () => true);
  expect((await repo.cli('check')).status).toBe(0);
  await repo.cli('dismiss', first.id, 'F2', '--undo');
  expect(await repo.cli('check')).toMatchObject({ status: 1, value: { findings: [{ id: 'F2' }] } });
});

test('a review with no topic keeps its approval or its finding, for its own code', async () => {
  repo.write(cart('return net;'));
  expect([(await repo.cli('job', approved.id)).status, (await repo.cli('check')).status]).toEqual([0, 0]);
  repo.write(cart('return -net;'));
  expect(await repo.review({}, null)).toMatchObject({ findings: [{ title: rejected.findings[0].title }], messages: 0 });
});

test('an answer that was never read is looked for, and then counts', async () => {
  repo.write(MENDED);
  script(approve);
  expect(await resume(lost.id)).toMatchObject({ verdict: 'approved', messages: 1 });
  expect([model.received, (await repo.cli('check')).status]).toEqual([[], 0]);
});

test('a key still finds its job', async () => {
  const request = { scope: { since: 'main', paths: [] }, focus: 'The tax', reviewer: 'chatgpt', files: [] };
  mkdirSync(statePath('keys'), { recursive: true });
  const entry = { format: 2, id: first.id, content: digest(null, request) };
  writeFileSync(statePath('keys', digest(repo.root, 'review', 'once')), JSON.stringify(entry));
  expect((await repo.cli('review', 'The tax', '--since', 'main', '--key', 'once')).value.id).toBe(first.id);
});
