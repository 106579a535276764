import { Failure } from '../../../shared/errors/index.ts';

const MAX_FILES = 5000;
/** A moved file has two. */
export const MAX_CHANGED_PATHS = 2 * MAX_FILES;
const MAX_TOTAL_MB = 128;
/** Old and new versions together. All of it is redacted and compared, which takes far more memory than reading it. */
const MAX_TEXT_MB = 32;

/** Refuses a change before anything is read, if it is too large even with every file a move. */
export function checkFileCount(paths: number): void {
  if (paths > MAX_CHANGED_PATHS) throw tooMany(`touches ${paths} paths`);
}

export function checkPairedCount(files: number): void {
  if (files > MAX_FILES) throw tooMany(`has ${files} files`);
}

const tooMany = (size: string): Failure =>
  new Failure('change_too_large', `The change ${size}, and the limit is ${MAX_FILES} files.`);

export function checkTotalBytes(bytes: number): void {
  if (bytes <= MAX_TOTAL_MB * 1024 * 1024) return;
  throw new Failure('change_too_large', `The files to read hold more than the limit of ${MAX_TOTAL_MB} MB.`);
}

export function checkTextBytes(bytes: number): void {
  if (bytes <= MAX_TEXT_MB * 1024 * 1024) return;
  const cause = `The changed text files hold ${Math.ceil(bytes / 1024 / 1024)} MB, and the limit is ${MAX_TEXT_MB} MB.`;
  const fix = 'List build output in `.gitignore`, or review it in pieces with `--staged` or `--commit REF`.';
  throw new Failure('change_too_large', cause, fix);
}
