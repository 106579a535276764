// Whatever a job's Codex starts carries the job's id in its environment. That stops one job from starting another,
// and finds the processes that Codex leaves behind.
import { readFile } from 'node:fs/promises';
import { Failure } from '../../../shared/errors/index.ts';
import { listFolder } from '../../system/files.ts';
import type { Config } from './protocol.ts';

const MARK = 'DUALBRAIN_CODEX_JOB';

export const markFor = (jobId: string): Record<string, string> => ({ [MARK]: jobId });

export const isInsideJob = (): boolean => Boolean(process.env[MARK]);

export function refuseInsideJob(): void {
  if (isInsideJob()) throw new Failure('codex_nested', `A Codex job cannot start another, and ${MARK} is set.`);
}

/** Codex strips the environment of MCP servers, and can be set to strip that of commands. Ours may have any name. */
export function markingConfig(jobId: string, { mcp_servers: servers = {} }: Config): object {
  const env = markFor(jobId);
  const local = Object.entries(servers).filter(([, server]) => server.command);
  return {
    shell_environment_policy: { set: env },
    mcp_servers: Object.fromEntries(local.map(([name]) => [name, { env }])),
  };
}

/** Without a sandbox, a command that starts its own session survives Codex. Only Linux lets those be found. */
export async function endLeftovers(jobId: string): Promise<void> {
  if (process.platform !== 'linux') return;
  const killed = new Set<string>();
  const endIfMarked = async (pid: string): Promise<void> => {
    if (!`\0${await readFile(`/proc/${pid}/environ`, 'latin1')}`.includes(`\0${MARK}=${jobId}\0`)) return;
    process.kill(Number(pid), 'SIGKILL');
    killed.add(pid);
  };
  // One may start another before it dies. Other users' processes, and those that have just ended, cannot be read.
  for (let before = -1; killed.size > before;) {
    before = killed.size;
    await Promise.allSettled(
      listFolder('/proc')
        .filter((name) => /^\d+$/.test(name))
        .map(endIfMarked),
    );
  }
}
