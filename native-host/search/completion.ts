// A plain chat completion with no tool, for a provider that reviews.
import * as z from 'zod';
import type { SafeText } from '../guard/safe-text.ts';
import { chatRoute } from './chat-route.ts';
import { type GatewayLimits, post } from './gateway.ts';
import type { Provider } from './providers.ts';
import type { ReplySoFar, Route } from './route.ts';
import { cleanFailure, readReply, withoutKey } from './search.ts';

export type ChatMessage = { role: 'user'; content: SafeText } | { role: 'assistant'; content: string };

/** `promptTokens` is how much of the request the gateway says that the model read. */
export type Completion = { text: string; isWhole: boolean; promptTokens?: number };

const withUsage = z.object({ usage: z.object({ prompt_tokens: z.number() }) });

export async function complete(
  provider: Provider,
  request: { messages: ChatMessage[]; effort?: string },
  limits: GatewayLimits,
  onAnswering: () => void,
): Promise<Completion> {
  let end: ReplySoFar['end'];
  let promptTokens: number | undefined;
  // The usage comes after the event that ends the answer, so the reading goes on until the stream does.
  function readEvent(event: unknown, reading: ReplySoFar): void {
    promptTokens = withUsage.safeParse(event).data?.usage.prompt_tokens ?? promptTokens;
    if (end) return;
    chatRoute.readEvent(event, reading);
    [end, reading.end] = [reading.end, undefined];
  }
  const route: Omit<Route, 'path' | 'body'> = { readEvent, readWhole: readEvent, doneMeans: 'cut', finish() {} };
  const { messages, effort } = request;
  const body = {
    model: provider.model,
    messages,
    reasoning_effort: effort,
    stream: true,
    stream_options: { include_usage: true },
  };
  try {
    const { text } = await readReply(post(provider, chatRoute.path, body, limits), route, onAnswering);
    return { text: withoutKey(text, provider), isWhole: end === 'whole', promptTokens };
  } catch (error) {
    throw cleanFailure(error, provider);
  }
}
