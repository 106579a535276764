// The host as Chrome starts it, once for each browser profile. It keeps no state, so it may die at any time.
import { setFlagsFromString } from 'node:v8';
import { toFrames } from '../../shared/chunks.ts';
import { PROTOCOL, VERSION } from '../../shared/identity.ts';
import type { ExtensionToHost, HostToExtension } from '../../shared/native-messages.ts';
import type { HostToPopup } from '../../shared/popup-messages.ts';
import { keepSavedLinks } from '../link/saved.ts';
import { openChannel } from '../system/channel.ts';
import { openFarBoards } from './far-boards.ts';
import { openPopupFace } from './popup-face.ts';
import { openRelay, type Relay } from './relay.ts';

export async function serveChrome(): Promise<void> {
  // Under a steady flow of small messages V8 enlarges its young generation and loads its optimiser, which costs this
  // long-lived process over 20 MB and gains it nothing.
  setFlagsFromString('--semi-space-growth-factor=1 --no-turbofan');
  const extension = openChannel<ExtensionToHost, unknown>(process.stdin, process.stdout);
  const send = (message: HostToExtension): void => toFrames(message).forEach((frame) => extension.send(frame));
  const toPopup = (message: HostToPopup): void => send({ type: 'popup', message });
  const farBoards = openFarBoards(toPopup);
  const popup = openPopupFace((message) => (message.type === 'jobs' ? farBoards.showWith(message) : toPopup(message)));
  const ended = new AbortController();
  let relay: Relay | undefined;

  for await (const message of extension.messages) {
    switch (message.type) {
      case 'ping':
      case 'hello':
        if (message.type === 'hello' && !relay) {
          relay = await openRelay(message, send, () => process.stdin.destroy(), farBoards);
          keepSavedLinks(ended.signal);
        }
        send({ type: 'welcome', version: VERSION, protocol: PROTOCOL });
        break;
      case 'tabs':
        relay?.toWorker(message.client, message.message);
        break;
      case 'popup':
        if (message.message.type === 'watch' || !farBoards.take(message.message)) popup.receive(message.message);
        break;
    }
  }
  ended.abort();
  popup.close();
  relay?.close();
}
