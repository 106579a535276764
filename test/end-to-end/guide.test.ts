// Runs the guide's commands, and compares the page with what they print. After a change of output, `vitest -u` rewrites the page.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { installCodex } from '../codex/offline-codex.ts';
import { callTool, finish } from '../codex/responses-server.ts';
import { approveFixed, BUG, BUGGY, MENDED, requestChanges, START } from '../review/replies.ts';
import { startRig } from '../support/browser.ts';
import { CLI } from '../support/sandbox.ts';
import { runInTerminal } from '../support/terminal.ts';

const ROOT = join(import.meta.dirname, '../..');

const PLAN = `1. In \`src/cart.js\`, sum the items' prices.
2. Multiply by the tax from \`src/tax.js\`.

Acceptance: a cart of 100 cents gives a total of 120.`;

const FINDINGS = [
  {
    ...BUG,
    title: 'The tax is divided by 100 twice',
    detail: 'TAX is a fraction already, so a cart of 100 cents gives 100.2. Use 1 + TAX.',
  },
  {
    ...BUG,
    severity: 'P2',
    line: 4,
    quote: 'const net',
    title: 'The name net is unclear',
    detail: 'Call it subtotal.',
  },
];

/** Ids differ from run to run. */
function withSampleIds(text: string): string {
  const seen = new Map<string, number>();
  const numberOf = (id: string) => seen.get(id) ?? seen.set(id, seen.size + 1).size;
  return text
    .replaceAll(/\b[0-9a-z]{8}-[0-9a-f]{12}\b/g, (id) => `myed${numberOf(id)}k2q-5f3a91c07be${numberOf(id) % 10}`)
    .replaceAll(/\b[0-9a-f]{8}-[0-9a-f-]{27}\b/g, (id) => `6a5${numberOf(id)}…`);
}

test('the guide and the README show what the commands print', async () => {
  const { sandbox, site, ...rig } = await startRig();
  onTestFinished(() => rig.stop());
  const codex = await installCodex(sandbox);
  onTestFinished(codex.close);
  const { root: cwd, write, git, commit } = sandbox.repository(START);
  const remote = `${cwd}.git`;
  git('init', '-q', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('push', '-qu', 'origin', 'main');
  // A colleague's commit, which this clone has yet to fetch.
  commit({ 'src/ship.js': 'export const FEE = 5;\n' });
  git('push', '-q', remote, 'main');
  git('reset', '-q', '--hard', 'origin/main');
  site.account = { model: 'GPT-6', effort: 'Pro' };
  site.reply(PLAN, requestChanges(...FINDINGS), approveFixed('F1'));
  const edit = (files: Record<string, string>) => () => (
    write(files),
    callTool('exec_command', { cmd: 'git diff --check', login: false })
  );
  codex.script(edit(BUGGY), finish('total() now sums the prices and adds the tax.'), edit(MENDED), finish('Fixed F1.'));

  async function run(command: string): Promise<string> {
    if (command.includes(' dismiss ')) {
      const args = command
        .match(/"[^"]*"|\S+/g)!
        .slice(1)
        .map((word) => word.replaceAll('"', ''));
      const { screen } = await runInTerminal(sandbox, args, { question: '[y/N]', answer: 'y', cwd });
      return stripVTControlCharacters(screen).replaceAll('\r', '');
    }
    const script = `dualbrain() { "${process.execPath}" "${CLI}" "$@"; }; ${command} </dev/null`.replace(
      /( \| .*)( <\/dev\/null)$/,
      '$2$1',
    );
    return new Promise((resolve) =>
      execFile('sh', ['-c', script], { cwd, env: sandbox.env }, (_, stdout, stderr) => resolve(stdout + stderr)),
    );
  }

  const pieces = readFileSync(join(ROOT, 'docs/guide.md'), 'utf8').split(/(?<=```console\n)([^]*?)(?=```\n)/);
  for (let index = 1; index < pieces.length; index += 2) {
    const commands = pieces[index].match(/(?<=^\$ ).*/gm)!;
    pieces[index] = '';
    for (const command of commands) pieces[index] += `$ ${command}\n${await run(command)}`;
  }
  const guide = withSampleIds(
    pieces.join('').replaceAll(remote, 'example.com:shop.git').replaceAll(cwd, '/home/me/shop'),
  );
  expect([site.messages.length, guide]).toEqual([
    3,
    expect.stringMatching(/Verdict: changes_requested[^]*stopped the push[^]*Verdict: approved/),
  ]);
  expect(git('ls-remote', 'origin', 'tax')).toContain(git('rev-parse', 'HEAD').trim());
  expect(git('ls-files'), 'it has been rebased').toContain('src/ship.js');
  await expect(guide).toMatchFileSnapshot(join(ROOT, 'docs/guide.md'));
  for (const page of ['README.md', 'README.zh-CN.md']) {
    const blocks = readFileSync(join(ROOT, page), 'utf8').match(/(?<=```console\n)[^]*?(?=```\n)/g)!;
    for (const block of blocks) expect(guide).toContain(block);
  }
});
