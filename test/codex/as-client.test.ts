import { spawn } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { BUG, BUGGY, requestChanges, START } from '../review/replies.ts';
import { startRig } from '../support/browser.ts';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { installCodex } from './offline-codex.ts';
import { approve, callTool, say, type Step } from './responses-server.ts';

function askCodex({ env }: Pick<Sandbox, 'env'>, cwd: string) {
  // In a terminal, Codex would wait for the server and ask the user before the call.
  const settings = ['required=true', 'default_tools_approval_mode="approve"'];
  const args = settings.flatMap((setting) => ['-c', `mcp_servers.dualbrain.${setting}`]);
  return text(
    spawn('codex', ['exec', ...args, 'Get a review'], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] }).stdout,
  );
}

test("real Codex, registered by setup as an MCP client, gets ChatGPT's review", async () => {
  const rig = await startRig();
  const { sandbox, site } = rig;
  onTestFinished(() => rig.stop());
  const codex = await installCodex(sandbox);
  onTestFinished(codex.close);
  codex.configure('', null);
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

  const result = await askCodex(sandbox, repo.root);
  expect(result).toContain('Verdict: changes_requested');
  expect(result).toContain(`P1 src/cart.js:5 ${BUG.title}`);
  expect(site.messages.map((message) => message.text)).toEqual([expect.stringContaining(BUG.quote)]);
});

test("Codex's default model gets our tools directly, and a job that it starts has its CODEX_HOME and its provider's key", async () => {
  const sandbox = createSandbox();
  onTestFinished(() => sandbox.dispose());
  const codex = await installCodex(sandbox);
  onTestFinished(codex.close);
  codex.configure('', null);
  writeFileSync(
    codex.configPath,
    readFileSync(codex.configPath, 'utf8').replace('wire_api', 'env_key = "OWN_KEY", wire_api'),
  );
  Object.assign(sandbox.env, { CODEX_HOME: join(sandbox.home, 'elsewhere'), OWN_KEY: 'any' });
  renameSync(codex.home, sandbox.env.CODEX_HOME!);
  const repo = sandbox.repository(START);
  repo.write(BUGGY);
  expect((await sandbox.run(['setup', '--agents', 'codex'])).status).toBe(0);
  codex.script(callTool('review', { reviewer: 'codex' }, 'mcp__dualbrain'), approve, ({ toolOutput = '' }) =>
    say(toolOutput),
  );

  expect(await askCodex(sandbox, repo.root)).toContain('Verdict: approved');
  // A tool that only a script can call has no entry of its own, and the model must then poll that script.
  expect(codex.requests[0]!.raw).toContain('"name":"mcp__dualbrain"');
});
