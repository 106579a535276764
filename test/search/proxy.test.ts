// The gateway's name exists only at the test's proxies, which take every tunnel to one server on loopback.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test } from 'vitest';
import { startSearchJobs } from '../support/search-jobs.ts';

const HOST = 'gateway.test';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

function splice(socket: Socket, port: number) {
  const other = connect(port, '127.0.0.1').on('error', () => socket.destroy());
  socket.on('error', () => other.destroy());
  socket.pipe(other).pipe(socket);
}

async function start() {
  const { sandbox, gateway } = await startSearchJobs();
  const pems = await generate([{ name: 'commonName', value: HOST }], { keyType: 'ec', algorithm: 'sha256' });
  writeFileSync(join(sandbox.dir, 'ca.pem'), pems.cert);
  const keys = { key: pems.private, cert: pems.cert };
  const secure = await listen(createTlsServer(keys, (socket) => splice(socket, Number(new URL(gateway.url).port))));
  await sandbox.run([
    'provider',
    'set',
    'far',
    '--base-url',
    `https://${HOST}`,
    '--model',
    'm',
    '--tool',
    'web_search',
  ]);

  const tunnels: string[] = [];
  const http = createHttpServer().on('connect', ({ url, headers }, socket: Socket) => {
    tunnels.push(`${url} ${atob(headers['proxy-authorization']?.slice(6) ?? '')}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, secure);
  });
  const socks = createServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.of(5, 0));
      socket.once('data', (request) => {
        tunnels.push(request.subarray(5, -2).toString());
        socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        splice(socket, secure);
      });
    }),
  );
  const inherited = Object.fromEntries(
    Object.keys(sandbox.env).flatMap((name) => (/proxy$/i.test(name) ? [[name, '']] : [])),
  );
  const search = async (provider: string, env: object) => {
    const all = { ...inherited, NODE_EXTRA_CA_CERTS: join(sandbox.dir, 'ca.pem'), ...env };
    return (await sandbox.json(['search', 'q', '--provider', provider], { env: all })).value;
  };
  return { sandbox, search, tunnels, http: await listen(http), socks: await listen(socks) };
}

test('a search goes through an HTTP or a SOCKS proxy, but never to a gateway on this machine', async () => {
  const { search, tunnels, http, socks } = await start();
  const proxy = `http://me:p%40ss@127.0.0.1:${http}`;
  const answered = { answer: 'An answer.' };
  expect(await search('far', { HTTPS_PROXY: proxy })).toMatchObject(answered);
  expect(await search('far', { https_proxy: `127.0.0.1:${http}` })).toMatchObject(answered);
  expect(await search('far', { ALL_PROXY: `socks5://127.0.0.1:${socks}` })).toMatchObject(answered);
  expect(await search('test', { HTTP_PROXY: proxy, ALL_PROXY: proxy })).toMatchObject(answered);
  expect(tunnels).toEqual([`${HOST}:443 me:p@ss`, `${HOST}:443 `, HOST]);
});

test('a proxy that hangs up is named without its password, and a silent one times out', async () => {
  const { sandbox, search } = await start();
  const rude = await listen(createServer((socket) => socket.destroy()));
  const { error } = await search('far', { HTTPS_PROXY: `http://me:open-sesame@127.0.0.1:${rude}` });
  expect(error).toEqual({ code: 'gateway_unreachable', message: expect.stringMatching(/proxy.*HTTPS_PROXY/) });
  expect(error.message).not.toContain('sesame');

  await sandbox.run(['config', 'search_idle_seconds', '0.2']);
  const silent = await listen(createServer((socket) => socket.on('error', () => {}).resume()));
  expect((await search('far', { HTTPS_PROXY: `http://127.0.0.1:${silent}` })).error.code).toBe('idle_timeout');
});
