// What a link lends and what it does not, saved links, and the popup. The command here is `env`, in place of `docker exec -i`.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { newMarker } from '../../native-host/models/chatgpt/marker.ts';
import { listFolder } from '../../native-host/system/files.ts';
import { connect } from '../../native-host/system/sockets.ts';
import { CHATGPT } from '../../shared/chat-url.ts';
import { VERSION } from '../../shared/identity.ts';
import { token } from '../context/support.ts';
import { ask, jobEnd, startAsking } from '../browser/asking.ts';
import { FAULTS } from '../browser/faults.ts';
import { badge, closePopups, freshPopup } from '../popup/support.ts';
import { otherRelease, readJson } from '../setup/support.ts';
import { DEFAULT_ANSWER, Gate, NO_DELAYS } from '../stand-in/index.ts';
import { cancelLiveJobs, type Rig, startRig } from '../support/browser.ts';
import { connectAgent } from '../support/mcp.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { asUser, startLink } from './support.ts';

const far = createSandbox();
let rig: Rig;

const onNear = async (...args: string[]) => (await rig.sandbox.json(args)).value;
const onFar = async (...args: string[]) => (await far.json(args)).value;
const isUp = () => expect.poll(async () => (await onFar('status')).browser.connected);

beforeAll(async () => {
  rig = await startRig({ debug: true, page: NO_DELAYS });
  expect(await onNear('link', '--save', 'devbox', '--', ...asUser(far))).toMatchObject({ up: true });
});
afterAll(async () => {
  await Promise.all([rig.stop(), cancelLiveJobs(far)]);
  far.dispose();
});
beforeEach(() => rig.reset());
afterEach(() => closePopups(rig));

/** Makes a request at the borrower's socket, as a job there does, and gives the event that ends it. */
async function request({ state }: Sandbox, message: object) {
  const { address } = readJson(state, 'links', listFolder(join(state, 'links'))[0]!);
  const channel = (await connect<any, object>(address))!;
  channel.send(message);
  for await (const event of channel.messages) {
    if (event.type === 'ask') channel.send({ type: 'go' });
    if (event.type === 'done') return event;
  }
}

function turn(more: object) {
  const marker = newMarker();
  return {
    type: 'turn',
    choice: {},
    message: `Hello. ${marker}`,
    marker,
    mayBeOut: false,
    newChatUrl: `${CHATGPT}/`,
    ...more,
  };
}

test("a borrower can go on in its own chats, but in none of the person's, the lender's or another borrower's", async () => {
  const other = createSandbox();
  const otherLink = await startLink(rig.sandbox, asUser(other));
  onTestFinished(async () => {
    expect(await otherLink.stop()).toBe(0);
    other.dispose();
  });
  await Promise.all([ask(rig, 'Of the lender'), other.run(['ask', 'Of another'])]);
  const foreign = [...rig.site.messages];
  expect(foreign).toHaveLength(2);
  for (const { marker, chatId } of foreign) {
    expect((await request(far, turn({ after: marker }))).error.code).toBe('chat_unavailable');
    expect((await request(far, turn({ marker, mayBeOut: true }))).error.code).toBe('outcome_unknown');
    expect((await request(far, turn({ newChatUrl: `${CHATGPT}/c/${chatId}` }))).error.code).toBe(
      'link_settings_differ',
    );
  }

  const own = turn({ url: `${CHATGPT}/c/${foreign[0]!.chatId}` });
  for (const each of [own, own, turn({ after: own.marker })])
    expect((await request(far, each)).value.text).toBe(DEFAULT_ANSWER);
  const ownChats = rig.site.messages.slice(2).map(({ chatId }) => chatId);
  expect(ownChats).toEqual([ownChats[0], ownChats[0]]);
  expect(foreign.map(({ chatId }) => chatId)).not.toContain(ownChats[0]);
});

test.each([
  { type: 'lease', key: 'any', start: { url: `${CHATGPT}/` } },
  { type: 'page', message: { type: 'listChats', id: 1, order: {} } },
  { type: 'call', id: '1', operation: 'project choices', input: {} },
  { type: 'worker', cwd: '/' },
  { type: 'restart' },
  turn({ marker: '../../settings' }),
])('a borrower that asks for $type is refused (%#)', async (message) => {
  expect(await request(far, message)).toEqual({
    type: 'done',
    error: { code: 'link_failed', message: 'A link does not lend that.' },
  });
});

