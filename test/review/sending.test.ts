import { expect, test } from 'vitest';
import { checkPastedAnswer, unansweredMessages } from '../../native-host/dialogue/by-hand.ts';
import { pendingMessage } from '../../native-host/jobs/approval.ts';
import { sendCommand } from '../../native-host/jobs/client.ts';
import { previewReview } from '../../native-host/review/runner.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { writeStored } from '../../native-host/system/stored.ts';
import { Failure } from '../../shared/errors/index.ts';
import { lines } from '../context/support.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges } from './replies.ts';
import { configure, lastSent, model, project, resume, script, work } from './support.ts';

const askForTax = askFor({ type: 'read_file', path: 'src/tax.js' });
const markerOf = (message: string) => ({ marker: message.slice(-12) });

test('resume replays what was answered, only looks for what is out, and sends only what never went', async () => {
  configure({ evidence_rounds: 2 });
  script(
    askForTax,
    () => Promise.reject(new Failure('outcome_unknown')),
    (message) => ((model.refusal = new Failure('signed_out')), askForTax(message)),
    requestChanges(BUG),
  );
  const lost = await project().review();
  expect(lost).toMatchObject({ state: 'unknown', delivery: 'sent', verdict: null });
  configure({ evidence_rounds: 0 });
  expect(await resume(lost.id)).toMatchObject({ state: 'failed', delivery: 'unsent', verdict: null });
  expect(model.received).toHaveLength(2);
  expect(await resume(lost.id)).toMatchObject({ state: 'completed', verdict: 'changes_requested' });
  expect(model.received).toHaveLength(3);
  expect(lastSent()).toContain('last round');
  expect(new Set(model.received.map(({ chat }) => chat)).size).toBe(1);
});

test('a repeat of a live review is that job', async () => {
  const { submit } = project();
  const first = await submit();
  expect(await submit()).toBe(first.job.record.id);
  script(approve);
  await work(first);
});

test('under --approve each message waits for a person, evidence included, and holds no slot', async () => {
  const { submit, root } = project();
  writeStored(statePath('projects.json'), { projects: { [root]: { approve: true } } });
  script(askForTax, approve);
  const admitted = await submit();
  const ending = work(admitted);
  for (const [index, approved] of [true, false].entries()) {
    await expect.poll(() => [admitted.job.record.state, model.received.length]).toEqual(['awaiting_approval', index]);
    const { message, hash } = pendingMessage(admitted.job.record)!;
    expect(message).toContain(index === 0 ? BUG.quote : 'not a percentage');
    expect(model.slots).toBe(0);
    await sendCommand(admitted.job.record, { type: 'decide', hash, approved });
  }
  expect(await ending).toMatchObject({ state: 'cancelled', verdict: null });
  expect(model.received).toHaveLength(1);
});

test('the previewed bytes are the sent bytes in every part, or nothing is sent', async () => {
  configure({ context_budget: 4000 });
  const { review, write, workspace } = project({ ...BUGGY, 'large.txt': lines(300) });
  const {
    preview: { message, furtherParts, seal, files },
  } = await previewReview({
    workspace,
    request: { scope: {} },
  });
  expect(files.filter(({ role, message: number }) => role === 'change' && number === 1)).toMatchObject([
    { path: BUG.file, status: 'modified', added: 2, removed: 1, masks: 0 },
    { path: 'large.txt', status: 'added', added: 300, isCut: true },
  ]);
  write(MENDED);
  await expect(review({ seal })).rejects.toMatchObject({ code: 'preview_changed' });
  write(BUGGY);
  script(approve);
  await review({ seal });
  expect(furtherParts).not.toEqual([]);
  expect(model.received.map(({ text }) => text)).toEqual([message, ...furtherParts]);
});

test('a person can carry each message by hand, and a wrong paste loses nothing', async () => {
  model.refusal = new Failure('page_changed');
  const { review, write } = project();
  const failed = await review();
  const { message, mayBeSent } = unansweredMessages(failed)[0]!;
  expect(mayBeSent).toBe(false);
  for (const wrong of [message, '[APPROVED]', approve({ marker: 'END-ZZZZZZZZ' }), markerOf(message).marker])
    expect(() => checkPastedAnswer(failed, wrong)).toThrow(expect.objectContaining({ code: 'wrong_paste' }));

  const waiting = await resume(failed.id, askForTax(markerOf(message)));
  expect(waiting).toMatchObject({ state: 'failed', error: { code: 'send_by_hand' } });
  const evidence = unansweredMessages(waiting)[0]!.message;
  expect(evidence).toContain('not a percentage');
  const answer = `${requestChanges(BUG)(markerOf(evidence))}\n\n${markerOf(evidence).marker}\n`.replaceAll(
    '\n',
    '\r\n',
  );
  expect(await resume(failed.id, answer)).toMatchObject({
    verdict: 'changes_requested',
    findings: [{ verified: true }],
  });
  expect(model.received).toEqual([]);

  write(MENDED);
  script(approve);
  await review();
  expect(lastSent()).toContain('a full review');
});

test('a follow-up is refused when its topic was in a temporary chat', async () => {
  model.temporary = true;
  script('Because.');
  const { ask } = project();
  await ask({}, 'why');
  await expect(ask({}, 'why')).rejects.toMatchObject({ code: 'chat_unavailable' });
});

test("each message that is carried by hand names its chat: the topic's, or the one that the last answer came from", async () => {
  const { review, write } = project();
  script(requestChanges(BUG));
  const { link } = await review();
  write(MENDED);
  model.refusal = new Failure('page_changed');
  const failed = await review();
  expect(unansweredMessages(failed)[0]).toMatchObject({ link, followsUp: false });
  const waiting = await resume(failed.id, askForTax(unansweredMessages(failed)[0]!));
  expect(unansweredMessages(waiting)[0]).toMatchObject({ link, followsUp: true });
});
