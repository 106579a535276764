import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { CLI, type Sandbox } from './sandbox.ts';

export type McpOptions = {
  cwd?: string;
  args?: string[];
  roots?: string[];
  env?: Record<string, string>;
  name?: string;
  /** What starts the server, in place of the built CLI. */
  server?: { command: string; args: string[] };
};
export type Agent = Awaited<ReturnType<typeof connectAgent>>;

/** The SDK's own client, connected to a new `dualbrain mcp`. */
export async function connectAgent(
  sandbox: Pick<Sandbox, 'dir' | 'env'>,
  { cwd, args = [], roots, env, name, server }: McpOptions = {},
) {
  const client = new Client({ name: name ?? 'test-agent', version: '1' }, { capabilities: roots ? { roots: {} } : {} });
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    ...server,
    cwd: cwd ?? sandbox.dir,
    env: { ...sandbox.env, ...env },
  });
  await client.connect(transport);

  /** Calls a tool. `id` is that of the job that the result names first. */
  async function call(tool: string, input: Record<string, unknown> = {}, meta?: Record<string, unknown>) {
    const result = await client.callTool({ name: tool, arguments: input, _meta: meta });
    const text = (result.content as { text: string }[]).map((part) => part.text).join('\n');
    return { text, isError: result.isError === true, id: /^Job (\S+)/.exec(text)?.[1] as string };
  }

  /** Calls a tool, and follows its job to the end as an agent is told to. */
  async function finish(tool: string, input: Record<string, unknown> = {}) {
    let result = await call(tool, input);
    while (/^Not finished\./m.test(result.text)) result = await call('get_job', { id: result.id, wait: true });
    return result;
  }

  return { client, pid: transport.pid as number, call, finish, close: () => client.close() };
}
