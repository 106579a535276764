import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { saveProvider } from '../../native-host/search/providers.ts';
import { chunk, startGateway, stream } from '../support/gateway.ts';
import { connectAgent } from '../support/mcp.ts';
import { createSandbox } from '../support/sandbox.ts';

const key = randomBytes(16).toString('hex');

async function start() {
  const [sandbox, gateway] = [createSandbox(), await startGateway()];
  onTestFinished(() => (gateway.stop(), sandbox.dispose()));
  const set = (name: string, args: string[], input?: string) =>
    sandbox.json(['provider', 'set', name, ...args], { input });
  const add = (name: string, ...args: string[]) =>
    set(
      name,
      ['--base-url', gateway.url, '--model', name, '--tool', 'web_search', '--key-stdin', ...args],
      `\uFEFF${key}\r\n`,
    );
  const agent = async (...args: string[]) => {
    const connected = await connectAgent(sandbox, { args });
    onTestFinished(() => connected.close());
    return { ...connected, tools: async () => (await connected.client.listTools()).tools.map(({ name }) => name) };
  };
  return { sandbox, gateway, set, add, agent };
}

test('a search sends a redacted query, and the key is stored in one private file and shown nowhere', async () => {
  const { sandbox, gateway, add } = await start();
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const outputs = [
    await add('one'),
    await sandbox.json(['search', `why is ${token} or ${key} refused`], { cwd: sandbox.home }),
  ];
  expect(outputs[1]).toMatchObject({ status: 0, value: { kind: 'search', state: 'completed', answer: 'An answer.' } });
  expect(gateway.requests).toMatchObject([
    {
      authorization: `Bearer ${key}`,
      body: { input: expect.stringMatching(/^why is \S*REDACTED\S* or \S*REDACTED\S* refused$/) },
    },
  ]);

  gateway.respond = (response) => response.writeHead(401).end(`Bad key ${key}`);
  outputs.push(await sandbox.json(['search', 'again']), await sandbox.json(['provider', 'list']));
  expect(outputs[2]).toMatchObject({ status: 3, value: { state: 'failed', error: { code: 'http_error' } } });
  expect(JSON.stringify(outputs)).not.toContain(key);

  const files = readdirSync(sandbox.state, { recursive: true, encoding: 'utf8' }).map((name) =>
    join(sandbox.state, name),
  );
  const holding = (secret: string) =>
    files.filter(
      (path) => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'utf8').includes(secret),
    );
  expect(holding(token)).toEqual([]);
  expect(holding(key)).toEqual([join(sandbox.state, 'providers.json')]);
  expect(statSync(join(sandbox.state, 'providers.json')).mode & 0o777).toBe(0o600);
});

test('a running server lists web_search once a provider exists, and follows the default there and back', async () => {
  const { sandbox, gateway, set, add, agent } = await start();
  const { client, call, tools } = await agent();
  expect(await tools()).not.toContain('web_search');
  expect((await call('web_search', { query: 'q' })).text).toContain('no_provider');

  const announced = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
  await add('one');
  await announced;
  expect(await tools()).toContain('web_search');
  expect((await call('web_search', { query: 'q' })).text).toContain('An answer.');

  const responses = gateway.respond;
  await add('two', '--tool', 'google_search', '--default');
  gateway.respond = stream(chunk('[Docs](https://example.com/docs)'), '[DONE]');
  expect((await call('web_search', { query: 'q' })).text).toContain('Docs https://example.com/docs');

  gateway.respond = responses;
  await set('one', ['--default']);
  await call('web_search', { query: 'q' });
  expect(gateway.requests.map(({ path, body }) => `${body.model} ${path}`)).toEqual([
    'one /v1/responses',
    'two /v1/chat/completions',
    'one /v1/responses',
  ]);

  expect((await sandbox.json(['provider', 'remove', 'one'])).value).toMatchObject([{ name: 'two', default: true }]);
});

