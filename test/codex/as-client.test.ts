import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { BUG, BUGGY, requestChanges, START } from '../review/replies.ts';
import { startRig } from '../support/browser.ts';
import { installCodex } from './offline-codex.ts';
import { callTool, say, type Step } from './responses-server.ts';

test("real Codex, registered by setup as an MCP client, gets ChatGPT's review", async () => {
  const rig = await startRig();
  const { sandbox, site } = rig;
  onTestFinished(() => rig.stop());
  const codex = await installCodex(sandbox);
  onTestFinished(codex.close);
  const repo = sandbox.repository(START);
  repo.write(BUGGY);
  expect((await sandbox.run(['setup', '--agents', 'codex'])).status).toBe(0);
  site.reply(requestChanges(BUG));

  const followUp: Step = ({ toolOutput = '' }) => {
    const id = /Job (\S+)/.exec(toolOutput)?.[1];
    if (!toolOutput.includes('Not finished')) return say(toolOutput);
    codex.script(followUp);
    return callTool('get_job', { id, wait: true }, 'mcp__dualbrain');
  };
  codex.script(callTool('review', {}, 'mcp__dualbrain'), followUp);
  // In a terminal, Codex would wait for the server and ask the user before the call.
  const settings = ['required=true', 'default_tools_approval_mode="approve"'];
  const args = settings.flatMap((setting) => ['-c', `mcp_servers.dualbrain.${setting}`]);
  const run = spawn('codex', ['exec', ...args, 'Get a review'], {
    cwd: repo.root,
    env: sandbox.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });

  const result = await text(run.stdout);
  expect(result).toContain('Verdict: changes_requested');
  expect(result).toContain(`P1 src/cart.js:5 ${BUG.title}`);
  expect(site.messages.map((message) => message.text)).toEqual([expect.stringContaining(BUG.quote)]);
});
