import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { describeError } from '../../../shared/errors/index.ts';
import { findCodex, spawnCodex } from '../../models/codex/launcher.ts';
import { startAppServer } from '../../models/codex/app-server.ts';
import { greet, requireWindowsSandbox } from '../../models/codex/thread.ts';
import { requireVersion } from '../../models/codex/version.ts';
import { gitIn } from '../../context/git/git.ts';
import { programPath } from '../../system/paths.ts';
import { startTimer } from '../../system/timer.ts';
import type { Machine } from '../machine.ts';
import type { Observation } from './check.ts';

const CODEX_MS = 20_000;

export async function checkGit(): Promise<Observation> {
  // With `readsFiles`, the runner first proves that this git is new enough to take its hardening.
  const version = await gitIn(dirname(programPath()), '--bare')(['version'], { readsFiles: true });
  return version.toString().trim();
}

/** Reviews and plans need no Codex, so whatever is wrong with it is a remark. */
export async function checkCodex({ platform }: Machine): Promise<Observation> {
  try {
    const child = spawnCodex(['--version']);
    const timer = startTimer(CODEX_MS, () => child.kill()).unref();
    child.stdin.end();
    const [version, complaint] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    timer.clear();
    if (child.exitCode === 0) requireVersion(version);
    if (child.exitCode === 0 && platform === 'win32') await checkWindowsSandbox();
    if (child.exitCode === 0) return version.trim();
    return {
      remark:
        `\`${findCodex()} --version\` failed, so Codex jobs will. Reinstall Codex. ${complaint.trim().slice(0, 300)}`.trim(),
    };
  } catch (error) {
    return { remark: `${describeError(error).message} Only Codex jobs need it.` };
  }
}

async function checkWindowsSandbox(): Promise<void> {
  const server = startAppServer(dirname(programPath()), () => {});
  const timer = startTimer(CODEX_MS, () => void server.close());
  try {
    await greet(server);
    await requireWindowsSandbox(server);
  } finally {
    timer.clear();
    await server.close();
  }
}
