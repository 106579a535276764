// Whatever a job's Codex starts carries a mark in its environment. That stops one job from starting another, and
// finds the processes that Codex leaves behind.
import { Failure } from '../../../shared/errors/index.ts';
import type { Config, EnvironmentPolicy } from './protocol.ts';

export const MARK_NAME = 'DUALBRAIN_CODEX_JOB';

/** Unique to this worker, so that clearing up after a dead one cannot hit the one that resumes its job. */
export const MARK_VALUE = `${process.pid}-${Date.now()}`;

export const isInsideJob = (): boolean => Boolean(process.env[MARK_NAME]);

export function refuseInsideJob(): void {
  if (isInsideJob()) throw new Failure('codex_nested', `A Codex job cannot start another, and ${MARK_NAME} is set.`);
}

/** Codex strips the environment of MCP servers, and can be set to strip that of commands. Ours may have any name. */
export function markingConfig({ mcp_servers: servers = {}, shell_environment_policy: policy }: Config): object {
  const env = { [MARK_NAME]: MARK_VALUE };
  const local = Object.entries(servers).filter(([, server]) => server.command);
  return {
    shell_environment_policy: { set: env, ...allowingMark(policy ?? {}) },
    mcp_servers: Object.fromEntries(local.map(([name]) => [name, { env }])),
  };
}

/** A list of the variables that commands may see is applied last, and so also to those that are `set`. */
function allowingMark({ include_only: only, filters }: EnvironmentPolicy): EnvironmentPolicy {
  if (only?.length) return { include_only: [...only, MARK_NAME] };
  return Object.values(filters ?? {}).includes('include') ? { filters: { ...filters, [MARK_NAME]: 'include' } } : {};
}
