// One HTTP exchange, within the limits that both routes share.
import { type Agent, type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { getProxyForUrl } from 'proxy-from-env';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { startTimer } from '../system/timer.ts';
import { LOOPBACK, type Provider } from './providers.ts';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const SEE_LOG = "Check the server's log, and the time-out of any proxy before it.";

export type GatewayLimits = {
  totalSeconds: number;
  idleSeconds: number;
  maxBytes?: number;
  signal: AbortSignal;
  /** Called before a failure is thrown, if it is certain that no model has the request. */
  onNotTaken?(this: void): void;
};

/** After any other error of a server, the model behind it may be at work on the request. */
const isRefusal = (status: number): boolean => (status >= 300 && status < 500) || status === 503;

/** Posts `body`, and yields the reply's text as it arrives, an empty piece first. A broken connection just ends it. */
export async function* post(
  provider: Provider,
  path: string,
  body: object,
  limits: GatewayLimits,
): AsyncGenerator<string, void> {
  const stop = new AbortController();
  const total = startTimer(limits.totalSeconds * 1000, () => stop.abort(new Failure('total_timeout')));
  const idle = startTimer(limits.idleSeconds * 1000, () => stop.abort(new Failure('idle_timeout')));
  const signal = AbortSignal.any([stop.signal, limits.signal]);

  async function* read(response: IncomingMessage): AsyncGenerator<string, void> {
    const decoder = new TextDecoder();
    let size = 0;
    try {
      for await (const bytes of response as AsyncIterable<Uint8Array>) {
        idle.refresh();
        size += bytes.length;
        if (size > (limits.maxBytes ?? MAX_REPLY_BYTES)) stop.abort(new Failure('oversize'));
        signal.throwIfAborted();
        yield decoder.decode(bytes, { stream: true });
      }
    } catch {
      signal.throwIfAborted();
    }
  }

  let mayBeTaken = false;
  try {
    const response = await send(provider, path, body, signal, () => (mayBeTaken = true));
    idle.refresh();
    const { statusCode: status = 0 } = response;
    if (isRefusal(status)) mayBeTaken = false;
    if (status >= 300 && status < 400) throw new Failure('redirected');
    if (status >= 400) {
      let said = '';
      for await (const text of read(response)) said += text;
      throw new Failure(
        'http_error',
        `The gateway answered ${status}: ${said.replaceAll(/\s+/g, ' ').trim() || 'no reason given'}.`,
        isRefusal(status) ? undefined : SEE_LOG,
      );
    }
    yield '';
    yield* read(response);
  } finally {
    total.clear();
    idle.clear();
    stop.abort();
    if (!mayBeTaken) limits.onNotTaken?.();
  }
}

async function send(
  { baseUrl, key }: Provider,
  path: string,
  body: object,
  signal: AbortSignal,
  onConnect: () => void,
): Promise<IncomingMessage> {
  const url = new URL(baseUrl);
  const hasVersion = /\/v\d+((alpha|beta)\d*)?(\/|$)/.test(url.pathname);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}${hasVersion ? '' : '/v1'}/${path}`;
  const headers = {
    'content-type': 'application/json',
    accept: 'text/event-stream, application/json',
    'accept-encoding': 'identity',
    'user-agent': `dualbrain/${VERSION}`,
    ...(key && { authorization: `Bearer ${key}` }),
  };
  // A proxy cannot reach this machine's gateway, and would be shown its key.
  const proxy = LOOPBACK.test(url.hostname) ? '' : getProxyForUrl(url.href);
  const isSecure = url.protocol === 'https:';
  let isConnected = false;
  function noteConnection(): void {
    isConnected = true;
    onConnect();
  }
  try {
    const options = { method: 'POST', headers, signal, agent: proxy ? await agentFor(proxy) : false };
    const request = isSecure ? httpsRequest : httpRequest;
    return await new Promise((resolve, reject) => {
      // A request that still waits for its proxy does not hear the signal.
      signal.addEventListener('abort', reject);
      request(url, options, resolve)
        .on('socket', (socket) => socket.once(isSecure ? 'secureConnect' : 'connect', noteConnection))
        .on('error', reject)
        .end(JSON.stringify(body));
    });
  } catch (error) {
    signal.throwIfAborted();
    const reason = systemCode(error) ?? 'no connection';
    if (isConnected)
      throw new Failure('upstream_failed', `${url.origin} hung up without an answer (${reason}).`, SEE_LOG);
    const cause = `${url.origin} cannot be reached${proxy && ' through the proxy'} (${reason}).`;
    throw new Failure(
      'gateway_unreachable',
      cause,
      proxy ? 'Check HTTPS_PROXY, or add the host to NO_PROXY.' : undefined,
    );
  }
}

async function agentFor(proxy: string): Promise<Agent> {
  if (proxy.startsWith('socks')) {
    // With the `h`, the proxy looks up the gateway's name, which this network may not be able to.
    return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'));
  }
  // proxy-from-env puts `https:` before a proxy that has no scheme. Other programs take it for an HTTP one.
  const isAsGiven = Object.values(process.env).includes(proxy);
  return new (await import('https-proxy-agent')).HttpsProxyAgent(isAsGiven ? proxy : proxy.replace('https:', 'http:'));
}
