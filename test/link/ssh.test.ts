// A user with no browser reviews through a real sshd, with the browser of another.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { token } from '../context/support.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges, START } from '../review/replies.ts';
import { contents, echo } from '../setup/support.ts';
import { Gate, NEW_CHAT, NO_DELAYS } from '../stand-in/index.ts';
import { cancelLiveJobs, type Rig, startRig } from '../support/browser.ts';
import { CLI, createSandbox } from '../support/sandbox.ts';
import { hasSshd, startSshd } from './sshd.ts';
import { startLink } from './support.ts';

describe.runIf(hasSshd())('through ssh', () => {
  const far = createSandbox();
  const [plan, record] = [join(far.dir, 'plan'), join(far.dir, 'record')];
  let rig: Rig;
  let sshd: Awaited<ReturnType<typeof startSshd>>;
  let link: Awaited<ReturnType<typeof startLink>>;
  const cutter = [process.execPath, join(import.meta.dirname, 'cutter.mjs'), plan, record];
  const connect = async () =>
    void (link = await startLink(rig.sandbox, [...cutter, ...sshd.ssh, process.execPath, CLI]));

  const onFar = async (args: string[], cwd?: string) => (await far.json(args, { cwd })).value;
  const untilUp = () => expect.poll(async () => (await onFar(['status'])).browser.connected).toBe(true);
  const chats = () => new Set(rig.site.messages.map(({ chatId }) => chatId));
  function buggyProject() {
    const project = far.repository(START);
    project.write(BUGGY);
    return project;
  }
  async function startHeldReview() {
    const gate = new Gate();
    rig.site.reply((message) => ['Looking.\n\n', gate, approve(message)]);
    const { id } = await onFar(['review', '--detach'], buggyProject().root);
    await gate.reached;
    return { id, gate };
  }
  async function expectApprovedOnce(args: string[]) {
    expect(await onFar(args)).toMatchObject({ state: 'completed', verdict: 'approved', error: null });
    expect(rig.site.messages).toHaveLength(1);
  }

  beforeAll(async () => {
    [rig, sshd] = await Promise.all([startRig({ page: NO_DELAYS }), startSshd(far)]);
    await connect();
  });
  afterAll(async () => {
    await link.stop();
    sshd.stop();
    await Promise.all([rig.stop(), cancelLiveJobs(far)]);
    far.dispose();
  });
  beforeEach(() => Promise.all([rig.reset(), untilUp()]));

  test("a topic takes two rounds with evidence in one chat, and neither a secret nor the person's own text crosses", async () => {
    const { root, write } = buggyProject();
    write({ 'src/key.js': `const password = '${token().slice(4)}';\n` });
    rig.site.drafts.set(NEW_CHAT, 'Dear landlord');
    rig.site.reply(askFor({ type: 'read', path: 'src/tax.js' }), requestChanges(BUG), approve);
    const first = await onFar(['review', '--topic', 'cart'], root);
    expect(first).toMatchObject({ verdict: 'changes_requested', findings: [{ line: 5, verified: true }] });
    write(MENDED);
    expect(await onFar(['review', '--topic', 'cart'], root)).toMatchObject({ verdict: 'approved', link: first.link });

    expect([rig.site.messages.length, [...chats()]]).toEqual([3, [first.link.split('/').at(-1)]]);
    expect((await rig.sandbox.json(['jobs'])).value).toEqual([]);
    await expect.poll(() => rig.site.drafts.get(NEW_CHAT)).toBe('Dear landlord');
    const crossed = readFileSync(record, 'utf8');
    const others = [...rig.site.chats.keys()].filter((id) => !chats().has(id));
    expect(crossed).toContain(BUG.quote);
    for (const kept of [token().slice(4), 'landlord', rig.sandbox.dir, ...others]) expect(crossed).not.toContain(kept);
  });

  test.each([
    ['the message', '"type":"turn"'],
    ['word that it is being typed', '"stage":"typing"'],
    ['the question whether to send', '"type":"ask"'],
    ['the answer to that question', '"type":"go"'],
    ['word of the click', '"delivery":"unconfirmed"'],
    ['word that it was received', '"delivery":"sent"'],
    ['the answer', '"marked":true'],
  ])('a cut that loses %s costs nothing: the job goes on, and sends once', async (_, bytes) => {
    writeFileSync(plan, bytes);
    rig.site.reply(approve);
    await expectApprovedOnce(['review', '--workspace', buggyProject().root]);
    expect(existsSync(plan)).toBe(false);
  });

  test('while the network is down a job waits and says so, and a new one is refused at once', async () => {
    const { id, gate } = await startHeldReview();
    sshd.cut();
    await expect.poll(async () => (await onFar(['job', id])).stageInfo.code).toBe('link_down');
    gate.open();
    expect((await onFar(['review'], buggyProject().root)).error.code).toBe('link_down');
    expect((await onFar(['doctor'])).error.code).toBe('link_down');
    sshd.mend();
    await expectApprovedOnce(['job', id, '--wait']);
    expect(link.said()).toMatch(/Trying again[^]*Linked to/);
  });

  test('a job outlives the link command itself', async () => {
    const { id, gate } = await startHeldReview();
    await link.stop('SIGKILL');
    await connect();
    gate.open();
    await expectApprovedOnce(['job', id, '--wait']);
  });

  test('a killed worker is resumed while its answer is still coming', async () => {
    const { id, gate } = await startHeldReview();
    for (const pid of far.processes('worker')) process.kill(pid, 'SIGKILL');
    await expect.poll(async () => (await onFar(['job', id])).state).toBe('unknown');
    await onFar(['resume', id, '--detach']);
    await expect.poll(async () => (await onFar(['job', id])).stageInfo.code).toBe('awaiting_answer');
    gate.open();
    await expectApprovedOnce(['job', id, '--wait']);
  });

  test('a temporary chat, which only its tab holds, outlasts a cut between two messages', async () => {
    rig.configure({ temporary_chat: true });
    const cutAfter = (message: { marker: string }) => {
      writeFileSync(plan, '"type":"turn"');
      return askFor({ type: 'read', path: 'src/tax.js' })(message);
    };
    rig.site.reply(cutAfter, approve);
    expect(await onFar(['review'], buggyProject().root)).toMatchObject({ verdict: 'approved' });
    expect([rig.site.messages.length, chats().size, existsSync(plan)]).toEqual([2, 1, false]);
  });

  test('a picture from a project that allows uploads goes with its message', async () => {
    const picture = Buffer.from('\x89PNG and so on', 'latin1');
    const { root } = far.repository({ 'shot.png': picture });
    writeFileSync(join(far.state, 'projects.json'), JSON.stringify({ projects: { [root]: { uploads: true } } }));
    expect(await onFar(['ask', 'What is this?', '--file', 'shot.png'], root)).toMatchObject({ state: 'completed' });
    expect(rig.site.messages).toMatchObject([{ uploads: [{ bytes: picture }] }]);
    expect(Object.keys(contents(join(rig.sandbox.state, 'lent'))).join()).not.toContain('uploads/');
  });

  test('cancel presses Stop', async () => {
    const { id } = await startHeldReview();
    expect(await onFar(['cancel', id])).toMatchObject({ state: 'cancelled' });
    await expect.poll(() => rig.site.messages[0]!.stoppedAt).toBeDefined();
  });

  test.each([
    ['the network', async () => sshd.cut(), async () => sshd.mend()],
    ['the link command', () => link.stop(), connect],
  ])('a cancel while %s is down presses Stop once it is back', async (_, goDown, comeBack) => {
    const { id } = await startHeldReview();
    await goDown();
    await expect.poll(async () => (await onFar(['job', id])).stageInfo.code).toBe('link_down');
    expect(await onFar(['cancel', id])).toMatchObject({ state: 'cancelled' });
    await expect.poll(() => far.processes('worker')).toEqual([]);
    expect(rig.site.messages[0]!.stoppedAt).toBeUndefined();
    await comeBack();
    await expect.poll(() => rig.site.messages[0]!.stoppedAt).toBeDefined();
    await expect.poll(() => Object.values(contents(join(far.state, 'stops')))).toEqual([null]);
    expect(rig.site.messages).toHaveLength(1);
  });

  test('a saved link that has lost its key sends no password, and tries once until it is saved again', async () => {
    const onNear = async (...args: string[]) => (await rig.sandbox.json(['link', ...args])).value;
    const save = () => onNear('--save', 'devbox', '--', ...sshd.ssh, process.execPath, CLI);
    await link.stop();
    expect(await save()).toMatchObject({ up: true });

    renameSync(sshd.userKey, `${sshd.userKey}.away`);
    sshd.takeLog();
    sshd.cut();
    sshd.mend();
    await expect.poll(() => onNear('list')).toMatchObject([{ up: false, error: { code: 'link_login_refused' } }]);
    // Long enough for three more tries, and for the host to start a lender again.
    await sleep(4000);
    const log = sshd.takeLog();
    expect(log.match(/Connection closed by authenticating user/g)).toHaveLength(1);
    expect(log).not.toMatch(/Failed (password|none)/);

    renameSync(`${sshd.userKey}.away`, sshd.userKey);
    expect(await save()).toMatchObject({ up: true });
    await onNear('remove', 'devbox');
    await expect.poll(() => rig.sandbox.processes('lend')).toEqual([]);
    await connect();
  });

  test('doctor proves the whole path from the machine that has no browser', async () => {
    rig.site.reply(echo);
    const { ok, checks } = await onFar(['doctor', '--live']);
    const passed = checks.filter(({ status }: any) => status === 'ok').map(({ name }: any) => name);
    expect([ok, passed]).toEqual([true, expect.arrayContaining(['link', 'tab', 'sign-in', 'round trip'])]);
  });

  test.each([
    ['a login banner', ['echo Welcome to devbox;', process.execPath, CLI], 'link_noise', /Welcome to devbox.*bashrc/],
    ['a missing program', ['dualbrain-is-missing'], 'link_program_missing', /dualbrain-is-missing.*not found/],
    ['a terminal', ['-tt', process.execPath, CLI], 'link_noise', /Leave out its option -t/],
    ['no input', ['-n', process.execPath, CLI], 'link_failed', /must pass its input on/],
  ])('%s gets an error that names it', async (_, words, code, why) => {
    const { status, value } = await rig.sandbox.json(['link', '--', ...sshd.ssh, ...words]);
    expect([status, value.error]).toEqual([3, { code, message: expect.stringMatching(why) }]);
  });
});
