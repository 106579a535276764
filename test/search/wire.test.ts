import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { markdownLinks } from '../../native-host/search/markdown-links.ts';
import { search } from '../../native-host/search/search.ts';
import { redact } from '../../native-host/guard/redact.ts';
import { chunk, completed, delta, open, type Respond, sse, startGateway, stream } from '../support/gateway.ts';

const gateway = await startGateway();
afterAll(() => gateway.stop());
beforeEach(() => void (gateway.requests.length = 0));

const key = `k/${randomBytes(12).toString('hex')}+`;
const TOOLS = ['web_search', 'google_search'] as const;

function ask(
  tool: (typeof TOOLS)[number],
  respond: Respond,
  { baseUrl = gateway.url, stages = [] as string[], ...limits } = {} as any,
) {
  gateway.respond = respond;
  const all = { totalSeconds: 60, idleSeconds: 60, signal: new AbortController().signal, ...limits };
  return search(redact('问题?'), { baseUrl, model: 'm', tool, key }, all, (stage) => stages.push(stage));
}

const cite = (url: string, title = 'T') => ({ type: 'url_citation', url, title });
const cited = (url: string) => ({ type: 'response.output_text.annotation.added', annotation: cite(url) });
const output = (text: string, ...annotations: object[]) => [
  { type: 'web_search_call' },
  { type: 'message', content: [{ type: 'output_text', text, annotations }] },
];
const plain = (value: object) => (response: any) => response.end(JSON.stringify(value, null, 2));
const stop = chunk(null, { finish_reason: 'stop' });

describe('the Responses route', () => {
  test.each([
    ['', '/v1'],
    ['/', '/v1'],
    ['/v1', '/v1'],
    ['/v1/', '/v1'],
    ['/openai', '/openai/v1'],
    ['/v2ray', '/v2ray/v1'],
    ['/api/v3', '/api/v3'],
    ['/v1beta/openai/', '/v1beta/openai'],
    ['/v1beta1/projects/p/openapi', '/v1beta1/projects/p/openapi'],
  ])('a base URL ending in "%s" is asked at %s/responses', async (end, base) => {
    await ask('web_search', stream(delta('a'), completed), { baseUrl: gateway.url + end });
    const body = { model: 'm', input: '问题?', tools: [{ type: 'web_search' }] };
    expect(gateway.requests).toMatchObject([{ path: `${base}/responses`, authorization: `Bearer ${key}`, body }]);
  });

  test('gives at most 10 distinct web sources, from the stream and from the final copy', async () => {
    const many = Array.from({ length: 12 }, (_, n) => cite(`https://example.com/${n}`));
    const final = {
      type: 'response.completed',
      response: { output: output('Whole.', cite('javascript:alert(1)'), ...many) },
    };
    const result = await ask('web_search', stream(delta('Who'), cited('https://example.com/5'), final));
    expect(result).toMatchObject({ answer: 'Whole.', incomplete: false });
    expect(result.sources.map(({ url }) => url.slice(20))).toEqual(['5', '0', '1', '2', '3', '4', '6', '7', '8', '9']);
  });

  test.each<[string, Respond]>([
    ['closes', stream(delta('Half'), cited('https://example.com/'))],
    ['only says [DONE]', stream(delta('Half'), cited('https://example.com/'), '[DONE]')],
    [
      'closes inside an event',
      (r) => open(r).end(`${sse(delta('Half'), cited('https://example.com/'))}data: {"type":"resp`),
    ],
    [
      'loses its connection',
      (r) => open(r).write(sse(delta('Half'), cited('https://example.com/')), () => r.socket?.end()),
    ],
    [
      'hits the token limit',
      stream(delta('Half'), cited('https://example.com/'), { type: 'response.incomplete', response: {} }),
    ],
    [
      'is plain JSON cut at the token limit',
      plain({ status: 'incomplete', output: output('Half', cite('https://example.com/')) }),
    ],
  ])('a reply that %s gives the text so far, marked incomplete', async (_, respond) => {
    const sources = [{ url: 'https://example.com/', title: 'T' }];
    expect(await ask('web_search', respond)).toEqual({ answer: 'Half', sources, incomplete: true });
  });

  test.each([
    { type: 'response.failed', response: { error: { message: 'boom' } } },
    { type: 'error', message: 'boom' },
  ])('a $type event fails the search, whatever text came first', async (event) => {
    await expect(ask('web_search', stream(delta('Half'), event))).rejects.toMatchObject({
      code: 'upstream_failed',
      message: expect.stringContaining('boom'),
    });
  });

  test('accepts a plain JSON reply', async () => {
    const result = await ask(
      'web_search',
      plain({ status: 'completed', error: null, output: output('Yes.', cite('https://example.com/')) }),
    );
    expect(result).toEqual({
      answer: 'Yes.',
      sources: [{ url: 'https://example.com/', title: 'T' }],
      incomplete: false,
    });
  });

  test('a plain reply with no status is cut if it says why', async () => {
    const reply = plain({ incomplete_details: { reason: 'max_output_tokens' }, output: output('Half') });
    expect(await ask('web_search', reply)).toMatchObject({ answer: 'Half', incomplete: true });
  });

  test('takes the answer from finished messages where a gateway sends no other copy', async () => {
    const items = output('Yes.', cite('https://example.com/')).map((item) => ({
      type: 'response.output_item.done',
      item,
    }));
    const result = await ask('web_search', stream(...items, completed));
    expect(result).toMatchObject({ answer: 'Yes.', sources: [{ url: 'https://example.com/' }], incomplete: false });
  });

  test('reports each stage once', async () => {
    const stages: string[] = [];
    const respond: Respond = async (response) => {
      open(response).write(sse({ type: 'response.web_search_call.searching' }));
      await expect.poll(() => stages).toContain('searching');
      response.write(sse(delta('a'), delta('b')));
      await expect.poll(() => stages).toContain('composing');
      response.end(sse(completed));
    };
    await ask('web_search', respond, { stages });
    expect(stages).toEqual(['request', 'accepted', 'searching', 'composing']);
  });
});

