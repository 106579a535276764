import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { FAULTS } from '../browser/faults.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges, START, verdict } from '../review/replies.ts';
import { token } from '../context/support.ts';
import { Gate, NO_DELAYS } from '../stand-in/index.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { connectAgent } from '../support/mcp.ts';

let rig: Rig;
beforeAll(async () => void (rig = await startRig()));
afterAll(() => rig.stop());
beforeEach(() => rig.reset(NO_DELAYS));

function buggyProject() {
  const project = rig.sandbox.repository(START);
  project.write(BUGGY);
  return { ...project, cwd: project.root };
}

const texts = () => rig.site.messages.map(({ text }) => text);
const chats = () => new Set(rig.site.messages.map(({ chatId }) => chatId));

test.each(['shell', 'classic'] as const)(
  'an agent gets a review through the %s page, sent once, unaltered and with no secret',
  async (markup) => {
    await rig.reset({ markup });
    const commandLine = execFileSync('ps', ['-ww', '-o', 'args=', '-p', `${rig.browser.pid}`], { encoding: 'utf8' });
    expect(commandLine).toContain('--load-extension');
    expect(commandLine).not.toContain('remote-debugging');

    const { cwd, write } = buggyProject();
    write({
      'src/api/client.py': `# See https://example.com/a_b?c=1\nclass __Client__:\n\tkey = "${token()}"\n    名前 = "*<b>&amp;"\n`,
      'README.md': '# Cart\n\n```js\ntotal([]);\n```\n',
      '.env': 'MOTTO=kept-at-home\n',
    });
    const { value: preview } = await rig.sandbox.json(['review', '--dry-run'], { cwd });
    rig.site.reply(verdict('CHANGES_REQUESTED', [BUG], 'The total is wrong.'));
    const agent = await connectAgent(rig.sandbox, { cwd });
    const { text, isError } = await agent.finish('review');
    await agent.close();

    const { marker } = await rig.site.message();
    expect(texts()).toEqual([preview.message.replaceAll(preview.seal.markers[0].slice(-8), marker.slice(-8))]);
    expect(texts()[0]).toContain('+\tkey = "***REDACTED***');
    expect(texts()[0]).not.toContain(token());
    expect(texts()[0]).not.toContain('kept-at-home');
    expect(isError).toBe(false);
    expect(text).toContain('Verdict: changes_requested');
    expect(text).toContain(`P1 src/cart.js:5 ${BUG.title} (F1)`);
    expect(text).toMatch(/Not shown:\n {2}\.env/);
  },
);

test('a new MCP server collects the result of one that was killed mid-answer', async () => {
  const { cwd } = buggyProject();
  const gate = new Gate();
  rig.site.reply((message) => ['Looking. ', gate, `\n\n${requestChanges(BUG)(message)}`]);
  const first = await connectAgent(rig.sandbox, { cwd });
  const waiting = first.call('review').catch(() => 'killed');
  await gate.reached;
  const [{ id }] = (await rig.sandbox.json(['jobs'])).value;
  process.kill(first.pid, 'SIGKILL');
  await waiting;
  gate.open();

  const second = await connectAgent(rig.sandbox, { cwd });
  const { text } = await second.finish('get_job', { id, wait: true });
  await second.close();
  expect(text).toContain('Verdict: changes_requested');
  expect(text).toContain(BUG.title);
  expect(texts()).toHaveLength(1);
});

function scriptSeededBug() {
  rig.site.reply(askFor({ type: 'read_file', path: 'src/tax.js' }), requestChanges({ ...BUG, line: 1 }), approve);
}

