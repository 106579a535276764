import { createHash, createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { build, type Rolldown } from 'vite';
import { routesOf } from './routes.ts';
import type { Site } from './site.ts';

export type Server = {
  /** The Chromium flags that make this server https://chatgpt.com, and every other host unreachable. */
  flags: string[];
  close(): void;
};

async function bundlePage(): Promise<string> {
  const entry = join(import.meta.dirname, '../page/main.ts');
  const outputs = await build({
    configFile: false,
    logLevel: 'warn',
    build: { write: false, minify: false, lib: { entry, formats: ['iife'], name: 'app' } },
  });
  return (outputs as Rolldown.RolldownOutput[])[0]!.output[0].code;
}

let bundle: Promise<string> | undefined;

/** Serves `site` on loopback. HTTP/2, because each tab keeps requests open and HTTP/1.1 allows six in all. */
export async function serve(site: Site): Promise<Server> {
  const [script, pems] = await Promise.all([
    (bundle ??= bundlePage()),
    generate([{ name: 'commonName', value: 'chatgpt.com' }], { keyType: 'ec', algorithm: 'sha256' }),
  ]);
  const route = routesOf(site, script);
  const server = createSecureServer({ key: pems.private, cert: pems.cert }, (...call) => void route(...call));
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.setNoDelay()));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address() as AddressInfo;
  const key = createPublicKey(pems.cert).export({ type: 'spki', format: 'der' });
  return {
    flags: [
      `--host-resolver-rules=MAP chatgpt.com 127.0.0.1:${port},MAP * ~NOTFOUND`,
      `--ignore-certificate-errors-spki-list=${createHash('sha256').update(key).digest('base64')}`,
      '--no-proxy-server',
    ],
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
