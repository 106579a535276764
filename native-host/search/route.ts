import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import type { Source } from '../../shared/job.ts';
import type { SafeText } from '../guard/safe-text.ts';

/** What has been read of a reply so far. */
export type ReplySoFar = {
  text: string;
  sources: Source[];
  /** The messages that a stream has given whole. */
  messages?: string[];
  stage: 'accepted' | 'searching' | 'composing';
  /** How the gateway said that the answer ended. Once this is set, nothing more is read. */
  end?: 'whole' | 'cut';
};

/** One wire format. */
export type Route = {
  path: string;
  body(model: string, query: SafeText): object;
  readEvent(event: unknown, reading: ReplySoFar): void;
  /** What `[DONE]` says of an answer that has not otherwise ended. */
  doneMeans: ReplySoFar['end'];
  /** Reads a reply that came as one JSON value. */
  readWhole(reply: unknown, reading: ReplySoFar): void;
  /** Settles the reading once the reply has closed. */
  finish(reading: ReplySoFar): Promise<void> | void;
};

/** Gateways give an error as a sentence, or as an object that holds one. */
export const gatewayError = z.union([
  z.string(),
  z.object({ message: z.string().default('no reason given') }).transform(({ message }) => message),
]);

export function parseReply<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Failure(
    'upstream_failed',
    "The search gateway's reply is not in the expected format.",
    "Check the provider's base URL and tool type.",
  );
}

export function reportedFailure(reason: string | null | undefined): Failure {
  return new Failure('upstream_failed', `The search gateway reported: ${JSON.stringify(reason ?? 'a failure')}.`);
}