function expectSeededBugMessages() {
  const [opening, evidence, second, ...more] = texts();
  expect(opening).toContain('+New notes');
  expect(opening).toMatch(/### src\/tax\.js \(unchanged; context only\)\n.*\n1: export const TAX/);
  expect(evidence).toContain('1: export const TAX = 0.2; // a fraction');
  expect(second).toContain(`-  ${BUG.quote}\n5:+  return net * (1 + TAX);`);
  expect(second).toContain('"id":"F1"');
  expect(second).toContain('Dropped the division.');
  expect(second).not.toContain('New notes');
  expect(more).toEqual([]);
  expect(chats().size).toBe(1);
}

test('through MCP, a bug goes from evidence to changes requested, and after a fix to approved', async () => {
  const { cwd, write } = buggyProject();
  write({ 'notes.txt': 'New notes\n' });
  scriptSeededBug();
  const agent = await connectAgent(rig.sandbox, { cwd });
  const first = await agent.finish('review', { topic: 'tax' });
  write(MENDED);
  const second = await agent.finish('review', { topic: 'tax', reply: 'Dropped the division.' });
  const reread = await agent.call('get_job', { id: first.id });
  await agent.close();

  expect(first.text).toMatch(/Verdict: changes_requested.*P1 src\/cart\.js:5 /s);
  expect(first.text).toContain('call review on the same topic');
  expect(first.text).not.toContain('Stale');
  expect(second.text).toMatch(/round 2.*Verdict: approved.*Fixed:\n {2}F1 /s);
  expect(reread.text).toContain('Stale');
  expectSeededBugMessages();
});

test('through the CLI, the same rounds gate a hook by exit status, and their history outlives prune', async () => {
  const { cwd, write } = buggyProject();
  write({ 'notes.txt': 'New notes\n' });
  scriptSeededBug();
  const first = await rig.sandbox.json(['review', '--topic', 'tax'], { cwd });
  await rig.sandbox.run(['prune']);
  write(MENDED);
  const second = await rig.sandbox.json(['review', '--topic', 'tax', '--reply', 'Dropped the division.'], { cwd });
  await rig.sandbox.run(['prune']);
  const history = await rig.sandbox.run(['history', 'tax'], { cwd });

  expect(first).toMatchObject({ status: 1, value: { state: 'completed', verdict: 'changes_requested', stale: false } });
  expect(first.value.findings).toEqual([
    { ...BUG, id: 'F1', key: expect.any(String), verified: true, by: ['chatgpt'] },
  ]);
  expect(second).toMatchObject({ status: 0, value: { verdict: 'approved', findings: [], fixed: [{ id: 'F1' }] } });
  expectSeededBugMessages();
  expect((await rig.sandbox.json(['job', first.value.id])).value.error.code).toBe('no_such_job');
  expect(history.stdout).toMatch(/## Round 1: changes_requested.*divided by 100.*## Round 2: approved.*Dropped the/s);
});

test('prune --all leaves no word of finished work, and spares what is recent or in use', async () => {
  const { cwd } = buggyProject();
  const cli = (...args: string[]) => rig.sandbox.json(args, { cwd });
  const phrase = `phrase-${Date.now()}`;
  const holders = () =>
    readdirSync(rig.sandbox.state, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(phrase))
      .map((entry) => relative(rig.sandbox.state, entry.parentPath).split(sep)[0]);
  const gate = new Gate();
  rig.site.reply(approve, 'First.', [gate, 'Second.']);
  await cli('run', '--', process.execPath, '-p', JSON.stringify(phrase));
  await cli('review', phrase, '--topic', 'done');
  await cli('ask', 'One', '--topic', 'going');
  const { id } = (await cli('ask', 'Two', '--topic', 'going', '--detach')).value;
  await gate.reached;

  await cli('prune', '--all', '--days', '1');
  expect(new Set(holders())).toEqual(new Set(['jobs', 'runs', 'topics']));
  expect((await cli('prune', '--all')).value).toMatchObject({ runs: 1 });
  expect(holders()).toEqual([]);
  expect((await cli('history', 'done')).value.error.code).toBe('no_such_topic');
  expect((await cli('history', 'going')).value.questions).toHaveLength(1);
  gate.open();
  expect((await cli('job', id, '--wait')).value.answer).toBe('Second.');
});

test('a key whose job was pruned is not sent again, until prune --all forgets it', async () => {
  const { cwd } = buggyProject();
  const cli = (...args: string[]) => rig.sandbox.json(args, { cwd });
  rig.site.reply('First.', 'Second.');
  await cli('ask', 'Once', '--key', 'k');
  await cli('prune');
  expect(await cli('ask', 'Once', '--key', 'k')).toMatchObject({ status: 2, value: { error: { code: 'key_spent' } } });
  expect(texts()).toHaveLength(1);
  await cli('prune', '--all');
  expect((await cli('ask', 'Once', '--key', 'k')).value.answer).toBe('Second.');
});

test('a verdict that the page renders as Markdown keeps its quotes and brackets', async () => {
  const finding = { ...BUG, detail: 'Use "TAX", as [tax_rate] is a fraction.' };
  rig.site.reply(({ marker }) => JSON.stringify({ marker, verdict: 'CHANGES_REQUESTED', findings: [finding] }));
  expect((await rig.sandbox.run(['review'], { cwd: buggyProject().cwd })).stdout).toContain(finding.detail);
});

test("a model's control characters never reach the terminal", async () => {
  const hostile = '\u001B]0;owned\u0007\u001B[2J\u009B1m\r\u202E';
  rig.site.reply(requestChanges({ ...BUG, title: `Bad${hostile}`, detail: hostile, file: `a${hostile}.js` }));
  const { cwd } = buggyProject();
  const review = await rig.sandbox.run(['review', '--topic', 'hostile'], { cwd });
  const history = await rig.sandbox.run(['history', 'hostile'], { cwd });
  for (const { stdout, stderr } of [review, history]) {
    expect(stdout).toContain('owned');
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
  }
});

test('a reviewer that could not answer is a failure, never a verdict', async () => {
  rig.site.reply({ refuse: 'message-too-long' });
  const { status, value } = await rig.sandbox.json(['review'], buggyProject());
  expect(status).toBe(3);
  expect(value).toMatchObject({ verdict: null, error: { code: 'message_too_long' } });
});

test('a job whose worker was killed in the middle of the evidence loop resumes with nothing sent twice', async () => {
  const { cwd } = buggyProject();
  const gate = new Gate();
  rig.site.reply(
    askFor({ type: 'list', path: 'src' }),
    (message) => [gate, askFor({ type: 'search', text: 'TAX =' })(message)],
    requestChanges(BUG),
  );
  const reviewing = rig.sandbox.json(['review'], { cwd });
  await gate.reached;
  FAULTS['worker killed'](rig);
  const lost = await reviewing;
  expect(lost).toMatchObject({ status: 3, value: { state: 'unknown', verdict: null } });

  gate.open();

  const { value } = await rig.sandbox.json(['resume', lost.value.id]);
  expect(value).toMatchObject({ state: 'completed', verdict: 'changes_requested', findings: [{ verified: true }] });
  expect(texts()).toHaveLength(3);
  expect(texts()[2]).toContain('### src/tax.js\n```\n1: export const TAX');
  expect(chats().size).toBe(1);
});

test('a question comes back as Markdown, and a follow-up on its topic stays in that chat', async () => {
  const { cwd } = buggyProject();
  rig.site.reply('It is **0.2**.', 'Yes.');
  const first = await rig.sandbox.json(['ask', '-', '--file', 'src/tax.js', '--topic', 'rate'], {
    cwd,
    input: 'Which rate?\r\n',
  });
  const agent = await connectAgent(rig.sandbox, { cwd });
  const second = await agent.finish('ask_chatgpt', { prompt: 'Sure?', topic: 'rate' });
  await agent.close();

  expect(first).toMatchObject({ status: 0, value: { kind: 'ask', answer: 'It is **0.2**.', verdict: null } });
  expect(texts()[0]).toMatch(/Which rate\?\n\n### src\/tax\.js.*TAX = 0\.2/s);
  expect(second.text).toContain('Yes.');
  expect(chats().size).toBe(1);
  expect((await rig.sandbox.run(['history', 'rate'], { cwd })).stdout).toMatch(/Which rate.*0\.2.*Sure\?.*Yes\./s);
});

test('a cancelled question has no partial answer', async () => {
  const gate = new Gate();
  rig.site.reply(['The first half', gate, ' and the rest.']);
  const { value: started } = await rig.sandbox.json(['ask', 'Why?', '--detach'], buggyProject());
  await gate.reached;
  expect((await rig.sandbox.json(['cancel', started.id])).value).toMatchObject({ state: 'cancelled', answer: null });
});

test('with the browser closed, a review says to start it', async () => {
  await rig.browser.quit();
  const { status, value } = await rig.sandbox.json(['review'], buggyProject());
  expect(status).toBe(3);
  expect(value.error).toEqual({ code: 'no_browser', message: expect.stringContaining('Start the browser') });
});
