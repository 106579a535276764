// A review in two rounds, a rebase and a check, with no account: an MCP client, the built host and extension, and headless Chromium on the
// stand-in page. All of it lives in a temporary folder.
import { randomBytes } from 'node:crypto';
import type { Message } from '../test/stand-in/index.ts';
import { startRig } from '../test/support/browser.ts';
import { connectAgent } from '../test/support/mcp.ts';

const FAULTY_LINE = 'for (let i = 0; i <= items.length; i++) sum += items[i].price * items[i].count;';

const FINDING = {
  severity: 'P1',
  file: 'src/cart.js',
  line: 3,
  quote: FAULTY_LINE,
  title: 'The loop reads past the end of the cart',
  detail: 'With any cart, the last pass reads `items[items.length].price` and throws. Use `<`.',
};

const cart = (loop: string): Record<string, string> => ({
  'src/cart.js': `export function total(items) {\n  let sum = 0;\n  ${loop}\n  return sum;\n}\n`,
});

const scripted =
  (reply: object) =>
  ({ marker }: Message): string =>
    `\`\`\`json\n${JSON.stringify({ marker, ...reply }, null, 2)}\n\`\`\``;

function section(title: string, body: string): void {
  console.log(`\n── ${title} ${'─'.repeat(Math.max(0, 76 - title.length))}\n\n${body}`);
}

console.log('Building, and starting Chromium on a local stand-in for chatgpt.com…');
await import(new URL('build.mjs', import.meta.url).href);
const { sandbox, site, ...rig } = await startRig();
try {
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const { root, write, git, commit } = sandbox.repository(
    { ...cart('for (const item of items) sum += item.price;'), '.gitignore': '.env\n' },
    'shop-',
  );
  git('switch', '-qc', 'quantities');
  const agent = await connectAgent(sandbox, { cwd: root });

  async function review(round: number, reply: object, expected: string): Promise<void> {
    site.reply(scripted(reply));
    const { text } = await agent.finish('review', { branch: true });
    section(`Round ${round}: what the page's server received`, site.messages.at(-1)?.text ?? '');
    section(`Round ${round}: what the agent got back`, text);
    if (!text.includes(`Verdict: ${expected}`)) throw new Error(`Round ${round} did not end as ${expected}.`);
  }

  async function rebaseAndCheck(): Promise<void> {
    commit({}, 'Count quantities');
    git('switch', '-q', 'main');
    commit({ 'README.md': '# Shop\n' }, "A colleague's commit");
    git('rebase', '-q', 'main', 'quantities');
    const { text } = await agent.call('check');
    section('After a commit and a rebase: what `check` says', text);
    if (!text.startsWith('Approved') || site.messages.length !== 2) throw new Error('The approval did not survive.');
  }

  try {
    write({
      ...cart(FAULTY_LINE),
      'src/publish.js': `export const github = { owner: 'shop', token: '${token}' };\n`,
      '.env': `GITHUB_TOKEN=${token}\n`,
    });
    await review(1, { verdict: 'CHANGES_REQUESTED', findings: [FINDING] }, 'changes_requested');
    write({
      ...cart(FAULTY_LINE.replace('<=', '<')),
      'src/publish.js': "export const github = { owner: 'shop', token: process.env.GITHUB_TOKEN };\n",
    });
    await review(2, { verdict: 'APPROVED', findings: [], fixed: ['F1'] }, 'approved');
    await rebaseAndCheck();
  } finally {
    await agent.close();
  }
  if (site.messages.some(({ text }) => text.includes(token))) throw new Error('The planted token was sent.');
  section(
    'About this demo',
    [
      'The answers are scripted: no model was asked, and nothing left this machine.',
      'The rest is real: the MCP server, the guard, the extension and the browser.',
      'Between the rounds the loop was fixed and the token removed, and the second round sent only those fixes.',
      'The approval belongs to the code, so the rebase cost no further message.',
      'A token planted in src/publish.js and .env was not sent. To use your own ChatGPT, run `npm start`.',
    ].join('\n'),
  );
} finally {
  await rig.stop();
}
