// What tests install for themselves, beyond the package's own dependencies.
import { execFileSync, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

/** Outside the checkout, since `npm ci` empties node_modules. Test files have a scratch home, and get it by the variable. */
export const CACHE = (process.env.TEST_CACHE ??= envPaths('dualbrain-tests', { suffix: '' }).cache);

const LOUDLY: SpawnSyncOptions = {
  env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  stdio: ['ignore', 'ignore', 'inherit'],
};

export function runLoudly(program: string, args: string[], cwd?: string): void {
  execFileSync(program, args, { ...LOUDLY, cwd });
}

/** Whether these packages are installed now. Only root on Debian installs those that are missing. */
export function installFromDebian(...packages: string[]): boolean {
  const states = spawnSync('dpkg-query', ['-Wf', '${db:Status-Status} ', ...packages], { encoding: 'utf8' });
  if (states.stdout === 'installed '.repeat(packages.length)) return true;
  if (process.getuid?.() !== 0 || spawnSync('grep', ['-qx', 'ID=debian', '/etc/os-release']).status !== 0) return false;
  console.error(`Installing from Debian: ${packages.join(', ')}…`);
  const apt = (...args: string[]) => spawnSync('apt-get', ['-qq', ...args], LOUDLY).status === 0;
  apt('update');
  return apt('install', '-y', '--no-install-recommends', ...packages);
}

/** Installs one version of an npm package by itself, whatever system it is for, and gives its `node_modules`. */
export function installFromNpm(spec: string): string {
  const prefix = join(CACHE, spec.replaceAll('/', '+'));
  if (!existsSync(join(prefix, 'package-lock.json'))) {
    console.error(`Installing from npm: ${spec}…`);
    mkdirSync(prefix, { recursive: true });
    runLoudly('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--force', '--loglevel=error', spec]);
  }
  return join(prefix, 'node_modules');
}
