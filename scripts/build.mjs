import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';

const root = join(import.meta.dirname, '..');

// The host's build empties dist/, so it goes first.
for (const config of ['vite.host.config.ts', 'vite.extension.config.ts']) {
  await build({ configFile: join(root, config), logLevel: 'warn' });
}
chmodSync(join(root, 'dist/cli.js'), 0o755);
// The bundle is CommonJS, here and wherever `setup` copies it.
writeFileSync(join(root, 'dist/package.json'), '{ "type": "commonjs" }\n');
