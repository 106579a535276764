import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { describeError, ERRORS } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { resolveWorkspace } from '../guard/workspace.ts';
import type { Caller, Reply } from '../operations/operation.ts';
import { printable } from '../../shared/printable.ts';
import { identifyAudience, settleNotices } from './notices.ts';
import { offeredFolders } from './roots.ts';
import { findTool, listTools, watchTools } from './tools.ts';

/** Clients give up after 60 s, some sooner. This leaves time to read the job and answer within 45 s. */
const WAIT_LIMIT_MS = 40_000;

export async function serveMcp({ workspace, admin = false }: { workspace?: string; admin?: boolean }): Promise<void> {
  const server = new Server(
    { name: 'dualbrain', version: VERSION },
    { capabilities: { tools: { listChanged: true } } },
  );
  const offered = offeredFolders(server, workspace);

  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await listTools(admin) }));
  server.oninitialized = () => watchTools(admin, () => server.sendToolListChanged());

  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<CallToolResult> => {
      const operation = findTool(params.name, admin);
      if (!operation) throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${params.name}.`);

      const limit = new AbortController();
      const timer = setTimeout(() => limit.abort(), WAIT_LIMIT_MS);
      const progressToken = params._meta?.progressToken;
      let progress = 0;
      const caller: Caller = {
        face: 'mcp',
        isPerson: false,
        wantsJson: false,
        codexThread: typeof params._meta?.threadId === 'string' ? params._meta.threadId : undefined,
        signal: AbortSignal.any([signal, limit.signal]),
        workspace: async (requested) => resolveWorkspace({ requested, offered: await offered(), confined: true }),
        progress(message) {
          if (progressToken === undefined) return;
          sendNotification({
            method: 'notifications/progress',
            params: { progressToken, progress: ++progress, message },
          }).catch(() => {});
        },
        confirm: async () => false,
        readInput: async () => '',
      };

      // Models often write null for an argument that they mean to leave out.
      const input = Object.fromEntries(Object.entries(params.arguments ?? {}).filter(([, value]) => value !== null));
      const reply = await operation.call(input, caller).catch(errorReply);
      clearTimeout(timer);
      const audience = identifyAudience(server.getClientVersion()?.name, workspace, params._meta);
      const notices = await settleNotices(audience, operation, reply.job, signal.aborted);
      const text = printable([reply.text, ...notices].join('\n\n'));
      return { content: [{ type: 'text', text }], isError: reply.exit === 2 || reply.exit === 3 };
    },
  );

  // Calls that still wait would otherwise keep the server alive after its client has gone.
  process.stdin.on('end', () => void setTimeout(() => process.exit(), 2000).unref());
  process.stdout.on('error', () => process.exit());
  await server.connect(new StdioServerTransport());
}

function errorReply(thrown: unknown): Reply {
  const error = describeError(thrown);
  return { json: { error }, text: `Error (${error.code}): ${error.message}`, exit: ERRORS[error.code].exit };
}
