import { createParser } from 'eventsource-parser';
import { describeError, ERRORS, Failure } from '../../shared/errors/index.ts';
import type { Source } from '../../shared/job.ts';
import { parseJson } from '../../shared/text.ts';
import type { StageCode } from '../../shared/stages.ts';
import { redact, REDACTION_MARK } from '../guard/redact.ts';
import type { SafeText } from '../guard/safe-text.ts';
import { chatRoute } from './chat-route.ts';
import { type GatewayLimits, post } from './gateway.ts';
import type { Provider } from './providers.ts';
import { responsesRoute } from './responses-route.ts';
import { type ReplySoFar, reportedFailure, type Route } from './route.ts';

const MAX_SOURCES = 10;
const MAX_ERROR_LENGTH = 600;

/** A shorter key is a gateway's placeholder, such as `test`. Masking that would only damage ordinary words. */
const MIN_SECRET_LENGTH = 8;

export type SearchResult = { answer: string; sources: Source[]; incomplete: boolean };

export async function search(
  query: SafeText,
  provider: Provider,
  limits: GatewayLimits,
  onStage: (stage: StageCode) => void,
): Promise<SearchResult> {
  const route = provider.tool === 'google_search' ? chatRoute : responsesRoute;
  try {
    onStage('request');
    const reading = await readReply(
      post(provider, route.path, route.body(provider.model, query), limits),
      route,
      onStage,
    );
    const answer = withoutKey(reading.text.trim(), provider);
    if (!answer) throw new Failure(reading.end === 'whole' ? 'empty' : 'upstream_failed');
    const sources = reading.sources.map(({ url, title }) => ({
      url: withoutKey(url, provider),
      title: withoutKey(title, provider),
    }));
    return { answer, sources: webSources(sources), incomplete: reading.end !== 'whole' };
  } catch (error) {
    throw cleanFailure(error, provider);
  }
}

/** A gateway's key has no shape that redaction could know it by, and gateways echo it. */
export function withoutKey(text: string, { key = '' }: Provider, minLength = MIN_SECRET_LENGTH): string {
  if (key.length < minLength) return text;
  const inJson = JSON.stringify(key).slice(1, -1);
  const spellings = [inJson.replaceAll('/', '\\/'), inJson, encodeURIComponent(key), key];
  return [...new Set(spellings)].reduce((masked, spelling) => masked.replaceAll(spelling, REDACTION_MARK), text);
}

export async function readReply(
  pieces: AsyncIterable<string>,
  route: Omit<Route, 'path' | 'body'>,
  onStage: (stage: StageCode) => void,
): Promise<ReplySoFar> {
  const reading: ReplySoFar = { text: '', sources: [], stage: 'accepted' };
  let body = '';
  let closed = false;
  const events = createParser({
    onEvent({ event: name, data }) {
      if (reading.end) return;
      if (name === 'error') throw reportedFailure(data);
      if (name === 'ping' || !data.trim()) return;
      if (data.trim() === '[DONE]') return void (reading.end = route.doneMeans);
      const event = parseJson(data);
      // Only the last event may be broken, by the close. Skipping any other would leave a hole in the answer.
      if (event !== undefined || !closed) route.readEvent(event, reading);
    },
  });

  let reported: string | undefined;
  for await (const piece of pieces) {
    body += piece;
    events.feed(piece);
    if (reading.end) break;
    if (reading.stage !== reported) onStage((reported = reading.stage));
  }
  closed = true;
  events.feed('\n\n');
  // Gateways label their replies carelessly, but no stream is one JSON value, and no JSON value holds an event.
  const whole = parseJson(body);
  if (whole !== undefined) route.readWhole(whole, reading);
  await route.finish(reading);
  return reading;
}

function webSources(sources: Source[]): Source[] {
  const unique = new Map<string, Source>();
  for (const { url, title } of sources) {
    const address = /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
    if (address && !unique.has(address.href))
      unique.set(address.href, { url, title: title.trim() || address.hostname });
  }
  return [...unique.values()].slice(0, MAX_SOURCES);
}

/** Masks first and shortens after, so that no cut can leave half a key. */
export function cleanFailure(error: unknown, provider: Provider): Failure {
  const { code, message } = describeError(error);
  const clean = redact(withoutKey(message, provider, 1));
  return clean.length > MAX_ERROR_LENGTH
    ? new Failure(code, `${clean.slice(0, MAX_ERROR_LENGTH)}…`, ERRORS[code].fix)
    : new Failure(code, clean, '');
}
