import type { Readable, Writable } from 'node:stream';

/** Chrome's limit on a message to the host, and more than any message of ours. */
const MAX_FRAME_BYTES = 64 * 1024 * 1024;

/** JSON messages over a byte stream, framed as native messaging does it. Sockets use the same frames. */
export type Channel<In, Out> = {
  /** Sending to a peer that has gone does nothing; `messages` ending is how that shows. */
  send(message: Out): void;
  /** Ends when the peer closes or breaks. A frame that it left unfinished is dropped. */
  messages: AsyncGenerator<In, void>;
  /** Closes after what was sent has been written. */
  close(): void;
  isOpen(): boolean;
};

export function openChannel<In, Out>(input: Readable, output: Writable): Channel<In, Out> {
  output.on('error', () => input.destroy());
  let closed = false;
  const isOpen = (): boolean => !closed && output.writable;
  return {
    isOpen,
    send(message) {
      if (!isOpen()) return;
      const body = Buffer.from(JSON.stringify(message));
      // The length is in the machine's own byte order, as a typed array holds it.
      output.write(Buffer.concat([new Uint8Array(Uint32Array.of(body.length).buffer), body]));
    },
    messages: readFrames<In>(input),
    close() {
      closed = true;
      // A Windows pipe has no half-close. To stand in for one, Node blocks a thread until the peer has read everything.
      if (process.platform === 'win32') output.write('', () => [output, input].forEach((stream) => stream.destroy()));
      else output.end(() => input.destroy());
    },
  };
}

async function* readFrames<In>(input: Readable): AsyncGenerator<In, void> {
  let pending: Buffer[] = [];
  let size = 0;
  let bodyLength: number | undefined;
  try {
    for await (const chunk of input as AsyncIterable<Buffer>) {
      pending.push(chunk);
      size += chunk.length;
      for (let wanted = bodyLength ?? 4; size >= wanted; wanted = bodyLength ?? 4) {
        const bytes = pending.length === 1 ? (pending[0] as Buffer) : Buffer.concat(pending);
        pending = [bytes.subarray(wanted)];
        size -= wanted;
        if (bodyLength === undefined) {
          bodyLength = new Uint32Array(Uint8Array.from(bytes.subarray(0, 4)).buffer)[0] as number;
          if (bodyLength > MAX_FRAME_BYTES) return;
        } else {
          bodyLength = undefined;
          yield JSON.parse(bytes.toString('utf8', 0, wanted)) as In;
        }
      }
    }
  } catch {
    // A reset, or bytes that are no frame: either way the peer is gone.
  }
}
