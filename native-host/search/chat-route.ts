// The `google_search` tool, on Chat Completions.
import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { gatewayError, parseReply, type ReplySoFar, reportedFailure, type Route } from './route.ts';

/** Gateways pass on no grounding metadata here, so the sources have to be in the text. */
const INSTRUCTIONS =
  'Search the web, and answer in the language of the question. Cite each source as a Markdown link: [title](url).';

/** Gemini's reasons for stopping short, which a gateway reports as `stop` but for `native_finish_reason`. */
const STOPPED_SHORT =
  /max_tokens|length|safety|recitation|language|blocklist|prohibited|spii|malformed|unexpected|other/i;

const message = z.object({ content: z.string().nullish() }).nullish();
const choice = z.object({
  error: gatewayError.nullish(),
  delta: message,
  message,
  finish_reason: z.string().nullish(),
  native_finish_reason: z.string().nullish(),
});
const chunk = z.object({ error: gatewayError.nullish(), choices: z.array(choice).nullish() });

export const chatRoute: Route = {
  path: 'chat/completions',
  body: (model, query) => ({
    model,
    messages: [
      { role: 'system', content: INSTRUCTIONS },
      { role: 'user', content: query },
    ],
    tools: [{ google_search: {} }],
    stream: true,
  }),

  readEvent: readChunk,
  doneMeans: 'whole',

  readWhole(reply, reading) {
    readChunk(reply, reading);
    reading.end ??= 'whole';
  },

  async finish(reading) {
    if (!reading.end) throw new Failure('upstream_failed');
    const { markdownLinks } = await import('./markdown-links.ts');
    reading.sources = markdownLinks(reading.text);
  },
};

function readChunk(value: unknown, reading: ReplySoFar): void {
  const reply = parseReply(chunk, value);
  const [first] = reply.choices ?? [];
  const error = reply.error ?? first?.error;
  if (error || first?.finish_reason === 'error') throw reportedFailure(error);
  reading.text += (first?.delta ?? first?.message)?.content ?? '';
  if (reading.text) reading.stage = 'composing';
  if (!first?.finish_reason) return;
  const isWhole = first.finish_reason.toLowerCase() === 'stop' && !STOPPED_SHORT.test(first.native_finish_reason ?? '');
  reading.end = isWhole ? 'whole' : 'cut';
}
