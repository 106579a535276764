import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';

const root = join(import.meta.dirname, '..');

// The host's build empties dist/, so it goes first.
for (const config of ['vite.host.config.ts', 'vite.extension.config.ts']) {
  await build({ configFile: join(root, config), logLevel: 'warn' });
}
chmodSync(join(root, 'dist/cli.js'), 0o755);
// `setup` copies dist/ out of the package, and the copy must still load as ES modules.
writeFileSync(join(root, 'dist/package.json'), '{ "type": "module" }\n');
