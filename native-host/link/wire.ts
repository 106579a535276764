// A link's byte stream. The borrower prints one line of text, and from then on both sides send frames.
import { randomBytes } from 'node:crypto';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import * as z from 'zod';
import { PROTOCOL, VERSION } from '../../shared/identity.ts';
import type { Call } from '../../shared/popup-messages.ts';
import type { LenderEvent } from '../browser/link-messages.ts';
import { type Channel, openChannel } from '../system/channel.ts';
import { createExclusively, readText } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { startTimer } from '../system/timer.ts';

const PING_MS = 5000;
/** A network that is gone closes nothing, so this much silence ends a link. */
const SILENCE_MS = 20_000;

export const GREETING = `dualbrain-link ${PROTOCOL} ${VERSION}\n`;
export const ANY_GREETING = /dualbrain-link (\S+) (\S+)(\r?)\n/;

/** `client` numbers a connection to the borrower's socket. What a frame carries is checked where it is used. */
export const fromBorrower = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), secret: z.string(), hostname: z.string() }),
  z.object({ type: z.literal('request'), client: z.number(), request: z.unknown() }),
  z.object({ type: z.literal('left'), client: z.number() }),
  z.object({ type: z.literal('popup'), message: z.unknown() }),
  z.object({ type: z.literal('ping') }),
]);

export type FromBorrower = z.infer<typeof fromBorrower>;

export type FromLender =
  | { type: 'hello' | 'ping' }
  /** Only now does the borrower tell its jobs of the link. */
  | { type: 'welcome'; id: string }
  | { type: 'event'; client: number; event: LenderEvent }
  | { type: 'popup'; message: Call };

/** A channel that ends when its peer falls silent. Any byte counts, since one large frame can take long. */
export function openWire<In, Out>(input: Readable, output: Writable): Channel<In, Out | { type: 'ping' }> {
  const watched = input.pipe(new PassThrough());
  const channel = openChannel<In, Out | { type: 'ping' }>(watched, output);
  const pinging = setInterval(() => channel.send({ type: 'ping' }), PING_MS);
  const silence = startTimer(SILENCE_MS, () => watched.destroy());
  input
    .on('data', () => silence.refresh())
    .on('error', () => {})
    .on('close', () => watched.end());
  watched.on('close', () => {
    clearInterval(pinging);
    silence.clear();
    input.destroy();
  });
  return channel;
}

/** A random value that stands for this state folder. A lender lets only who knows it go on in that borrower's chats. */
export function ownSecret(): string {
  const path = statePath('link-secret');
  if (readText(path) === undefined) createExclusively(path, randomBytes(16).toString('hex'), { durable: true });
  return readText(path) as string;
}
