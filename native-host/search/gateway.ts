// One HTTP exchange, within the limits that both routes share.
import { Failure, systemCode } from '../../shared/errors/index.ts';
import type { Provider } from './providers.ts';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;

export type Limits = { totalSeconds: number; idleSeconds: number; signal: AbortSignal };

/** Posts `body`, and yields the reply's text as it arrives, an empty piece first. A broken connection just ends it. */
export async function* post(
  provider: Provider,
  path: string,
  body: object,
  limits: Limits,
): AsyncGenerator<string, void> {
  const stop = new AbortController();
  const total = setTimeout(() => stop.abort(new Failure('total_timeout')), limits.totalSeconds * 1000);
  const idle = setTimeout(() => stop.abort(new Failure('idle_timeout')), limits.idleSeconds * 1000);
  const signal = AbortSignal.any([stop.signal, limits.signal]);

  async function* read(response: Response): AsyncGenerator<string, void> {
    const decoder = new TextDecoder();
    let size = 0;
    try {
      for await (const bytes of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        idle.refresh();
        size += bytes.length;
        if (size > MAX_REPLY_BYTES) stop.abort(new Failure('oversize'));
        signal.throwIfAborted();
        yield decoder.decode(bytes, { stream: true });
      }
    } catch {
      signal.throwIfAborted();
    }
  }

  try {
    const response = await send(provider, path, body, signal);
    idle.refresh();
    if (response.status >= 300 && response.status < 400) throw new Failure('redirected');
    if (!response.ok) {
      let said = '';
      for await (const text of read(response)) said += text;
      throw new Failure(
        'http_error',
        `The search gateway answered ${response.status}: ${said.replaceAll(/\s+/g, ' ').trim() || 'no reason given'}.`,
      );
    }
    yield '';
    yield* read(response);
  } finally {
    clearTimeout(total);
    clearTimeout(idle);
    stop.abort();
  }
}

async function send({ baseUrl, key }: Provider, path: string, body: object, signal: AbortSignal): Promise<Response> {
  const url = new URL(baseUrl);
  url.pathname = `${url.pathname.replace(/(\/v1)?\/*$/, '')}/v1/${path}`;
  const headers = {
    'content-type': 'application/json',
    accept: 'text/event-stream, application/json',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  try {
    return await fetch(url, { method: 'POST', headers, body: JSON.stringify(body), redirect: 'manual', signal });
  } catch (error) {
    signal.throwIfAborted();
    throw new Failure(
      'gateway_unreachable',
      `${url.origin} cannot be reached (${systemCode((error as Error).cause) ?? 'no connection'}).`,
    );
  }
}
