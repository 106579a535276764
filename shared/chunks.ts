// Chrome closes the port on a frame from the host that is over 1 MiB, so a larger message travels in pieces.

export type Chunk = { type: 'chunk'; json: string; last: boolean };

/** A UTF-16 unit of JSON takes at most 3 bytes in a chunk, so this many stay below the limit. */
const MAX_UNITS = 340_000;

export function toFrames<Message>(message: Message): (Message | Chunk)[] {
  const json = JSON.stringify(message);
  if (json.length <= MAX_UNITS) return [message];
  const chunks: Chunk[] = [];
  for (let start = 0, end = 0; start < json.length; start = end) {
    end = start + MAX_UNITS;
    // Half a surrogate pair is not valid text, and Chrome may replace it.
    if ((json.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    chunks.push({ type: 'chunk', json: json.slice(start, end), last: end >= json.length });
  }
  return chunks;
}

/** Makes a listener for frames out of a listener for whole messages. */
export function fromFrames<Message extends { type: string }>(
  receive: (message: Message) => void,
): (frame: Message | Chunk) => void {
  const pieces: string[] = [];
  return (frame) => {
    if (frame.type !== 'chunk') return receive(frame as Message);
    const { json, last } = frame as Chunk;
    pieces.push(json);
    if (last) receive(JSON.parse(pieces.splice(0).join('')) as Message);
  };
}
