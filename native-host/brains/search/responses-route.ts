// The `web_search` tool, on the Responses API.
import * as z from 'zod';
import type { Source } from '../../../shared/job.ts';
import { gatewayError, parseReply, type Reading, reportedFailure, type Route } from './route.ts';

const annotation = z.object({ type: z.string(), url: z.string().nullish(), title: z.string().nullish() });
const part = z.object({ type: z.string(), text: z.string().nullish(), annotations: z.array(annotation).nullish() });
const item = z.object({ type: z.string(), content: z.array(part).nullish() });
const response = z.object({
  status: z.string().nullish(),
  error: gatewayError.nullish(),
  output: z.array(item).nullish(),
});
const event = z.object({
  type: z.string().default(''),
  delta: z.unknown().optional(),
  message: z.unknown().optional(),
  error: gatewayError.nullish(),
  annotation: annotation.nullish(),
  item: item.nullish(),
  response: response.nullish(),
});

export const responsesRoute: Route = {
  path: 'responses',
  body: (model, query) => ({ model, input: query, tools: [{ type: 'web_search' }], stream: true, store: false }),

  readEvent(value, reading) {
    const { type, delta, message, error, annotation, item, response } = parseReply(event, value);
    if (type === 'error' || error) throw reportedFailure(error ?? gatewayError.safeParse(message).data);
    if (type.startsWith('response.web_search_call.')) reading.stage = 'searching';
    if (type === 'response.output_item.added' && item?.type === 'message' && reading.text) reading.text += '\n\n';
    if (type === 'response.output_text.delta' && typeof delta === 'string') {
      reading.stage = 'composing';
      reading.text += delta;
    }
    // Citations are taken as they come, so that a stream that ends early still has them.
    reading.sources.push(
      ...citations(annotation ? [annotation] : (item?.content ?? []).flatMap((each) => each.annotations ?? [])),
    );
    const status = /^response\.(completed|incomplete|failed)$/.exec(type)?.[1];
    if (status) readFinal({ ...response, status: status === 'completed' ? response?.status : status }, reading);
  },

  doneMeans: 'cut',

  readWhole: (reply, reading) => readFinal(parseReply(response, reply), reading),

  finish(reading) {
    reading.end ??= 'cut';
  },
};

function readFinal({ status, error, output }: z.infer<typeof response>, reading: Reading): void {
  if (error || status === 'failed') throw reportedFailure(error);
  const messages = (output ?? []).filter(({ type }) => type === 'message').map(({ content }) => content ?? []);
  const text = messages.map((parts) => parts.map((each) => each.text ?? '').join('')).join('\n\n');
  // Some gateways leave the output out of the last event.
  if (text.trim()) reading.text = text;
  reading.sources.push(...citations(messages.flat().flatMap((each) => each.annotations ?? [])));
  reading.end = (status ?? 'completed') === 'completed' ? 'whole' : 'cut';
}

function citations(annotations: z.infer<typeof annotation>[]): Source[] {
  return annotations.flatMap(({ type, url, title }) =>
    type === 'url_citation' && url ? [{ url, title: title ?? '' }] : [],
  );
}
