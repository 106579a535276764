// The redacted and compressed files of a workspace's last archive.
import { readFileSync, statSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { VERSION } from '../../../shared/identity.ts';
import { knownSecretsDigest } from '../../guard/known-secrets.ts';
import { digest } from '../../system/digest.ts';
import { writeAtomically } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import type { Deflated } from './zip.ts';

/** By a file's blob id and its path. */
export type Cache = Map<string, Deflated>;

const pathOf = (root: string): string => statePath('archives', digest(root).slice(0, 32));

/**
 * Another build may have other rules. A file that has not changed may hold a secret that is new in `.env`, or be a copy
 * of a file that is newly withheld.
 */
export function cacheIdFor(withheldDigest = ''): string {
  return digest(VERSION, statSync(new URL(import.meta.url)).mtimeMs, knownSecretsDigest(), withheldDigest);
}

export function readCache(root: string, cacheId: string): Cache {
  try {
    const { id, files } = deserialize(readFileSync(pathOf(root))) as { id: string; files: Cache };
    return id === cacheId ? files : new Map();
  } catch {
    // Missing, damaged, or written by a later Node: the files are redacted again.
    return new Map();
  }
}

export function writeCache(root: string, cacheId: string, files: Cache): void {
  writeAtomically(pathOf(root), serialize({ id: cacheId, files }));
}