test('an update keeps the fields not given, and a new host needs its key again', async () => {
  const { gateway, set, add } = await start();
  await add('one', '--tool', 'google_search');
  const kept = {
    name: 'one',
    baseUrl: `${gateway.url}/v1`,
    model: 'next',
    tool: 'google_search',
    key: `****${key.slice(-4)}`,
    default: true,
  };
  expect((await set('one', ['--model', 'next', '--base-url', `${gateway.url}/v1`])).value).toEqual([kept]);
  expect(await set('one', ['--base-url', 'https://gateway.example'])).toMatchObject({
    status: 2,
    value: { error: { code: 'key_needed' } },
  });
  expect((await set('one', [])).value).toEqual([kept]);
  expect((await set('one', ['--base-url', 'https://gateway.example', '--key-stdin'], 'short')).value).toMatchObject([
    { key: '****' },
  ]);
});

test.each(['http://gateway.example', 'http://127.0.0.1.example', 'gateway'])('%s is no safe base URL', (baseUrl) => {
  expect(() => saveProvider('one', { baseUrl, model: 'm' })).toThrow(expect.objectContaining({ code: 'bad_base_url' }));
});

test('a key in the URL, or one that is no header value, is refused and not repeated', async () => {
  const { sandbox, set } = await start();
  const refusal = await set('one', ['--model', 'm', '--base-url', `https://u:${key}@gateway.example`]);
  expect(refusal).toMatchObject({ status: 2, value: { error: { code: 'bad_base_url' } } });
  expect(refusal.stdout).not.toContain(key);
  const broken = await set(
    'one',
    ['--model', 'm', '--base-url', 'https://gateway.example', '--key-stdin'],
    `${key}\nX-Other: 1`,
  );
  expect(broken.status).toBe(2);
  expect(broken.stdout).not.toContain(key);
  expect((await sandbox.json(['provider', 'list'])).value).toEqual([]);
});

test('only an admin server adjusts providers, and never their host or key', async () => {
  const { add, agent } = await start();
  await add('one');
  await expect((await agent()).call('search_providers')).rejects.toThrow('no tool named');
  const { call } = await agent('--admin');
  expect((await call('search_providers', { name: 'one', model: 'next', tool: 'google_search' })).text).toMatch(
    /next {2}google_search/,
  );
  expect((await call('search_providers', { name: 'one', base_url: 'https://gateway.example' })).isError).toBe(true);
  expect((await call('search_providers', { name: 'new', model: 'm' })).isError).toBe(true);
  expect((await call('search_providers')).text).not.toContain(key);
});

test('the daily limit holds for simultaneous searches, and a count that a power cut has emptied stops none', async () => {
  const { sandbox, gateway, add } = await start();
  await add('one');
  await sandbox.run(['config', 'search_daily_limit', '2']);
  const results = await Promise.all(['a', 'b', 'c', 'd'].map((query) => sandbox.json(['search', query])));
  expect(results.filter(({ value }) => value.error?.code === 'daily_limit')).toHaveLength(2);
  expect(gateway.requests).toHaveLength(2);
  writeFileSync(join(sandbox.state, 'search/count.json'), '');
  expect((await sandbox.json(['search', 'q'])).value.state).toBe('completed');
});

test('providers that are added at the same time are all kept', async () => {
  const { sandbox, add } = await start();
  const names = Array.from({ length: 8 }, (_, n) => `p${n}`);
  await Promise.all(names.map((name) => add(name)));
  const { value } = await sandbox.json(['provider', 'list']);
  expect(value.map(({ name }: any) => name).sort()).toEqual(names);
});

test('an answer without sources says that the model may not have searched, and a cut one exits 1', async () => {
  const { sandbox, gateway, add } = await start();
  await add('one', '--tool', 'google_search');
  gateway.respond = stream(chunk('From memory.'), '[DONE]');
  expect((await sandbox.run(['search', 'q'])).stdout).toContain('may not have searched');
  expect((await sandbox.json(['job', 'last'])).value.notes).toEqual([expect.stringContaining('no sources')]);
  gateway.respond = stream(
    chunk('See [this](https://example.com/)'),
    chunk(null, { finish_reason: 'length' }),
    '[DONE]',
  );
  const { status, stdout } = await sandbox.run(['search', 'q']);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/incomplete\n[^]*See/)]);
  expect(stdout).not.toContain('may not have searched');
});
