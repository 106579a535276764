import { PROTOCOL, VERSION } from '../../shared/identity.ts';
import type { ExtensionToHost, HostToExtension } from '../../shared/native-messages.ts';
import type { LinkStatus } from '../../shared/popup-messages.ts';
import type { TabsToWorker, WorkerToHost } from '../../shared/tab-messages.ts';
import { chooseBrowser } from '../browser/browsers.ts';
import { hostWorker, type WorkerRequest } from '../browser/hosted-worker.ts';
import { register } from '../browser/registry.ts';
import { needsOwnWindow } from '../browser/window-memory.ts';
import { newChatUrl } from '../browser/new-chat-url.ts';
import type { LinkReport } from '../link/report.ts';
import type { Channel } from '../system/channel.ts';
import { settingsFile } from '../system/settings.ts';
import { listen } from '../system/sockets.ts';
import type { FarBoards } from './far-boards.ts';

/** A connection's first message says what it is for. */
type ToHost = WorkerToHost | WorkerRequest | LinkReport | { type: 'links' };

export type Relay = {
  toWorker(client: number, message: TabsToWorker): void;
  close(): void;
};

/** Listens for workers, and passes their messages on to the extension under a number for each connection. */
export async function openRelay(
  { profile, version, protocol }: Extract<ExtensionToHost, { type: 'hello' }>,
  toExtension: (message: HostToExtension) => void,
  onRestart: () => void,
  farBoards: FarBoards,
): Promise<Relay> {
  const workers = new Map<number, Channel<unknown, TabsToWorker>>();
  let lastClient = 0;

  async function warm(chatUrl?: string): Promise<void> {
    const settings = settingsFile.read();
    if (settings.by_hand || (!chatUrl && (await chooseBrowser())?.id !== profile)) return;
    toExtension({ type: 'warm', start: { url: chatUrl ?? newChatUrl(settings), ownWindow: needsOwnWindow(profile) } });
  }

  const listener = await listen<ToHost, TabsToWorker | LinkStatus[]>(async (worker) => {
    const client = ++lastClient;
    for await (const message of worker.messages) {
      // The job itself reports a broken settings file.
      if (message.type === 'warm') await warm(message.chatUrl).catch(() => {});
      else if (message.type === 'worker') await hostWorker(worker as never, message);
      else if (message.type === 'link') await farBoards.serve(worker as never, message);
      else if (message.type === 'links') worker.send(farBoards.statuses());
      else if (message.type === 'restart') onRestart();
      else {
        workers.set(client, worker);
        toExtension({ type: 'tabs', client, message });
      }
    }
    if (workers.delete(client)) toExtension({ type: 'left', client });
  });
  await register('browsers', {
    id: profile,
    address: listener.address,
    extensionVersion: version,
    hostVersion: VERSION,
    protocol: protocol === PROTOCOL ? protocol : undefined,
  });

  return { toWorker: (client, message) => workers.get(client)?.send(message), close: () => listener.close() };
}
