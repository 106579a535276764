// The earlier releases, built from this repository's history, and each npm that the README's commands must work with.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, installFromNpm, runLoudly } from '../support/install.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const RELEASES = { '0.1.0': 'c912e33', '0.2.0': 'be8de76' };
export const NPMS = ['10', '11', '12'];

const releaseFolder = (commit: string) => join(CACHE, `release-${commit}`);
export const releaseCli = (commit: string) => join(releaseFolder(commit), 'dist/cli.js');

/** The folders that put this npm on PATH, with a Node that is new enough for all of them. */
export function npmPath(major: string): string[] {
  const node = `node-linux-${process.arch}`;
  return [join(installFromNpm(`npm@${major}`), '.bin'), join(installFromNpm(`${node}@24`), node, 'bin')];
}

function buildRelease(commit: string): void {
  if (existsSync(releaseCli(commit))) return;
  console.error(`Building the release ${commit}, which needs a clone with its whole history…`);
  const folder = releaseFolder(commit);
  const sources = execFileSync('git', ['archive', commit], { cwd: ROOT, maxBuffer: 2 ** 28 });
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-x'], { cwd: folder, input: sources });
  runLoudly('npm', ['ci', '--prefix', folder, '--ignore-scripts', '--loglevel=error']);
  runLoudly(process.execPath, ['scripts/build.mjs'], folder);
  rmSync(join(folder, 'node_modules'), { recursive: true });
}

export default function install(): void {
  Object.values(RELEASES).forEach(buildRelease);
  NPMS.forEach(npmPath);
}