describe('the Google route', () => {
  test('asks for google_search on chat completions, and leaves reasoning out of the answer', async () => {
    const thinking = { choices: [{ delta: { content: null, reasoning_content: 'Hmm' } }] };
    const result = await ask('google_search', stream(thinking, chunk('See [A](https://example.com/a)'), stop));
    expect(gateway.requests).toMatchObject([
      { path: '/v1/chat/completions', body: { tools: [{ google_search: {} }] } },
    ]);
    expect(result).toEqual({
      answer: 'See [A](https://example.com/a)',
      sources: [{ url: 'https://example.com/a', title: 'A' }],
      incomplete: false,
    });
  });

  test.each<[string, Respond, boolean]>([
    ['[DONE] alone', stream(chunk('Text'), '[DONE]'), false],
    ['[DONE] with no blank line', (r) => open(r).end(`${sse(chunk('Text'))}data: [DONE]`), false],
    ['a finish reason, the connection left open', (r) => open(r).write(sse(chunk('Text'), stop)), false],
    ['[DONE] after a ping', (r) => open(r).end(`${sse(chunk('Text'))}event: ping\n${sse('ping', '[DONE]')}`), false],
    ['plain JSON', plain({ choices: [{ message: { content: 'Text' }, finish_reason: 'stop' }] }), false],
    ['length', stream(chunk('Text', { finish_reason: 'length' }), '[DONE]'), true],
    ['max_tokens', stream(chunk('Text', { finish_reason: 'max_tokens' }), '[DONE]'), true],
    ['a safety stop', stream(chunk('Text', { finish_reason: 'stop', native_finish_reason: 'safety' })), true],
  ])('an answer that ends with %s is judged whole or cut', async (_, respond, incomplete) => {
    expect(await ask('google_search', respond)).toMatchObject({ answer: 'Text', incomplete });
  });

  test.each<[string, Respond]>([
    ['just closes', stream(chunk('Half'))],
    ['holds a broken event', stream(chunk('One'), '{"choices": [', chunk('three'), stop)],
    ['holds an error', stream(chunk('Half'), { error: { message: 'quota' } }, '[DONE]')],
    [
      'holds an event named error',
      (r) => open(r).end(`${sse(chunk('Half'))}event: error\n${sse({ message: 'quota' }, '[DONE]')}`),
    ],
    ['holds an error in its choice', stream(chunk('Half'), chunk(null, { error: { message: 'quota' } }), '[DONE]')],
    ['is a web page', (r) => r.end('<html>Sign in</html>')],
  ])('a stream that %s is never a success', async (_, respond) => {
    await expect(ask('google_search', respond)).rejects.toMatchObject({ code: 'upstream_failed' });
  });

  test.each(['*a_', '[', '[a](', '>', '- '])('an answer that gets stuck on "%s" keeps its sources', (piece) => {
    expect(markdownLinks(`[one](https://example.com/1)\n\n${piece.repeat(100_000)}`)).toEqual([
      { url: 'https://example.com/1', title: 'one' },
    ]);
  });

  test("sources are links by CommonMark's rules, whole beside Chinese punctuation", () => {
    const text = [
      '见（[代理 **百科**](https://example.org/wiki/Agent_(computing))），和[端口](https://example.com:8443/a?b=1&c=2 "t")。',
      '裸链接 https://example.com/bare。`[code](https://example.com/code)` ![图](https://example.com/i.png) \\[no](https://example.com/no)',
      '[参考][r]\n\n[r]: https://example.com/ref\n\n```\n[fenced](https://example.com/fenced)\n```',
    ].join('\n');
    expect(markdownLinks(text)).toEqual([
      { url: 'https://example.org/wiki/Agent_(computing)', title: '代理 百科' },
      { url: 'https://example.com:8443/a?b=1&c=2', title: '端口' },
      { url: 'https://example.com/ref', title: '参考' },
    ]);
  });
});

