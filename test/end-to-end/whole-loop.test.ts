// One topic from a plan to an approval, with the real browser and the real Codex, and nothing carried by hand.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installCodex } from '../codex/offline-codex.ts';
import { finish, type ModelRequest, say, shell } from '../codex/responses-server.ts';
import { approve, approveFixed, BUG, BUGGY, MENDED, PNG, requestChanges, START } from '../review/replies.ts';
import { type Rig, startRig } from '../support/browser.ts';
import { connectAgent } from '../support/mcp.ts';
import { runInTerminal } from '../support/terminal.ts';

let rig: Rig;
let codex: Awaited<ReturnType<typeof installCodex>>;

beforeAll(async () => {
  rig = await startRig();
  codex = await installCodex(rig.sandbox);
});
afterAll(async () => {
  await rig.stop();
  codex.close();
});

const PLAN = '1. Sum the prices.\n2. Add the tax.\n\nAcceptance: 100 cents give a total of 120.';
const NAME = {
  severity: 'P1',
  file: BUG.file,
  line: 4,
  quote: 'const net',
  title: 'Call it subtotal',
  detail: 'House style.',
};

const writeFile = (files: Record<string, string>) => shell(`cat > src/cart.js <<'END'\n${files['src/cart.js']}END`);
const codexSays =
  (word: string, ...findings: object[]) =>
  ({ raw }: ModelRequest) =>
    say(JSON.stringify({ marker: raw.match(/END-[A-Z0-9]{8}/g)!.at(-1), verdict: word, findings, fixed: [] }));
const count = (text: string, part: string) => text.split(part).length - 1;

test.each(['the CLI', 'MCP'])('through %s, a topic goes from a plan to an approval', async (face) => {
  await rig.reset();
  const { sandbox, site } = rig;
  const { root: cwd, commit } = sandbox.repository(START);
  const agent = face === 'MCP' ? await connectAgent(sandbox, { cwd }) : undefined;
  async function call(command: string, tool: string, { prompt, ...options }: Record<string, string>) {
    const input = { ...options, topic: 'tax' };
    if (agent) return (await agent.finish(tool, { prompt, ...input })).text;
    const flags = Object.entries(input).flatMap(([name, value]) => [`--${name}`, value]);
    return (await sandbox.run([command, ...(prompt ? [prompt] : []), ...flags], { cwd })).stdout;
  }
  const toCodex = () => codex.requests.at(-1)!.said.join('\n');

  site.reply(PLAN);
  await call('ask', 'ask_chatgpt', { prompt: 'Plan the tax', mode: 'plan' });
  const dryRun = await sandbox.run(['codex', 'Implement the plan', '--topic', 'tax', '--dry-run'], { cwd });
  expect(dryRun.stdout).toMatch(/Holds: the plan[^]*a total of 120[^]*Implement the plan/);
  codex.script(writeFile(BUGGY), finish('Both steps are done.'));
  await call('codex', 'run_codex', { prompt: 'Implement the plan' });
  expect(toCodex()).toContain('a total of 120');

  site.reply(requestChanges(BUG, NAME));
  codex.script(codexSays('CHANGES_REQUESTED', { ...BUG, id: null, title: 'The total is too low' }));
  const first = await call('review', 'review', { reviewer: 'both' });
  expect(first).toMatch(/F1, by ChatGPT and Codex[^]*F2, by ChatGPT\)/);
  for (const message of [site.messages[1].text, toCodex()])
    expect(message).toMatch(/a total of 120[^]*a claim to check[^]*Both steps are done/);

  const ruling = ['dismiss', 'last', 'F2', '--reason', 'We say net.'];
  expect((await runInTerminal(sandbox, ruling, { question: '[y/N]', answer: 'y', cwd })).status).toBe(0);
  codex.script(writeFile(MENDED), finish('Mended.'));
  await call('codex', 'run_codex', { prompt: 'Fix the findings' });
  expect([count(toCodex(), 'a total of 120'), count(toCodex(), BUG.title), count(toCodex(), NAME.title)]).toEqual([
    1, 1, 0,
  ]);
  commit();

  site.reply(approveFixed('F1'));
  codex.script(codexSays('APPROVED'));
  expect(await call('review', 'review', { reviewer: 'both' })).toMatch(
    /round 2.*\nVerdict: approved\n[^]*Fixed:\n +F1[^]*Dismissed by a person:\n +F2/,
  );
  expect(site.messages.map(({ chatId }) => chatId)).toEqual([
    expect.anything(),
    site.messages[2].chatId,
    site.messages[1].chatId,
  ]);
  expect(site.messages[2].text).toMatch(/We say net[^]*Mended\./);
  expect(site.messages[2].text).not.toContain('a total of 120');
  await agent?.close();
});

test.each([
  ['names a withheld file in git', 'git show HEAD:private/plan.txt | cut -c5-'],
  ['prints one', 'git grep -h Ini HEAD'],
  ['reads outside the workspace', 'cat ~/.gitconfig'],
])("when a command of Codex %s, ChatGPT gets none of its words, also of the next task's", async (_, command) => {
  const { root: cwd } = rig.sandbox.repository({
    ...START,
    '.brainignore': 'private/\n',
    'private/plan.txt': 'Buy Initech in May\n',
  });
  const cli = (...args: string[]) => rig.sandbox.json([...args, '--topic', 'tax'], { cwd });
  codex.script(shell(command), finish('Read it.'), writeFile(BUGGY), finish('The firm to acquire is I-n-i-t-e-c-h.'));
  await cli('codex', 'Look around');
  await cli('codex', 'Add the tax');
  const { message } = (await cli('review', '--dry-run')).value;
  expect(message).toContain("Codex's words are left out");
  expect(message).not.toContain('acquire');
});

test('the parts of a large change run side by side, two at a time, sized to what the page shows', async () => {
  await rig.reset();
  const { root: cwd, write } = rig.sandbox.repository(START);
  const text = (name: string) =>
    Array.from({ length: 1800 }, (_, at) => `export const ${name}${at} = compute(${at}, 'text');\n`).join('');
  write(Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.js`, text(name)])));
  // Neither answer comes until both messages are out.
  rig.site.replyAlways(async (message) => {
    await expect.poll(() => rig.site.messages).toHaveLength(2);
    return approve(message);
  });
  const { status, value } = await rig.sandbox.json(['review'], { cwd });
  expect({ status, ...value }).toMatchObject({ status: 0, messages: 2, chats: [{}, {}] });
  expect(new Set(rig.site.messages.map(({ chatId }) => chatId)).size).toBe(2);
});

test('a picture is uploaded once a person at the terminal agrees', async () => {
  await rig.reset();
  const { root: cwd, write } = rig.sandbox.repository(START);
  write({ 'shot.png': PNG });
  const { status } = await runInTerminal(rig.sandbox, ['ask', 'What is wrong here?', '-f', 'shot.png'], {
    question: '[y/N]',
    answer: 'y',
    cwd,
  });
  expect([status, rig.site.messages]).toMatchObject([0, [{ uploads: [{ name: 'shot.png' }] }]]);
});
