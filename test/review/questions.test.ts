// What the first message of a question holds, and which chat it goes to.
import { expect, onTestFinished, test } from 'vitest';
import { placesIn, symbolsIn } from '../../native-host/context/related/mentions.ts';
import { definesName } from '../../native-host/context/related/outline.ts';
import { removeProvider, saveProvider } from '../../native-host/search/providers.ts';
import { chunk, startGateway, stream } from '../support/gateway.ts';
import { approveFixed, askFor, BUG, BUGGY, MENDED, requestChanges, START } from './replies.ts';
import { lastSent, model, project, script } from './support.ts';

const PATHS = [
  'src/escape.ts',
  'index.js',
  'app/[id]/page.tsx',
  'pkg/Cart.java',
  'Makefile',
  'build',
  'a/x.py',
  'b/x.py',
  '文档/说明.md',
];

test.each([
  ['at escape (/home/ci/app/src/escape.ts:18:5)', ['src/escape.ts:18']],
  ['at C:\\work\\src\\escape.ts:18:5', ['src/escape.ts:18']],
  ['src/escape.ts(18,5): error TS2345', ['src/escape.ts:18']],
  ['File "/srv/b/x.py", line 7, in run', ['b/x.py:7']],
  ['at shop.Cart.total(Cart.java:42)', ['pkg/Cart.java:42']],
  ['See `escape.ts`, app/[id]/page.tsx and the Makefile.', ['src/escape.ts', 'app/[id]/page.tsx', 'Makefile']],
  ['请修改escape.ts里的重试次数和b/x.py:7', ['src/escape.ts', 'b/x.py:7']],
  ['见 文档/说明.md', ['文档/说明.md']],
  ['Mend ./index.js.', ['index.js']],
  ['at /app/node_modules/left-pad/index.js:3:1 in the build', []],
  ['other/escape.ts:18', []],
])('%s names %j', (text, places) => {
  expect(placesIn(text, PATHS).map(({ path, line }) => (line ? `${path}:${line}` : path))).toEqual(places);
});

test('a symbol is a word that can only be code', () => {
  const text = 'Make `total` call round() and parseCart or load_env, as in src/myFile.ts, for the TCP Cart and TCPSite';
  expect(symbolsIn(text)).toEqual(['total', 'round', 'parseCart', 'load_env', 'TCPSite']);
  expect(symbolsIn('请修改src/myFile.ts里的parseCart')).toEqual(['parseCart']);
});

test.each([
  ['model User {', true],
  ['message User {', true],
  ['resource "aws_iam_user" "User" {', true],
  ['defmodule Shop.User do', true],
  ['CREATE TABLE User (', true],
  ['  author User @relation(fields: [id])', false],
  ['class Admin extends User {', false],
  ['  return User(', false],
  ['if User {', false],
])('%s defines User: %s', (line, defines) => expect(definesName(line, 'User')).toBe(defines));

test('a plan gets the named files and symbols, the rules and the branch, each once and through the guard', async () => {
  const { ask, git, write } = project(
    {},
    {
      ...START,
      'AGENTS.md': 'Prices are in cents.\n',
      'src/round.js': 'export function roundPrice(price) {\n  return Math.round(price);\n}\n',
      'src/checkout.js': 'pay(); // The checkout ends here.\n',
      'src/other.js': 'unrelated();\n',
      '.brainignore': 'hidden.js\n',
      'hidden.js': 'function roundPrice() { merger(); }\n',
    },
  );
  git('checkout', '-qb', 'feature');
  write(BUGGY);
  git('commit', '-qam', 'Add tax');
  script('The plan.');
  const prompt = 'Plan a discount at checkout, with roundPrice, tax.js and hidden.js';
  await ask({ mode: 'plan', prompt }, 'discount');
  const held = ['in cents', '2:   return Math.round', '1: export const TAX', '1: pay();', '5:+  return net'];
  for (const text of held) expect(lastSent()).toContain(text);
  expect(lastSent()).not.toMatch(/unrelated|merger/);
  await ask({ mode: 'plan', prompt }, 'discount');
  for (const text of held) expect(lastSent()).not.toContain(text);
});

test("a diagnosis gets the function at a trace's frame, and the fault that was committed", async () => {
  const filler = Array.from({ length: 40 }, (_, index) => `export const far${index} = ${index};\n`).join('');
  const escape = `${filler}export function escape(text) {\n  return text.trim();\n}\n`;
  const { ask, git } = project(BUGGY, { ...START, 'src/escape.ts': escape });
  git('commit', '-qam', 'Add tax');
  script('The cause.');
  await ask({ mode: 'diagnose', files: ['-'], input: 'TypeError\n    at /ci/src/escape.ts:42:15\n' });
  expect(lastSent()).toMatch(/41: export function escape[^]*42: {3}return text.trim[^]*5:\+ {2}return net/);
  expect(lastSent()).not.toContain('far0');
});

test('a diagnosis gets the code at both ends of a long trace', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `step${index}`);
  const { ask } = project({}, Object.fromEntries(names.map((name) => [`${name}.py`, `run("${name}")\n`])));
  script('The cause.');
  await ask({ mode: 'diagnose', files: ['-'], input: names.map((name) => `File "${name}.py", line 1\n`).join('') });
  for (const text of ['run("step0")', 'run("step29")']) expect(lastSent()).toContain(text);
});

test('an untracked log does not hide the last commit from a diagnosis, which only names deleted files', async () => {
  const { ask, git, write } = project(BUGGY, { ...START, 'rows.txt': 'Ada owes 12\n' });
  git('rm', '-q', 'rows.txt');
  git('commit', '-qam', 'Add tax');
  write({ 'test.log': 'Expected 120\n' });
  script('The cause.');
  await ask({ mode: 'diagnose', files: ['test.log'] });
  for (const text of ['5:+  return net', 'rows.txt (deleted)']) expect(lastSent()).toContain(text);
  expect(lastSent()).not.toContain('Ada');
  expect(lastSent().match(/Expected 120/g)).toHaveLength(1);
});

