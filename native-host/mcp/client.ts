import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';

/** Some clients declare roots and never answer for them. */
const ROOTS_TIMEOUT_MS = 2000;

/** The folders that this server may work in: `--workspace`, or else the client's roots, or else its start folder. */
export function offeredFolders(server: Server, workspace: string | undefined): () => Promise<string[]> {
  if (workspace !== undefined) return async () => [resolve(workspace)];

  let known: string[] | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => (known = undefined));
  return async () => {
    const capability = server.getClientCapabilities()?.roots;
    const roots = known ?? (capability ? await askForRoots(server) : undefined);
    // A client that does not announce changes must be asked each time.
    if (capability?.listChanged) known = roots;
    return roots?.length ? roots : [process.cwd()];
  };
}

async function askForRoots(server: Server): Promise<string[] | undefined> {
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return roots.map(({ uri }) => fileURLToPath(uri));
  } catch {
    return undefined;
  }
}
