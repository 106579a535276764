// A scripted stand-in for the Responses API, on loopback, for the real Codex binary to talk to.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type Output = { items: object[] };
export type Answer = Output | { status: number; error: object } | { failed: string };

export type ModelRequest = {
  body: any;
  /** The whole request, to search in. */
  raw: string;
  /** The text of each user message, oldest first. */
  said: string[];
  /** What the tool call just before this request gave. */
  toolOutput?: string;
};

export type Step = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

let calls = 0;

export const say = (text: string): Output => ({
  items: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }],
});
export const finish = (message: string, status = 'completed') => say(JSON.stringify({ status, message }));
export const callTool = (name: string, input: object, namespace?: string): Output => ({
  items: [{ type: 'function_call', call_id: `call-${++calls}`, namespace, name, arguments: JSON.stringify(input) }],
});
export const shell = (cmd: string, options: object = {}) =>
  callTool('exec_command', { cmd, login: false, yield_time_ms: 30_000, ...options });
/** As Codex's default model runs a command. */
export function shellInScript(cmd: string): Output {
  const input = `text((await tools.exec_command(${JSON.stringify({ cmd, login: false, yield_time_ms: 30_000 })})).output)`;
  return { items: [{ type: 'custom_tool_call', call_id: `call-${++calls}`, name: 'exec', input }] };
}
export const verdict =
  (word: string, findings: object[] = []) =>
  ({ raw }: ModelRequest) =>
    say(JSON.stringify({ marker: raw.match(/END-[A-Z0-9]{8}/g)!.at(-1), verdict: word, findings }));
export const approve = verdict('APPROVED');
export const silence: Answer = { items: [] };
export const atCapacity: Answer = { failed: 'server_is_overloaded' };
export const usageLimit: Answer = { status: 429, error: { type: 'usage_limit_reached', plan_type: 'plus' } };
export const never: Step = () => new Promise(() => {});

/** A step that holds its answer back. `reached` resolves when Codex asks for it. */
export function gate(answer: Answer) {
  let arrive!: () => void;
  let open!: () => void;
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const opened = new Promise<void>((resolve) => (open = resolve));
  const step = () => (arrive(), opened.then(() => answer));
  return { step, reached, open };
}

/** Answers each request with the next step. Every answer counts as 100 tokens in and 10 out. */
export async function serveResponses() {
  const steps: Step[] = [];
  const requests: ModelRequest[] = [];
  async function respond(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.url !== '/v1/responses') return void response.writeHead(404).end();
    const request = describe(await json(incoming));
    requests.push(request);
    const step = steps.shift() ?? { status: 400, error: { message: 'The script has no step left.' } };
    const answer = typeof step === 'function' ? await step(request) : step;
    if ('status' in answer) return void response.writeHead(answer.status).end(JSON.stringify({ error: answer.error }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      events(answer)
        .map((event) => `data: ${JSON.stringify(event)}\n\n`)
        .join(''),
    );
  }
  // Codex drops a request when it is steered or stopped.
  const server = createServer((incoming, response) => void respond(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    script: (...more: Step[]) => void steps.push(...more),
    close: () => server.close().closeAllConnections(),
  };
}

function describe(body: any): ModelRequest {
  const said = body.input
    .filter((item: any) => item.role === 'user')
    .flatMap((item: any) => item.content.map((part: any) => part.text));
  const output = body.input.at(-1).output;
  return {
    body,
    raw: JSON.stringify(body),
    said,
    toolOutput: typeof output === 'object' ? JSON.stringify(output) : output,
  };
}

function events(answer: Output | { failed: string }): object[] {
  if ('failed' in answer) {
    return [{ type: 'response.failed', response: { id: 'r', error: { code: answer.failed, message: 'Failed.' } } }];
  }
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return [
    ...answer.items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id: 'r', usage } },
  ];
}
