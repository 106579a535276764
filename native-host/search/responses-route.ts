// The `web_search` tool, on the Responses API.
import * as z from 'zod';
import type { Source } from '../../shared/job.ts';
import { gatewayError, parseReply, type ReplySoFar, reportedFailure, type Route } from './route.ts';

const annotation = z.object({ type: z.string(), url: z.string().nullish(), title: z.string().nullish() });
const part = z.object({ type: z.string(), text: z.string().nullish(), annotations: z.array(annotation).nullish() });
const item = z.object({ type: z.string(), content: z.array(part).nullish() });
const response = z.object({
  status: z.string().nullish(),
  error: gatewayError.nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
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

type OutputItem = z.infer<typeof item>;
type Annotation = z.infer<typeof annotation>;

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
    if (type === 'response.output_item.done' && item?.type === 'message') (reading.messages ??= []).push(textOf(item));
    // Citations are taken as they come, so that a stream that ends early still has them.
    reading.sources.push(...citations(annotation ? [annotation] : annotationsOf(item)));
    const status = /^response\.(completed|incomplete|failed)$/.exec(type)?.[1];
    if (status) readFinal({ ...response, status: status === 'completed' ? response?.status : status }, reading);
  },

  doneMeans: 'cut',

  readWhole: (reply, reading) => readFinal(parseReply(response, reply), reading),

  finish(reading) {
    reading.end ??= 'cut';
    // A gateway may send neither deltas nor a final copy.
    if (!reading.text.trim()) reading.text = reading.messages?.join('\n\n') ?? '';
  },
};

function readFinal(
  { status, incomplete_details: cut, error, output }: z.infer<typeof response>,
  reading: ReplySoFar,
): void {
  if (error || status === 'failed') throw reportedFailure(error);
  const messages = (output ?? []).filter(({ type }) => type === 'message');
  const text = messages.map(textOf).join('\n\n');
  // Some gateways leave the output out of the last event.
  if (text.trim()) reading.text = text;
  reading.sources.push(...citations(messages.flatMap(annotationsOf)));
  reading.end = (status ?? 'completed') === 'completed' && !cut?.reason ? 'whole' : 'cut';
}

const textOf = ({ content }: OutputItem): string => (content ?? []).map(({ text }) => text ?? '').join('');
const annotationsOf = (each?: OutputItem | null): Annotation[] =>
  (each?.content ?? []).flatMap(({ annotations }) => annotations ?? []);

function citations(annotations: Annotation[]): Source[] {
  return annotations.flatMap(({ type, url, title }) =>
    type === 'url_citation' && url ? [{ url, title: title ?? '' }] : [],
  );
}