describe.each(TOOLS)('%s', (tool) => {
  const [text, end] = tool === 'web_search' ? [delta, completed] : [chunk, stop];

  test('a stream split at any bytes, inside a character too, gives the same answer', async () => {
    const bytes = Buffer.from(sse(text('你好，'), text('世界 🌏'), end).replaceAll('\n', '\r\n'));
    const splitAt =
      (cuts: number[]): Respond =>
      async (response) => {
        open(response);
        for (const [index, cut] of [...cuts, bytes.length].entries()) {
          await new Promise((resolve) => response.write(bytes.subarray(cuts[index - 1] ?? 0, cut), resolve));
          await nextTurn();
        }
        response.end();
      };
    const everyByte = Array.from({ length: bytes.length - 1 }, (_, index) => index + 1);
    const property = fc.asyncProperty(fc.subarray(everyByte, { maxLength: 12 }), async (cuts) => {
      expect(await ask(tool, splitAt(cuts))).toMatchObject({ answer: '你好，世界 🌏', incomplete: false });
    });
    await fc.assert(property, { numRuns: 30, examples: [[everyByte]] });
  });

  const drip: Respond = (response) => {
    const timer = setInterval(() => response.write(': still here\n\n'), 10);
    open(response).on('close', () => clearInterval(timer));
  };

  test.each<[string, string, Respond, object?]>([
    ['a redirect', 'redirected', (r) => r.writeHead(307, { location: `${gateway.url}/elsewhere` }).end()],
    ['an HTTP error', 'http_error', (r) => r.writeHead(500).end('oops')],
    ['no text', 'empty', stream(end)],
    ['an empty body', 'upstream_failed', (r) => r.end()],
    ['over 4 MiB', 'oversize', stream(text('x'.repeat(4_200_000)), end)],
    ['an error body over 4 MiB', 'oversize', (r) => r.writeHead(500).end('x'.repeat(4_200_000))],
    ['no reply', 'idle_timeout', () => {}, { idleSeconds: 0.2 }],
    ['a stall', 'idle_timeout', (r) => open(r).write(sse(text('Half'))), { idleSeconds: 0.2 }],
    ['an endless drip', 'total_timeout', drip, { totalSeconds: 0.3 }],
    ['a dropped connection', 'upstream_failed', (r) => r.socket?.destroy()],
  ])('%s is %s, and is not tried again', async (_, code, respond, limits) => {
    await expect(ask(tool, respond, limits)).rejects.toMatchObject({ code });
    expect(gateway.requests.filter(({ path }) => path === '/elsewhere')).toEqual([]);
    // A short time-out can end the request before it arrives.
    if (!limits) expect(gateway.requests).toHaveLength(1);
  });

  test('a key that the gateway echoes reaches neither an error nor an answer', async () => {
    for (const padding of [0, 540, 555]) {
      const echo = `${'x'.repeat(padding)} ${key} ${encodeURIComponent(key)} ${key.replace('/', '\\/')}`;
      const { message } = await ask(tool, (r) => r.writeHead(401).end(echo)).catch((error) => error);
      expect(message).toContain('401');
      expect(message).not.toContain(key.slice(2, 8));
    }
    const result = await ask(
      tool,
      stream(text(`[a](https://example.com/${key.slice(0, 9)}`), text(`${key.slice(9)})`), end),
    );
    expect(JSON.stringify(result)).not.toContain(key.slice(2, 8));
  });
});
