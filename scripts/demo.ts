// A review from end to end with no account: an MCP client, the built host and extension, and headless Chromium on the
// stand-in page. All of it lives in a temporary folder.
import { randomBytes } from 'node:crypto';
import type { Message } from '../test/stand-in/index.ts';
import { startRig } from '../test/support/browser.ts';
import { connectAgent } from '../test/support/mcp.ts';
import type { Sandbox } from '../test/support/sandbox.ts';

const FAULTY_LINE = 'for (let i = 0; i <= items.length; i++) sum += items[i].price;';

/** A repository whose uncommitted change holds a bug, a token in the code and a `.env` file. */
function sampleRepository(sandbox: Sandbox, token: string): string {
  const cart = (loop: string): string =>
    `export function total(items) {\n  let sum = 0;\n  ${loop}\n  return sum;\n}\n`;
  const repository = sandbox.repository(
    { 'src/cart.js': cart('for (const item of items) sum += item.price;') },
    'shop-',
  );
  repository.write({
    'src/cart.js': cart(FAULTY_LINE),
    'src/publish.js': `export const github = { owner: 'shop', token: '${token}' };\n`,
    '.env': `GITHUB_TOKEN=${token}\n`,
  });
  return repository.root;
}

function scriptedReview({ marker }: Message): string {
  const finding = {
    severity: 'P1',
    file: 'src/cart.js',
    line: 3,
    quote: FAULTY_LINE,
    title: 'The loop reads past the end of the cart',
    detail: 'With `<=`, the last pass reads `items[items.length].price` and throws. Use `<`.',
  };
  return `\`\`\`json\n${JSON.stringify({ marker, verdict: 'CHANGES_REQUESTED', findings: [finding] }, null, 2)}\n\`\`\``;
}

async function reviewOverMcp(sandbox: Sandbox, cwd: string): Promise<string> {
  const agent = await connectAgent(sandbox, { cwd });
  const { text, isError } = await agent.finish('review').finally(agent.close);
  if (isError) throw new Error(text);
  return text;
}

function section(title: string, body: string): void {
  console.log(`\n── ${title} ${'─'.repeat(Math.max(0, 76 - title.length))}\n\n${body}`);
}

console.log('Building, and starting Chromium on a local stand-in for chatgpt.com…');
await import(new URL('build.mjs', import.meta.url).href);
const rig = await startRig();
try {
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  rig.site.reply(scriptedReview);
  const result = await reviewOverMcp(rig.sandbox, sampleRepository(rig.sandbox, token));
  const sent = rig.site.messages.map(({ text }) => text).join('\n\n');
  section("What the page's server received", sent);
  section('What the agent got back', result);
  if (sent.includes(token)) throw new Error('The planted token was sent.');
  section(
    'About this demo',
    [
      'The answer is scripted: no model was asked, and nothing left this machine.',
      'The rest is real: the MCP server, the guard, the extension and the browser.',
      'A token planted in src/publish.js and .env was not sent. To use your own ChatGPT, run `npm start`.',
    ].join('\n'),
  );
} finally {
  await rig.stop();
}
