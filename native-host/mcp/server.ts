import { isAbsolute, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import {
  type CallToolRequestParams,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { describeError, ERRORS, Failure, systemCode } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { printable } from '../../shared/printable.ts';
import { resolveWorkspace } from '../guard/workspace.ts';
import type { Caller, Operation, Reply } from '../operations/operation.ts';
import { requestProject } from '../system/project-requests.ts';
import { legacyClient, type McpClient, modernClient } from './client.ts';
import { identifyAudience, settleNotices } from './notices.ts';
import { findTool, listTools, watchTools } from './tools.ts';
import { waitSeconds } from './wait-limit.ts';

/**
 * What a client adds to a tool's arguments for its own use: Gemini CLI to each tool, and Cursor to one that has none.
 * Any other unknown argument is refused, since ignoring a misspelt `dry_run` would send the message.
 */
const CLIENT_ARGUMENTS = ['wait_for_previous', 'random_string'];

type McpOptions = { workspace?: string; admin?: boolean };

export async function serveMcp({ workspace, admin = false }: McpOptions): Promise<void> {
  let current: Server | undefined;
  watchTools(admin, async () => current?.sendToolListChanged());

  function createServer({ era }: { era: 'legacy' | 'modern' }): Server {
    const server = new Server(
      { name: 'dualbrain', version: VERSION },
      { capabilities: { tools: { listChanged: true } } },
    );
    const clientOf = era === 'modern' ? modernClient : legacyClient(server);
    server.setRequestHandler('tools/list', async () => ({ tools: await listTools(admin) }));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const operation = findTool(params.name, admin);
      if (!operation)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
      const client = clientOf(context);
      if (client.rootsRequest && workspace === undefined) return client.rootsRequest;
      return callTool(operation, params, context, client, workspace);
    });
    return (current = server);
  }

  // The SDK would drop the calls under way as soon as its input ends. They get 2 s, and then the server ends.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  process.stdin.on('end', () => void setTimeout(() => process.exit(), 2000).unref());
  process.stdout.on('error', () => process.exit());
  serveStdio(createServer, { transport: new StdioServerTransport(input) });
}

async function callTool(
  operation: Operation,
  { arguments: given = {}, _meta: meta }: CallToolRequestParams,
  { mcpReq: request }: ServerContext,
  client: McpClient,
  workspace: string | undefined,
): Promise<CallToolResult> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), waitSeconds(client, meta) * 1000);
  const progressToken = meta?.progressToken;
  let progress = 0;
  const caller: Caller = {
    face: 'mcp',
    isPerson: false,
    wantsJson: false,
    codexThread: typeof meta?.threadId === 'string' ? meta.threadId : undefined,
    signal: AbortSignal.any([request.signal, limit.signal]),
    workspace: async (requested) =>
      resolveWorkspace({ requested, offered: await offeredFolders(client, workspace), confined: true }),
    progress(message) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      request.notify({ method: 'notifications/progress', params }).catch(() => {});
    },
    confirm: async () => false,
    readInput: async () => '',
  };

  // Models often write null for an argument that they mean to leave out.
  const input = Object.fromEntries(
    Object.entries(given).filter(([name, value]) => value !== null && !CLIENT_ARGUMENTS.includes(name)),
  );
  const reply = await operation
    .call(input, caller)
    .catch((error: unknown) => askForProject(error, input.workspace, client))
    .catch(errorReply);
  clearTimeout(timer);
  const audience = identifyAudience(client.name, workspace, meta);
  const notices = await settleNotices(audience, operation, reply.job, request.signal.aborted);
  const text = printable([reply.text, ...notices].join('\n\n'));
  return { content: [{ type: 'text', text }], isError: reply.exit === 2 || reply.exit === 3 };
}

/** The folders that this server may work in: `--workspace`, or else the client's roots, or else its start folder. */
async function offeredFolders(client: McpClient, workspace: string | undefined): Promise<string[]> {
  const roots = workspace === undefined ? await client.roots() : [resolve(workspace)];
  return roots.length > 0 ? roots : [process.cwd()];
}

/** Turns the refusal of a workspace that the agent named into a request that a person can grant in one step. */
function askForProject(error: unknown, requested: unknown, { name }: McpClient): never {
  if (systemCode(error) !== 'workspace_not_allowed' || typeof requested !== 'string' || !isAbsolute(requested))
    throw error;
  const { folder: root } = resolveWorkspace({ requested, offered: [], confined: false });
  requestProject({ root, client: name?.slice(0, 60) });
  throw new Failure(
    'workspace_not_allowed',
    `${requested} is outside the client's folders and the registered projects.`,
    `Ask the user to press Allow in dualbrain's browser popup, or to run \`dualbrain project add .\` in ${root}. Then repeat this call.`,
  );
}

function errorReply(thrown: unknown): Reply {
  const error = describeError(thrown);
  return { json: { error }, text: `Error (${error.code}): ${error.message}`, exit: ERRORS[error.code].exit };
}
