import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { cancel, jobEnd, startAsking } from '../browser/asking.ts';
import { FAULTS } from '../browser/faults.ts';
import { Gate, NEW_CHAT, type PageOptions } from '../stand-in/index.ts';
import { expectAnswer, expectFailure, named, useBrowser } from './asking.ts';

const { ask, rig } = useBrowser();
beforeEach(() => rig().reset());

const DRAFT = 'Dear landlord,\n\n  the tap still drips 🙂';
const savedDraft = (key = NEW_CHAT) => expect.poll(() => rig().site.drafts.get(key));

describe("a person's draft is neither sent nor lost", () => {
  it.each(
    named<Partial<PageOptions>>([
      { markup: 'classic' },
      { draftRestoreMs: [0, 500], sendDelayMs: 1200 },
      { draftRestoreMs: [500] },
      { draftRestoreMs: [], restoresDraftAfterSend: true },
    ]),
  )('on a page with %s', async (_, page) => {
    rig().site.drafts.set(NEW_CHAT, DRAFT);
    const outcome = await ask({ page });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.text).not.toContain('landlord');
    await savedDraft().toBe(DRAFT);
  });

  it("in a topic's chat", async () => {
    const args = ['--topic', 'letters'];
    const { chatId } = (await ask({ args })).messages[0]!;
    rig().site.drafts.set(chatId, DRAFT);
    const outcome = await ask({ args });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.text).not.toContain('landlord');
    await savedDraft(chatId).toBe(DRAFT);
  });

  it('when the person types after the message is in', async () => {
    const { site } = rig();
    void site.until('input').then(() => site.tell({ do: 'type', text: ' Dear landlord' }));
    const outcome = await ask({ page: { sendDelayMs: 2000 } });
    expectAnswer(outcome);
    expect(outcome.messages[0]!.text).not.toContain('landlord');
    await savedDraft().toBe('Dear landlord');
  });

  it('when the job fails', async () => {
    rig().site.drafts.set(NEW_CHAT, DRAFT);
    expectFailure(await ask({ page: { maxLength: 100 } }), 'text_altered', 0);
    await savedDraft().toBe(DRAFT);
  });
});

describe('a draft outlives a cancel, though a tab that waits to send still shows it', () => {
  beforeEach(() => {
    rig().configure({ send_gap_seconds: 60 });
    // The first message need not keep a gap to the last test's.
    rmSync(join(rig().sandbox.state, 'chatgpt'), { recursive: true, force: true });
    rig().site.use({ mountMs: 2000 });
    rig().site.drafts.set(NEW_CHAT, DRAFT);
    rig().site.replyAlways(new Gate());
  });

  it('of the waiting one of two questions', async () => {
    const jobs = await Promise.all(['One?', 'Two?'].map((prompt) => startAsking(rig(), prompt)));
    await rig().site.message();
    await savedDraft().toBeUndefined();
    const isFirstSent = rig().site.messages[0]!.text.includes('One?');
    await cancel(rig(), jobs[isFirstSent ? 1 : 0]!);
    await savedDraft().toBe(DRAFT);
    await cancel(rig(), jobs[isFirstSent ? 0 : 1]!);
    expect(rig().site.drafts.get(NEW_CHAT)).toBe(DRAFT);
  });

  it('of a review in two parts', async () => {
    const { sandbox, site } = rig();
    rig().configure({ context_budget: 10_000 });
    const { root } = sandbox.repository({ 'README.md': '# Sample\n' });
    for (const name of ['a', 'b']) writeFileSync(join(root, `${name}.js`), `console.log('${name}');\n`.repeat(250));
    const { value: job } = await sandbox.json(['review', '--detach'], { cwd: root });
    await site.message();
    await savedDraft().toBeUndefined();
    expect(site.pages.size).toBe(2);
    await sandbox.run(['cancel', job.id], { cwd: root });
    await savedDraft().toBe(DRAFT);
    expect(site.messages).toHaveLength(1);
  });
});

it('a draft that hides Stop does not let half an answer pass as whole', async () => {
  rig().site.drafts.set(NEW_CHAT, DRAFT);
  const page: Partial<PageOptions> = { markup: 'classic', draftRestoreMs: [], restoresDraftAfterSend: true };
  const script = ['The first half, ', { actions: true }, { wait: 5000 }, 'and the rest.'];
  expectAnswer(await ask({ page, script }), 'The first half, and the rest.');
  await savedDraft().toBe(DRAFT);
});

it('what an earlier job left in the composer is cleared for good', async () => {
  const { sandbox, site } = rig();
  const { value } = await sandbox.json(['ask', 'An unsent question', '--dry-run']);
  site.drafts.set(NEW_CHAT, value.message);
  const outcome = await ask();
  expectAnswer(outcome);
  expect(outcome.messages[0]!.text).not.toContain('An unsent question');
  await expect.poll(() => site.pages.size).toBe(0);
  expect(site.drafts.get(NEW_CHAT)).toBeUndefined();
});

describe('a draft whose job was killed is put back by the next job, though `prune --all` came between', () => {
  async function killJobThatTook(key: string, ...args: string[]): Promise<string> {
    const { site } = rig();
    const gate = new Gate();
    site.drafts.set(key, DRAFT);
    site.reply(gate);
    const job = await startAsking(rig(), 'Why?', ...args);
    await gate.reached;
    FAULTS['worker killed'](rig());
    await jobEnd(rig(), job);
    await savedDraft(key).toBeUndefined();
    return job.id;
  }

  async function expectPutBack(): Promise<void> {
    expect((await rig().sandbox.json(['prune', '--all'])).value.kept).toBe(0);
    expectAnswer(await ask());
    await savedDraft().toBe(DRAFT);
  }

  it('in a new chat, if its own has been deleted', async () => {
    const args = ['--topic', 'killed'];
    const { chatId } = (await ask({ args })).messages[0]!;
    await killJobThatTook(chatId, ...args);
    rig().site.chats.delete(chatId);
    await expectPutBack();
  });

  it('if it lies in a job of format 1', async () => {
    const { state } = rig().sandbox;
    const path = join(state, 'jobs', await killJobThatTook(NEW_CHAT), 'turn-1.json');
    const turn = JSON.parse(readFileSync(path, 'utf8'));
    const sending = { ...turn.sending, drafts: [{ text: DRAFT, url: 'https://chatgpt.com/' }] };
    writeFileSync(path, JSON.stringify({ ...turn, format: 1, sending }));
    rmSync(join(state, 'chatgpt'), { recursive: true });
    await expectPutBack();
  });
});

// Last, because later tabs of this browser would start in a window of their own.
it('a draft that comes back after the send is kept in a tab that is in view too', async () => {
  rig().site.drafts.set(NEW_CHAT, DRAFT);
  const outcome = await ask({ page: { draftRestoreMs: [], restoresDraftAfterSend: true, needsFrames: ['mount'] } });
  expectAnswer(outcome);
  expect(outcome.messages[0]!.visibility).toBe('visible');
  await savedDraft().toBe(DRAFT);
});