test('a question about a finding and its follow-up go to the reviewer, who can ask for evidence', async () => {
  const { ask, review } = project();
  script(requestChanges(BUG));
  await review({}, null);
  script(askFor({ type: 'read_file', path: 'src/tax.js' }), 'TAX is a fraction.');
  expect(await ask({ prompt: 'Explain F1' })).toMatchObject({ answer: 'TAX is a fraction.', messages: 2 });
  await ask({ prompt: 'Explain F1 again' }, 'main');
  await ask({ prompt: 'Sure?' }, 'main');
  await ask({ prompt: 'Plan the next step', mode: 'plan' }, 'main');
  await ask({ prompt: 'What is an F2 score?' });
  const [reviewer, ...chats] = model.received.map(({ chat }) => chat);
  expect(chats.map((chat) => chat === reviewer)).toEqual([true, true, true, true, false, false]);
});

test.each([{ base: 'main', head: 'feat' }, { commit: 'feat' }, { branch: true }])(
  'a question about a finding of %j gets the reviewed code, whatever is checked out',
  async (scope) => {
    const { ask, review, git } = project({ ...BUGGY, 'src/tax.js': 'export const TAX = 0.19;\n' });
    git('checkout', '-qb', 'feat');
    git('commit', '-qam', 'Add tax');
    script(requestChanges(BUG), askFor({ type: 'read_file', path: 'src/tax.js' }), 'TAX is a fraction.');
    await review({ scope });
    git('checkout', '-q', 'main');
    await ask({ prompt: 'Explain F1' }, 'cart');
    expect(model.received[1]!.text).not.toContain('return 0;');
    expect(lastSent()).toContain('TAX = 0.19');
  },
);

test("a question about a provider's finding goes to that provider with the code, and so does its follow-up", async () => {
  const gateway = await startGateway();
  saveProvider('local', { baseUrl: gateway.url, model: 'small' });
  onTestFinished(() => (gateway.stop(), removeProvider('local')));
  const sent = (): string => gateway.requests.at(-1)!.body.messages.at(-1).content;
  const replies = [requestChanges(BUG), askFor({ type: 'list', path: 'src' }), () => 'It is 0.2.', () => 'Yes.'];
  gateway.respond = (response) =>
    stream(chunk(replies.shift()!({ marker: sent().slice(-12) }), { finish_reason: 'stop' }))(response);
  const { ask, review } = project();
  await review({ reviewer: 'local' });
  expect(await ask({ prompt: 'Explain F1' }, 'cart')).toMatchObject({ answer: 'It is 0.2.', messages: 2, notes: [] });
  expect(await ask({ prompt: 'Sure?' }, 'cart')).toMatchObject({ answer: 'Yes.' });
  for (const text of [BUG.title, '5:+  return net', 'It is 0.2.']) expect(sent()).toContain(text);
  expect(model.received).toEqual([]);
});

test("ChatGPT is asked about Codex's finding only on a named topic, and gets it even once it is fixed", async () => {
  const { ask, review, write } = project();
  script(requestChanges(BUG), approveFixed('F1'), 'TAX is a fraction.');
  await review({ reviewer: 'codex' }, null);
  await expect(ask({ prompt: 'Explain F1' })).rejects.toThrow('name the topic "main"');
  write(MENDED);
  await review({}, null);
  await ask({ prompt: 'Explain F1' }, 'main');
  for (const text of ['F1 (fixed)', BUG.title, BUG.quote]) expect(lastSent()).toContain(text);
});

test('a later round sends no prose as context, and no code that its chat has had', async () => {
  const helper = `export function taxRate() {\n${'  check(TAX);\n'.repeat(14)}  return TAX;\n}\n`;
  const total = (line: string) => `${helper}\n\n\n\nexport function total(net) {\n  ${line}\n}\n`;
  const notes = (line: string) => `${line}\n${'\nMore.\n'.repeat(5)}\nAn old note on taxRate and total.\n`;
  const { review, write } = project(
    { 'src/cart.js': total('return net * taxRate() / 100;'), 'CHANGELOG.md': notes('Uses taxRate.') },
    { 'src/cart.js': total('return net;'), 'CHANGELOG.md': notes('') },
  );
  script(requestChanges({ ...BUG, quote: 'return net * taxRate() / 100;' }), approveFixed('F1'));
  await review();
  expect(lastSent()).toContain('check(TAX)');
  expect(lastSent()).not.toContain('An old note');
  write({ 'src/cart.js': total('return net * taxRate();') });
  expect((await review()).verdict).toBe('approved');
  expect(lastSent()).not.toContain('check(TAX)');
});

test('a small fix is not filled up with code that shares its names', async () => {
  const users = Array.from({ length: 60 }, (_, index) => {
    const body = '  record(entry, options);\n'.repeat(10);
    return `export function use${index}(entry, options) {\n${body}  return rate${index % 30}(entry);\n}\n\n`;
  });
  const rates = Array.from({ length: 30 }, (_, index) => `rate${index}`).join(' + ');
  const file = (line: string) => ({ 'src/cart.js': `export function total(net) {\n  ${line}\n}\n\n${users.join('')}` });
  const { review, write } = project(file('return net / 100;'), file('return net;'));
  script(requestChanges({ ...BUG, line: 2, quote: 'return net / 100;' }), approveFixed('F1'));
  await review();
  write(file(`return ${rates};`));
  await review();
  expect(lastSent()).toContain('record(entry, options)');
  expect(lastSent().length).toBeLessThan(9000);
});
