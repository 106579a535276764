// One server for the clients of both eras of MCP: the 1.x SDK's, and its successor's pinned to revision 2026-07-28.
import { pathToFileURL } from 'node:url';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { startSearchJobs } from '../support/search-jobs.ts';

type Options = { name?: string; roots?: unknown[]; onToolsChanged?: (error: unknown, tools: any) => void };

async function connect(era: string, { dir, env }: Sandbox, { name = 'agent', roots, onToolsChanged }: Options = {}) {
  const server = { command: process.execPath, args: [CLI, 'mcp'], cwd: dir, env };
  const options = {
    capabilities: roots ? { roots: {} } : {},
    listChanged: onToolsChanged && { tools: { onChanged: onToolsChanged } },
  };
  const listRoots = (): any => ({ roots: roots?.map((uri) => ({ uri })) });
  const [legacy, modern] = [
    new LegacyClient({ name, version: '1' }, options),
    new ModernClient({ name, version: '1' }, { ...options, versionNegotiation: { mode: { pin: '2026-07-28' } } }),
  ];
  if (roots) legacy.setRequestHandler(ListRootsRequestSchema, listRoots);
  if (roots) modern.setRequestHandler('roots/list', listRoots);
  await (era === 'legacy' ? legacy.connect(new LegacyTransport(server)) : modern.connect(new ModernTransport(server)));
  onTestFinished(() => (era === 'legacy' ? legacy : modern).close());

  return async (tool: string, input = {}, onprogress?: (progress: any) => void): Promise<string> => {
    const call = { name: tool, arguments: input };
    const result: any = await (era === 'legacy'
      ? legacy.callTool(call, undefined, { onprogress })
      : modern.callTool(call, { onprogress }));
    return result.content[0].text;
  };
}

describe.each(['legacy', 'modern'])('a %s client', (era) => {
  test('works in its roots, be they URLs or bare paths, whatever odd roots stand beside them', async () => {
    const { sandbox } = await startSearchJobs();
    const [url, bare, other] = [
      sandbox.repository({}, 'a b#').root,
      sandbox.repository({}, '项 %20').root,
      sandbox.dir,
    ];
    const odd = ['vscode-remote://ssh-remote+box/code', 'file://box/share', 'relative', '', null];
    const call = await connect(era, sandbox, { roots: [...odd, pathToFileURL(url).href, bare] });
    for (const workspace of [url, bare])
      expect(await call('web_search', { query: 'q', workspace })).toContain('An answer.');
    expect(await call('list_jobs', { workspace: other })).toContain('workspace_not_allowed');
  });

  test('gets progress, and may add arguments of its own', async () => {
    const { sandbox, gateway } = await startSearchJobs();
    const release = gateway.hold();
    const call = await connect(era, sandbox);
    const input = { query: 'q', wait_for_previous: true };
    const untilComposing = ({ message }: any) => message === 'composing' && release();
    expect(await call('web_search', input, untilComposing)).toContain('An answer.');
    expect(await call('list_jobs', { random_string: 'x' })).toContain('search');
  });

  test('is known by its name, so that it alone hears of the job that it left running', async () => {
    const { sandbox, gateway } = await startSearchJobs();
    const release = gateway.hold();
    const [one, other] = [await connect(era, sandbox, { name: 'one' }), await connect(era, sandbox, { name: 'other' })];
    const id = /^Job (\S+)/.exec(await one('web_search', { query: 'q', detach: true }))![1]!;
    release();
    await sandbox.run(['job', id, '--wait']);
    expect(await other('status')).not.toContain(id);
    expect(await one('status')).toContain(id);
  });

  test('hears of a tool that a new setting has added', async () => {
    const sandbox = createSandbox();
    onTestFinished(sandbox.dispose);
    let names: string[] = [];
    await connect(era, sandbox, { onToolsChanged: (_, tools) => (names = tools.map(({ name }: any) => name)) });
    await sandbox.run([
      'provider',
      'set',
      'any',
      '--base-url',
      'https://gateway.test',
      '--model',
      'm',
      '--tool',
      'web_search',
    ]);
    await expect.poll(() => names).toContain('web_search');
  });
});

test('a script that pipes its calls in and closes the pipe still gets its answers', async () => {
  const sandbox = createSandbox();
  onTestFinished(sandbox.dispose);
  const clientInfo = { name: 'script', version: '1' };
  const input = [
    { method: 'initialize', params: { protocolVersion: '2024-11-05', capabilities: {}, clientInfo } },
    { method: 'tools/call', params: { name: 'status' } },
  ].map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`);
  expect((await sandbox.run(['mcp'], { input: input.join('') })).stdout).toContain('Live jobs: 0');
});
