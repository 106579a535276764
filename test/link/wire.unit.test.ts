import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openFarBoard } from '../../native-host/link/far-board.ts';
import { openWire } from '../../native-host/link/wire.ts';

test('a link lasts while any byte comes, however slow its frame, and ends after 20 s of silence', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'clearTimeout', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const [input, output] = [new PassThrough(), new PassThrough()];
  let ended = false;
  void openWire(input, output)
    .messages.next()
    .then(() => (ended = true));
  async function after(ms: number, bytes: number[]) {
    vi.advanceTimersByTime(ms);
    if (bytes.length > 0) input.write(Buffer.from(bytes));
    await nextTurn();
    return ended;
  }
  for (const bytes of [[99, 0, 0, 0], [32], [32], []]) expect(await after(19_000, bytes)).toBe(false);
  expect(String(output.read())).toContain('{"type":"ping"}');
  expect(await after(1000, [])).toBe(true);
});

const JOB = {
  id: 'abcdefgh-0123456789ab',
  kind: 'ask',
  state: 'running',
  topic: null,
  title: 'A question',
  workspace: '/code',
  verdict: null,
  link: null,
  createdAt: '2027-01-01T00:00:00.000Z',
  updatedAt: '2027-01-01T00:00:00.000Z',
  findingCount: 0,
  errorCode: null,
  incomplete: false,
  unseen: false,
};

function farBoard() {
  const ends = { toBorrower: vi.fn(), onResult: vi.fn(), onBoard: vi.fn() };
  return { ...ends, board: openFarBoard('key', 'devbox', ends) };
}

test("a borrower's job cannot pass for another machine's, and a malformed one is left out", () => {
  const { board, onBoard } = farBoard();
  const jobs = [{ ...JOB, machine: 'laptop' }, { ...JOB, id: `other_${JOB.id}` }, { ...JOB, state: 'great' }, null];
  board.receive({ type: 'jobs', jobs, requests: [] });
  expect(onBoard.mock.calls).toEqual([[{ jobs: [{ ...JOB, id: `key_${JOB.id}`, machine: 'devbox' }], requests: [] }]]);
});

test('a borrower can answer only a call that went to it, and only once', () => {
  const { board, toBorrower, onResult } = farBoard();
  board.call({ type: 'call', id: 'asked', operation: 'job', input: { id: `key_${JOB.id}` }, confirmed: false });
  expect(toBorrower.mock.calls).toMatchObject([[{ input: { id: JOB.id } }]]);
  for (const id of ['unasked', 'asked', 'asked']) board.receive({ type: 'result', id, value: JOB });
  expect(onResult.mock.calls).toMatchObject([[{ id: 'asked', value: { id: `key_${JOB.id}`, machine: 'devbox' } }]]);
});
