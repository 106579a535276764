// What a client says of itself. Up to revision 2025-11-25 it says so once, and answers the server's requests. From
// 2026-07-28 on it says so in each call, and a server asks by sending the call back for more input.
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  inputRequired,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import * as z from 'zod';

/** Some clients declare roots and never answer for them. */
const ROOTS_TIMEOUT_MS = 2000;

/** The SDK's own schema refuses the whole list for one root that is not a `file:` URL. */
const rootList = z.object({ roots: z.array(z.object({ uri: z.string() }).catch({ uri: '' })) });

export type McpClient = {
  name?: string;
  version?: string;
  /** What the call must be answered with, if the client is to repeat it with its roots. */
  rootsRequest?: InputRequiredResult;
  /** The roots that are folders on this machine. */
  roots(): Promise<string[]>;
};

type Envelope = { [CLIENT_INFO_META_KEY]?: Implementation; [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities };

export function modernClient({ mcpReq }: ServerContext): McpClient {
  const envelope: Envelope = mcpReq.envelope ?? {};
  const mustAsk = envelope[CLIENT_CAPABILITIES_META_KEY]?.roots && mcpReq.requestState() === undefined;
  return {
    ...envelope[CLIENT_INFO_META_KEY],
    rootsRequest:
      mustAsk && !mcpReq.inputResponses?.roots
        ? inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: 'roots' })
        : undefined,
    roots: async () => foldersIn(rootList.safeParse(mcpReq.inputResponses?.roots).data) ?? [],
  };
}

export function legacyClient(server: Server): () => McpClient {
  let known: string[] | undefined;
  server.setNotificationHandler('notifications/roots/list_changed', () => void (known = undefined));

  const ask = (): Promise<string[] | undefined> =>
    server.request({ method: 'roots/list' }, rootList, { timeout: ROOTS_TIMEOUT_MS }).then(foldersIn, () => undefined);
  async function roots(): Promise<string[]> {
    const capability = server.getClientCapabilities()?.roots;
    const folders = known ?? (capability && (await ask()));
    // A client that does not announce changes must be asked each time.
    if (capability?.listChanged) known = folders;
    return folders ?? [];
  }
  return () => ({ ...server.getClientVersion(), roots });
}

function foldersIn(list: z.infer<typeof rootList> | undefined): string[] | undefined {
  return list?.roots.flatMap(({ uri }) => folderOf(uri) ?? []);
}

/** Cursor gives bare paths, which on Windows may look like `/c:/code`. */
function folderOf(root: string): string | undefined {
  if (isAbsolute(root)) return process.platform === 'win32' ? root.replace(/^\/(?=[a-z]:)/i, '') : root;
  try {
    return fileURLToPath(root);
  } catch {
    return undefined;
  }
}
