import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, lstatSync, rmSync } from 'node:fs';
import { createConnection, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { type Channel, openChannel } from './channel.ts';
import { privateFolder, statePath } from './paths.ts';

/** macOS allows 104 bytes and Linux 108, and Node cuts a longer path short without a word. */
const MAX_SOCKET_PATH = 100;

export type SocketListener = {
  /** Never used again, so whoever listens here is alive exactly while it answers. */
  address: string;
  /** Stops listening and closes every connection. */
  close(): void;
};

/** Listens on a new Unix socket or named pipe that only this user can use. */
export async function listen<In, Out>(
  serve: (channel: Channel<In, Out>) => Promise<void> | void,
): Promise<SocketListener> {
  const address = newAddress();
  const open = new Set<Channel<In, Out>>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const channel = openChannel<In, Out>(socket, socket);
    open.add(channel);
    socket.on('close', () => open.delete(channel));
    void serve(channel);
  });
  await once(server.listen(address), 'listening');
  if (process.platform !== 'win32') chmodSync(address, 0o600);
  return {
    address,
    close() {
      server.close();
      for (const channel of open) channel.close();
    },
  };
}

/** Connects to a listener, or gives `undefined` if it is gone. Any other fault throws: it proves nothing about the listener. */
export async function connect<In, Out>(address: string): Promise<Channel<In, Out> | undefined> {
  for (;;) {
    const socket: Socket = createConnection({ path: address, allowHalfOpen: true });
    try {
      await once(socket, 'connect');
      return openChannel(socket, socket);
    } catch (error) {
      const code = systemCode(error);
      if (code === 'ENOENT' || code === 'ECONNREFUSED' || code === 'ECONNRESET') return undefined;
      // A full backlog: the listener is alive, and busy.
      if (code !== 'EAGAIN') throw error;
      await sleep(20);
    }
  }
}

export async function isListening(address: string): Promise<boolean> {
  const channel = await connect(address);
  channel?.close();
  return channel !== undefined;
}

/** Removes the socket file of a listener that was killed. */
export function removeDeadSocket(address: string): void {
  if (process.platform !== 'win32') rmSync(address, { force: true });
}

function newAddress(): string {
  const name = randomBytes(10).toString('hex');
  if (process.platform === 'win32') return `\\\\.\\pipe\\dualbrain-${name}`;
  const usual = statePath('run');
  const fits = Buffer.byteLength(join(usual, name)) <= MAX_SOCKET_PATH;
  return join(fits ? privateFolder(usual) : shortFolder(), name);
}

function shortFolder(): string {
  const uid = process.getuid?.();
  const folder = privateFolder(`/tmp/dualbrain-${uid}`);
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0) {
    throw new Failure(
      'permission_denied',
      `${folder} is not private to you.`,
      'Remove it, or set DUALBRAIN_HOME to a shorter path.',
    );
  }
  return folder;
}
