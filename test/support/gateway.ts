import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Respond = (response: ServerResponse) => unknown;
export type Gateway = Awaited<ReturnType<typeof startGateway>>;

export const sse = (...events: unknown[]) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');
export const delta = (text: string) => ({ type: 'response.output_text.delta', delta: text });
export const completed = { type: 'response.completed', response: { status: 'completed', output: [] } };
export const chunk = (content: string | null, more = {}) => ({
  choices: [{ delta: { content }, finish_reason: null, ...more }],
});

export const open = (response: ServerResponse) => response.writeHead(200, { 'content-type': 'text/event-stream' });
export const stream =
  (...events: unknown[]): Respond =>
  (response) =>
    open(response).end(sse(...events));

/** A search gateway on loopback. It records each request, and answers as `respond` says. */
export async function startGateway() {
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      gateway.requests.push({ path: request.url, authorization: request.headers.authorization, body });
      return gateway.respond(response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const gateway = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [] as { path?: string; authorization?: string; body: any }[],
    respond: stream(delta('An answer.'), completed),
    /** Holds every answer from now on, until the returned function is called. */
    hold(answer = 'An answer.') {
      let release = () => {};
      const released = new Promise<void>((resolve) => (release = resolve));
      gateway.respond = async (response) => {
        open(response).write(sse(delta(answer)));
        await released;
        response.end(sse(completed));
      };
      return release;
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return gateway;
}
