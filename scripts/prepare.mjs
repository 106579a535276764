// npm's `prepare`: the build, plus what `npm install -g git+URL` needs. There npm runs a second install in a temporary
// clone to fetch the build tools, but passes `--global` on to it. That fetches nothing, and links the clone instead.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const root = realpathSync(join(import.meta.dirname, '..'));

if (process.env.npm_config_global === 'true' && /[\\/]git-clone\w+$/.test(root)) {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = join(process.env.npm_config_global_prefix, modules, 'dualbrain');
  // The package would be unpacked through this link, and deleted with the clone.
  if (existsSync(installed) && realpathSync(installed) === root) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
if (!existsSync(join(root, 'node_modules/vite'))) {
  process.env.npm_config_global = 'false';
  await import('./install-dependencies.mjs');
}
await import('./build.mjs');
