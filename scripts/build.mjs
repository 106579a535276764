import { chmodSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';

const root = join(import.meta.dirname, '..');
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const writeJson = (path, value) => writeFileSync(join(root, path), `${JSON.stringify(value, null, 2)}\n`);
const { version } = readJson('package.json');

// The host's build empties dist/, so it goes first.
for (const config of ['vite.host.config.ts', 'vite.extension.config.ts']) {
  await build({ configFile: join(root, config), logLevel: 'warn' });
}
chmodSync(join(root, 'dist/cli.js'), 0o755);

// Chrome caches a service worker by its file name. After an upgrade with the browser closed, it would read the new
// manifest and run the old code.
const manifest = readJson('dist/extension/manifest.json');
const serviceWorker = `service-worker-${version}.js`;
renameSync(
  join(root, 'dist/extension', manifest.background.service_worker),
  join(root, 'dist/extension', serviceWorker),
);
manifest.background.service_worker = serviceWorker;
writeJson('dist/extension/manifest.json', manifest);

// The bundle is CommonJS, here and wherever `setup` copies it. This file comes last, so it also shows that the build is whole.
writeJson('dist/package.json', { type: 'commonjs', version });
