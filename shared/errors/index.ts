import { browserErrors } from './browser.ts';
import { codexErrors } from './codex.ts';
import { dialogueErrors } from './dialogue.ts';
import { contextErrors } from './context.ts';
import { generalErrors } from './general.ts';
import { linkErrors } from './link.ts';
import { pullRequestErrors } from './pull-requests.ts';
import { searchErrors } from './search.ts';
import { setupErrors } from './setup.ts';

/** Outside programs match on these codes, so they are only ever added. */
export const ERRORS = {
  ...generalErrors,
  ...setupErrors,
  ...contextErrors,
  ...dialogueErrors,
  ...browserErrors,
  ...linkErrors,
  ...codexErrors,
  ...searchErrors,
  ...pullRequestErrors,
};

export type ErrorCode = keyof typeof ERRORS;

/** An error as it crosses a process boundary, is stored, or is printed as JSON. */
export type ErrorInfo = { code: ErrorCode; message: string };

/** An error that a user can act on: its message is the cause, then the next step. Both default to the code's own. */
export class Failure extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, cause: string = ERRORS[code].cause, fix: string = ERRORS[code].fix) {
    super(`${cause} ${fix}`.trim());
    this.code = code;
  }

  static from(info: ErrorInfo): Failure {
    return new Failure(info.code, info.message, '');
  }
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

const SYSTEM_FAULTS: Record<string, ErrorCode> = {
  EPERM: 'permission_denied',
  EACCES: 'permission_denied',
  EROFS: 'disk_read_only',
  ENOSPC: 'disk_full',
  EDQUOT: 'disk_full',
};

export function describeError(error: unknown): ErrorInfo {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  const code = SYSTEM_FAULTS[systemCode(error) ?? ''] ?? 'internal';
  const cause = error instanceof Error ? error.message : String(error);
  return describeError(new Failure(code, code.startsWith('disk_') ? `${ERRORS[code].cause} (${cause}.)` : `${cause}.`));
}

export const isDiskFull = (error: unknown): boolean => describeError(error).code === 'disk_full';