test("an error on the browser's machine tells a borrower nothing of its files or settings", async () => {
  rig.configure({ browser_profile: 'my-own-profile' });
  const { error } = await onFar('ask', 'Hello?');
  expect(error).toEqual({ code: 'no_browser', message: expect.stringMatching(/^On the browser's machine: /) });
  expect(error.message).not.toContain('my-own-profile');

  writeFileSync(join(rig.sandbox.state, 'settings.json'), '{ broken');
  expect((await onFar('ask', 'Hello?')).error.message).toMatch(/^[^/]*bad_settings[^/]*$/);
});

test('a borrower that is set to use temporary chats gets one, or sends nothing', async () => {
  await far.run(['config', 'temporary_chat', 'true']);
  onTestFinished(() => rmSync(join(far.state, 'settings.json')));
  expect(await onFar('ask', 'One?')).toMatchObject({ state: 'failed', error: { code: 'link_settings_differ' } });
  rig.configure({ temporary_chat: true });
  expect(await onFar('ask', 'Two?')).toMatchObject({ state: 'completed' });
  expect(rig.site.messages).toMatchObject([{ temporary: true }]);
});

test('both machines wait in one queue, and keep one gap between sends', async () => {
  rig.configure({ chats_at_once: 1 });
  const gate = new Gate();
  rig.site.reply([gate, 'Near.']);
  const near = await startAsking(rig, 'From here');
  await gate.reached;
  rig.configure({ send_gap_seconds: 600 });
  const { id } = await onFar('ask', 'From there', '--detach');
  await expect.poll(async () => (await onFar('job', id)).stageInfo.code).toBe('queued_behind_chats');
  gate.open();
  expect((await jobEnd(rig, near)).state).toBe('completed');
  await expect.poll(async () => (await onFar('job', id)).stageInfo.code).toBe('pacing');
  expect(await onFar('cancel', id)).toMatchObject({ state: 'cancelled', messages: 0 });
  expect(rig.site.messages).toHaveLength(1);
});

test("a borrower's message counts against the lender's daily limit", async () => {
  rig.configure({ daily_message_limit: (await onNear('status')).messages.today.total + 1 });
  expect(await onFar('ask', 'The last?')).toMatchObject({ state: 'completed', messages: 1 });
  expect(await onFar('ask', 'One more?')).toMatchObject({ messages: 0, error: { code: 'daily_message_limit' } });
  expect(rig.site.messages).toHaveLength(1);
});

test('a message that ChatGPT refuses comes off the count of both machines', async () => {
  const counts = async () => [(await onNear('status')).messages, (await onFar('status')).messages];
  const before = await counts();
  rig.site.reply({ refuse: 'message-too-long' });
  expect((await onFar('ask', 'Too long?')).error.code).toBe('message_too_long');
  expect(await counts()).toEqual(before);
});

test("the popup allows a far project, shows its job under the link's name, and approves its message", async () => {
  const { root } = far.repository();
  const agent = await connectAgent(far, { cwd: far.home });
  onTestFinished(agent.close);
  const askThere = () => agent.call('ask_chatgpt', { prompt: 'Is this far?', workspace: root });
  expect((await askThere()).text).toContain('press Allow');
  const popup = await freshPopup(rig);
  await popup.shows(`devbox:${root}`);
  await popup.press('Allow');
  await expect.poll(() => onFar('project', 'list')).toMatchObject([{ root }]);
  expect(await onNear('project', 'list')).toEqual([]);

  await far.run(['project', 'add', root, '--approve']);
  const { id } = await askThere();
  await expect.poll(async () => (await badge(rig))[0]).toBe('!');
  await popup.page.locator(`[id$="_${id}"]`).click();
  await popup.shows('Is this far?', '.exact');
  await popup.shows('devbox', '.back');
  expect(rig.site.messages).toEqual([]);
  await popup.press('Approve');
  await popup.shows(DEFAULT_ANSWER);
  expect(await onFar('job', id)).toMatchObject({ state: 'completed' });
});

test("a saved link comes back with the browser's host, and its job goes on", async () => {
  const gate = new Gate();
  rig.site.reply(['Half ', gate, 'and half.']);
  const { id } = await onFar('ask', 'A long one?', '--detach', '--workspace', far.repository().root);
  await gate.reached;
  FAULTS['host killed'](rig);
  gate.open();
  expect(await onFar('job', id, '--wait')).toMatchObject({ answer: 'Half and half.' });
  expect(rig.site.messages).toHaveLength(1);
});

test("an answer is still read after the browser's machine has slept for longer than its time limit", async () => {
  rig.configure({ answer_timeout_minutes: 0.2 });
  const gate = new Gate();
  rig.site.reply(['Half ', gate, 'and half.']);
  const { id } = await onFar('ask', 'A slow one?', '--detach', '--workspace', far.repository().root);
  await gate.reached;
  // A stopped process is like a sleeping one: its clock runs on, and its code does not.
  const [lender] = rig.sandbox.processes('lend') as [number];
  process.kill(lender, 'SIGSTOP');
  await sleep(12_500);
  process.kill(lender, 'SIGCONT');
  await sleep(300);
  gate.open();
  expect(await onFar('job', id, '--wait')).toMatchObject({ answer: 'Half and half.' });
});

test('a link that cannot work is named for what it is, and not saved', async () => {
  const errorOf = async (...command: string[]) => (await onNear('link', '--save', 'bad', ...command)).error;
  const newer = otherRelease(join(far.dir, 'newer'), '99.0.0', 'dualbrain/99');
  const asFirstRelease = `echo "dualbrain: unknown command '$1'. [usage]" >&2; exit 2`;
  const onlyInTerminal = ['sh', '-c', `[ "$PWD" = '${rig.sandbox.dir}' ] && exec "$@"`, 'sh', ...asUser(far)];

  expect(await errorOf(...asUser(far).slice(0, -1), newer)).toEqual({
    code: 'version_mismatch',
    message: expect.stringContaining(`is ${VERSION}, and the one on the other machine is 99.0.0`),
  });
  expect((await errorOf('sh', '-c', asFirstRelease, 'sh')).code).toBe('version_mismatch');
  expect((await errorOf('no-such-ssh', 'devbox')).message).toContain('no-such-ssh cannot be started on this machine');
  expect((await errorOf('sh', '-c', 'echo Permission denied >&2; exit 255')).message).toMatch(/255.*Permission denied/);
  const inFile = await errorOf(...asUser({ ...far, state: join(newer, 'state') }));
  expect(inFile.message).toMatch(/The command said: "dualbrain: ENOTDIR/);
  expect((await errorOf(...onlyInTerminal)).message).toMatch(/works in this terminal.*your home folder/);
  expect((await errorOf(...asUser(far))).code).toBe('link_exists');
  await expect
    .poll(() => onNear('link', 'list'))
    .toEqual([{ name: 'devbox', command: asUser(far), up: true, error: null }]);
});

test("a saved link gets its terminal's variables, but no secret is stored, and the advice names those left out", async () => {
  const other = createSandbox();
  onTestFinished(other.dispose);
  const secrets = { VAULT_TOKEN: 'plain', HTTPS_PROXY: `http://me:${token()}@proxy.example` };
  const env = { KUBECONFIG: join(other.dir, 'config'), DOCKER_CONTEXT: 'staging', ...secrets };
  const needing = (test: string) => ['sh', '-c', `${test} && exec "$@"`, 'sh', ...asUser(other)];
  const save = async (test: string) =>
    (await rig.sandbox.json(['link', '--save', 'pod', '--', ...needing(test)], { env })).value;

  const { message } = (await save('[ -n "$VAULT_TOKEN" ]')).error;
  expect(message).toMatch(/may hold secrets: .*VAULT_TOKEN/);
  expect(message).not.toContain('works by itself');

  expect(await save(`[ "$KUBECONFIG $DOCKER_CONTEXT" = '${env.KUBECONFIG} staging' ]`)).toMatchObject({ up: true });
  const stored = readFileSync(join(rig.sandbox.state, 'links.json'), 'utf8');
  for (const secret of ['VAULT_TOKEN', token()]) expect(stored).not.toContain(secret);
  await onNear('link', 'remove', 'pod');
  await expect.poll(() => other.processes('borrow')).toEqual([]);
});

test('a link that 0.2.0 saved still gets its PATH', async () => {
  const other = createSandbox();
  onTestFinished(other.dispose);
  const command = ['sh', '-c', '[ "$PATH" = /usr/bin:/bin:/saved ] && exec "$@"', 'sh', ...asUser(other)];
  const { links } = readJson(rig.sandbox.state, 'links.json');
  const old = { command, path: '/usr/bin:/bin:/saved', sshAgent: '/gone', savedAt: 1 };
  writeFileSync(join(rig.sandbox.state, 'links.json'), JSON.stringify({ format: 2, links: { ...links, old } }));
  await expect.poll(() => onNear('link', 'list')).toContainEqual({ name: 'old', command, up: true, error: null });
  await onNear('link', 'remove', 'old');
  await expect.poll(() => other.processes('borrow')).toEqual([]);
});

test('link remove ends the link, and its jobs leave the popup', async () => {
  const popup = await freshPopup(rig);
  await popup.shows('devbox');
  expect((await onNear('link', 'remove', 'other')).error.code).toBe('usage');
  await onNear('link', 'remove', 'devbox');
  await isUp().toBe(false);
  await expect.poll(() => popup.text()).not.toContain('devbox');
  expect(await onNear('link', 'list')).toEqual([]);
  await expect.poll(() => [...rig.sandbox.processes('lend'), ...far.processes('borrow')]).toEqual([]);
});
