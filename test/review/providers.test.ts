// The built CLI and a gateway on loopback, with no browser.
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { sendCommand } from '../../native-host/jobs/client.ts';
import { readStored } from '../../native-host/system/stored.ts';
import { chunk, open, type Respond, sse, startGateway, stream } from '../support/gateway.ts';
import { createSandbox } from '../support/sandbox.ts';
import { approve, approveFixed, askFor, BUG, BUGGY, MENDED, PNG, requestChanges, START } from './replies.ts';

const sandbox = createSandbox();
const gateway = await startGateway();
afterAll(() => (gateway.stop(), sandbox.dispose()));
beforeEach(() => void (gateway.requests.length = 0));
await sandbox.json(['provider', 'set', 'local', '--base-url', `${gateway.url}/v1`, '--model', 'small']);

const messages = () => gateway.requests.at(-1)!.body.messages as { role: string; content: string }[];
const textFor = (reply: any) =>
  reply({
    marker: messages()
      .at(-1)!
      .content.match(/END-[A-Z0-9]{8}/g)!
      .at(-1),
  });
const saying =
  (reply: any, end: object = { finish_reason: 'stop' }, ...more: unknown[]): Respond =>
  (response) =>
    stream(chunk(textFor(reply)), chunk(null, end), ...more, '[DONE]')(response);
/** An approval, by a server that has read this share of the message, at 3.5 characters for a token. */
const afterReading =
  (share: number): Respond =>
  (response) => {
    const usage = { prompt_tokens: Math.round((share * messages()[0]!.content.length) / 3.5) };
    return saying(approve, undefined, { choices: [], usage })(response);
  };
const answers = (...all: Respond[]) => void (gateway.respond = (response) => all.shift()!(response));

function project(change: Record<string, string | Buffer> = BUGGY) {
  const repository = sandbox.repository(START);
  repository.write(change);
  const cli = async (...args: string[]) => (await sandbox.json(args, { cwd: repository.root })).value;
  return { ...repository, cli, review: (...args: string[]) => cli('review', '--reviewer', 'local', ...args) };
}

test('a provider gets redacted text, evidence and rounds, and its approval satisfies check', async () => {
  const token = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
  const { review, write, cli } = project();
  answers(saying(askFor({ type: 'read_file', path: 'src/tax.js' })), saying(requestChanges(BUG)));
  expect(await review(`It calls out with ${token}.`)).toMatchObject({
    verdict: 'changes_requested',
    model: 'small',
    findings: [{ id: 'F1', by: ['local'], verified: true }],
  });
  expect(messages().map(({ role }) => role)).toEqual(['user', 'assistant', 'user']);
  expect(messages()[2]!.content).toContain('a fraction, not a percentage');
  expect(JSON.stringify(gateway.requests)).not.toContain(token);

  // The topic keeps its reviewer. A gateway remembers nothing, so it gets the finding and the whole change.
  write(MENDED);
  answers(saying(approveFixed('F1')));
  expect(await cli('review')).toMatchObject({ verdict: 'approved', round: 2, fixed: [{ id: 'F1' }] });
  expect(messages()).toEqual([{ role: 'user', content: expect.stringMatching(/divided by 100 twice[^]*const net/) }]);
  expect(await cli('check')).toMatchObject({ verdict: 'approved' });
  expect(await cli('check', '--reviewer', 'chatgpt,local')).toMatchObject({ unread: ['src/cart.js'] });
});

test.each<[string, Respond]>([
  ['ends with no sign of an end', (response) => open(response).end(sse(chunk(textFor(approve))))],
  ['breaks off', (response) => open(response).write(sse(chunk(textFor(approve))), () => response.destroy())],
  ['runs out of tokens', saying(approve, { finish_reason: 'length' })],
  ['is reset before it begins', (response) => response.socket!.resetAndDestroy()],
  ['times out at a proxy', (response) => response.writeHead(504).end()],
  ['never ends its reasoning', saying((sent: any) => `<think>${approve(sent)}`)],
  ['follows a prompt that was cut', afterReading(0.5)],
])('a stream that %s is no verdict, and is not sent again', async (_, respond) => {
  const { review, cli } = project();
  answers(respond);
  const job = await review();
  expect(job).toMatchObject({ state: 'failed', messages: 1, error: { code: 'answer_lost' } });
  await cli('resume', job.id);
  expect([gateway.requests.length, (await cli('check', '--reviewer', 'local')).unread]).toEqual([1, ['src/cart.js']]);
});

test('a draft in the reasoning is no approval', async () => {
  answers(
    saying((sent: any) => `<think>Maybe ${approve(sent)} but wait.</think> This must not be merged.\n${sent.marker}`),
    saying(requestChanges(BUG)),
  );
  expect((await project().review()).verdict).toBe('changes_requested');
  expect(messages()[1]!.content).not.toContain('Maybe');
});

test("a project's approve rule holds each message to a provider until a person has seen it", async () => {
  const { review, cli } = project();
  await cli('project', 'add', '--approve');
  answers(saying(askFor({ type: 'read_file', path: 'src/tax.js' })), saying(approve));
  const { id } = await review('--detach');
  const stored = (name: string) => readStored<any>(join(sandbox.state, 'jobs', id, name));
  const held = () => stored('job.json').state === 'awaiting_approval' && stored('pending.json').message;
  const decide = (approved: boolean) =>
    sendCommand(stored('job.json'), { type: 'decide', hash: stored('pending.json').hash, approved });

  await expect.poll(held).toEqual(expect.stringContaining('const net'));
  const first = held();
  expect(gateway.requests).toEqual([]);
  await decide(true);
  await expect.poll(held).toEqual(expect.stringContaining('The evidence that you asked for'));
  await decide(false);
  expect((await cli('job', id, '--wait')).verdict).toBeNull();
  expect(gateway.requests.map(({ body }) => body.messages)).toEqual([[{ role: 'user', content: first }]]);
});

test('a message that the gateway refuses can be resumed', async () => {
  const { review, cli } = project();
  answers((response) => response.writeHead(429).end('{}'), saying(approve));
  const job = await review();
  expect(job).toMatchObject({ state: 'failed', error: { code: 'http_error' } });
  expect(await cli('resume', job.id)).toMatchObject({ verdict: 'approved' });
});

test('the setting names the usual reviewer, and a wrong name or a picture is refused before anything is sent', async () => {
  const { review, cli } = project({ ...BUGGY, 'shot.png': PNG });
  expect((await cli('review', '--reviewer', 'local,gemni')).error.message).toMatch(/"gemni".*chatgpt, codex, local/);
  expect((await review('--file', 'shot.png')).error.code).toBe('file_refused');
  expect(gateway.requests).toEqual([]);

  await cli('config', 'reviewer', 'local');
  answers(saying(approve));
  expect(await cli('review')).toMatchObject({ verdict: 'approved', reviewers: [{ name: 'local' }] });
});

test('an answer counts if the server has read the whole message', async () => {
  answers(afterReading(1));
  expect((await project().review()).verdict).toBe('approved');
});
