// One scripted model on loopback, which speaks Anthropic's Messages API and Google's generateContent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Move = { say: string } | { tool: string; input: object };

/** `results` has what each earlier tool call gave, and `request` is the whole request, to search in. */
export type Model = (results: string[], request: string) => Move;

/** Claude Code offers this while a server is still starting, as on a busy machine. */
const WAIT = 'WaitForMcpServers';

/** Agents put their server's name before a tool's. A request without dualbrain's tools is for a title or the like. */
function choose(model: Model, tools: { name: string }[], results: unknown[], body: unknown): Move {
  const ours = tools.map(({ name }) => name).filter((name) => name.includes('dualbrain'));
  if (ours.length === 0) return tools.some(({ name }) => name === WAIT) ? { tool: WAIT, input: {} } : { say: '{}' };
  const move = model(
    results.map((result) => JSON.stringify(result)),
    JSON.stringify(body),
  );
  return 'say' in move ? move : { ...move, tool: ours.find((name) => name.endsWith(`_${move.tool}`))! };
}

function anthropicEvents(model: Model, body: any): object[] {
  const blocks = body.messages.flatMap(({ content }: any) => content);
  const results = blocks
    .filter(({ type, tool_use_id: id }: any) => type === 'tool_result' && !id.endsWith(WAIT))
    .map(({ content }: any) => content);
  const move = choose(model, body.tools ?? [], results, body);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta, reason] =
    'say' in move
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: move.say }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${blocks.length}_${move.tool}`, name: move.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
          'tool_use',
        ];
  const message = {
    id: `msg_${blocks.length}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    usage,
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage },
    { type: 'message_stop' },
  ];
}

function googleEvents(model: Model, body: any): object[] {
  const results = body.contents.flatMap(({ parts }: any) => parts).flatMap((part: any) => part.functionResponse ?? []);
  const move = choose(model, body.tools?.flatMap((tool: any) => tool.functionDeclarations ?? []) ?? [], results, body);
  // Gemini CLI offers this argument with every tool, and passes it on to the server.
  const part =
    'say' in move
      ? { text: move.say }
      : { functionCall: { name: move.tool, args: { ...move.input, wait_for_previous: true } } };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
}

export async function serveModel(model: Model) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url!, 'http://127.0.0.1');
    const eventsFor =
      pathname === '/v1/messages' ? anthropicEvents : pathname.endsWith(':streamGenerateContent') && googleEvents;
    if (!eventsFor) return void response.writeHead(404).end();
    void json(request).then((body) => {
      const events = eventsFor(model, body).map(
        (event: any) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
    });
  });
  // As the agents' proxy, it refuses every other host.
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
