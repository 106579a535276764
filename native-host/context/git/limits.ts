import { Failure } from '../../../shared/errors/index.ts';

export const MAX_CHANGED_FILES = 5000;
const MAX_TOTAL_MB = 128;

export function checkFileCount(count: number): void {
  if (count <= MAX_CHANGED_FILES) return;
  throw new Failure('change_too_large', `The change has ${count} files, and the limit is ${MAX_CHANGED_FILES}.`);
}

export function checkTotalBytes(bytes: number): void {
  if (bytes <= MAX_TOTAL_MB * 1024 * 1024) return;
  throw new Failure('change_too_large', `The files to read hold more than the limit of ${MAX_TOTAL_MB} MB.`);
}
