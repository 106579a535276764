// Messages that wait for a person: to be approved, or to be sent by hand.
import { expect, test } from 'vitest';
import { checkPastedAnswer, unansweredMessages } from '../../native-host/dialogue/by-hand.ts';
import { pendingMessage } from '../../native-host/jobs/approval.ts';
import { sendCommand } from '../../native-host/jobs/client.ts';
import { findJob, writeRecord } from '../../native-host/jobs/store.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { writeStored } from '../../native-host/system/stored.ts';
import { lines } from '../context/support.ts';
import { approveFixed, BUG, BUGGY, MENDED, requestChanges, verdict } from './replies.ts';
import { configure, model, project, script, work } from './support.ts';

const LARGE = { ...BUGGY, 'large.txt': lines(300) };

test('each part says which it is, and rejecting one ends the job at once, also if its worker then dies', async () => {
  configure({ context_budget: 6000 });
  const { submit, root } = project(LARGE);
  writeStored(statePath('projects.json'), { projects: { [root]: { approve: true } } });
  const admitted = await submit();
  const { job } = admitted;
  let atReject;
  job.signal.addEventListener('abort', () => (atReject = job.record));
  // The first part is answered only by being stopped.
  script(() => new Promise((_, reject) => job.signal.addEventListener('abort', () => reject(job.signal.reason))));
  const ending = work(admitted);
  for (const [index, approved] of [true, false].entries()) {
    await expect.poll(() => pendingMessage(job.record)?.about?.[0]?.values?.[0]).toBe(index + 1);
    await sendCommand(job.record, { type: 'decide', hash: pendingMessage(job.record)!.hash, approved });
  }
  const rejected = { state: 'cancelled', error: { code: 'rejected' } };
  expect(await ending).toMatchObject(rejected);
  expect(model.received).toHaveLength(1);

  writeRecord(atReject);
  expect([atReject.state, await findJob(job.record.id)]).toMatchObject(['running', rejected]);
});

/** Answers the last of the waiting messages until the job ends, and gives them all. */
async function carry(admitted, reply, link?) {
  const { job } = admitted;
  const carried: any[] = [];
  const ending = work(admitted);
  const next = () =>
    unansweredMessages(job.record).findLast(({ marker }) => carried.every((each) => each.marker !== marker));
  for (;;) {
    await expect.poll(() => next() ?? job.record.state === 'completed').toBeTruthy();
    const message = next();
    if (!message) return { result: await ending, carried };
    carried.push(message);
    const answer = `${reply(message)}\n\n${message.marker}`;
    const marker = checkPastedAnswer(job.record, answer);
    expect(await sendCommand(job.record, { type: 'paste', marker, answer, link })).toBe(true);
  }
}

test('with `by_hand` the parts are answered in any order, and the page is never opened', async () => {
  configure({ by_hand: true, context_budget: 6000 });
  const approve = verdict('APPROVED', [], '## Summary');
  const { result, carried } = await carry(await project(LARGE).submit({ effort: 'pro' }), approve);
  expect(result).toMatchObject({ verdict: 'approved', messages: carried.length });
  // A part's label must leave the Markdown after it at the start of its line.
  expect(result.answer.match(/^## Summary$/gm)).toHaveLength(carried.length);
  expect(carried.at(-1)).toMatchObject({ about: [{ values: [1, carried.length] }], choice: { effort: 'pro' } });
  expect([carried.length > 1, model.received, model.looks]).toEqual([true, [], 0]);
});

test.each([['https://chatgpt.com/c/0a1b2c3d-0000-4000-8000-000000000000'], [undefined]])(
  'with `by_hand` a next round goes on in the same chat, whose link is %s',
  async (link) => {
    configure({ by_hand: true });
    const { submit, write } = project();
    await carry(await submit(), requestChanges(BUG), link);
    write(MENDED);
    const { result, carried } = await carry(await submit(), approveFixed('F1'));
    expect(result).toMatchObject({ verdict: 'approved', round: 2 });
    expect(carried).toMatchObject([{ link: link ?? null, followsUp: !link }]);
  },
);
