// The far end of a link, as its command starts it. It passes this machine's requests to the lender, and serves the
// lender's popup. It keeps no state, so it may die at any time.
import { hostname } from 'node:os';
import { describeError } from '../../shared/errors/index.ts';
import type { HostToPopup, PopupToHost } from '../../shared/popup-messages.ts';
import type { BorrowerRequest, LenderEvent } from '../browser/link-messages.ts';
import { sendOwedStops } from '../browser/owed-stops.ts';
import { register } from '../browser/registry.ts';
import type { Channel } from '../system/channel.ts';
import { listen, type SocketListener } from '../system/sockets.ts';
import { type FromBorrower, type FromLender, GREETING, openWire, ownSecret } from './wire.ts';

type OpenPopupFace = (send: (message: HostToPopup) => void) => { receive(message: PopupToHost): void; close(): void };

export async function serveBorrower(openPopupFace: OpenPopupFace): Promise<void> {
  await serve(openPopupFace).catch((error: unknown) => {
    // The lender quotes the last lines, which of a stack trace say nothing.
    process.stderr.write(`dualbrain: ${describeError(error).message}\n`, () => process.exit(3));
  });
}

async function serve(openPopupFace: OpenPopupFace): Promise<void> {
  const secret = ownSecret();
  process.stdout.write(GREETING);
  const lender = openWire<FromLender, FromBorrower>(process.stdin, process.stdout);
  const popup = openPopupFace((message) => lender.send({ type: 'popup', message }));
  const clients = new Map<number, Channel<BorrowerRequest, LenderEvent>>();
  let lastClient = 0;
  let listener: SocketListener | undefined;

  async function serveClient(channel: Channel<BorrowerRequest, LenderEvent>): Promise<void> {
    const client = ++lastClient;
    for await (const request of channel.messages) {
      clients.set(client, channel);
      lender.send({ type: 'request', client, request });
    }
    if (clients.delete(client)) lender.send({ type: 'left', client });
  }

  for await (const message of lender.messages) {
    if (message.type === 'hello') lender.send({ type: 'hello', secret, hostname: hostname() });
    else if (message.type === 'event') clients.get(message.client)?.send(message.event);
    else if (message.type === 'popup') popup.receive(message.message);
    else if (message.type === 'welcome') {
      listener = await listen(serveClient);
      await register('links', { id: message.id, address: listener.address });
      popup.receive({ type: 'watch' });
      void sendOwedStops(message.id);
    }
  }
  popup.close();
  listener?.close();
}
