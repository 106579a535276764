import { type ErrorCode, ERRORS, Failure } from '../../../shared/errors/index.ts';
import { redact } from '../../guard/redact.ts';
import type { ProtocolTurn, TurnError } from './protocol.ts';

const CODES: Record<string, ErrorCode> = {
  serverOverloaded: 'codex_at_capacity',
  usageLimitExceeded: 'codex_usage_limit',
  apiKeySpendLimitExceeded: 'codex_usage_limit',
  projectSpendLimitExceeded: 'codex_usage_limit',
  organizationSpendLimitExceeded: 'codex_usage_limit',
  unauthorized: 'codex_signed_out',
  contextWindowExceeded: 'codex_context_full',
};

/** Codex passes on a server's words, which can hold the key that it rejected. */
export const quoted = (message: string): string => `It said: ${JSON.stringify(redact(message).slice(0, 600))}.`;

/** Goes by the error's type alone: any words at all can come from a server. */
export function turnFailure({ status, error }: ProtocolTurn): Failure {
  if (!error) return new Failure('codex_failed', `Codex's turn ended as ${status}.`);
  const code = codeFor(error);
  return new Failure(code, `${ERRORS[code].cause} ${quoted(error.message)}`);
}

function codeFor({ codexErrorInfo: info }: TurnError): ErrorCode {
  if (typeof info === 'string') return CODES[info] ?? 'codex_failed';
  return Object.values(info ?? {})[0]?.httpStatusCode === 401 ? 'codex_signed_out' : 'codex_failed';
}

export class ThreadArchived extends Failure {
  constructor() {
    super('codex_failed', "The topic's thread is archived in Codex.");
  }
}

/** A refused request has no type, only words. */
export function refusal(message: string): Failure {
  if (message.includes('already has an active writer')) return new Failure('codex_thread_busy');
  if (message.includes(' is archived')) return new ThreadArchived();
  if (message.includes('no rollout found')) return new Failure('codex_thread_missing');
  return new Failure('codex_failed', `Codex refused a request. ${quoted(message)}`);
}
