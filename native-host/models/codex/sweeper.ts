// Clears up after Codex on Linux. Without a sandbox, a command that starts its own session survives Codex. With one,
// stopping a command leaves the empty folders on which the sandbox had mounted its guards.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MARK_NAME, MARK_VALUE } from './job-mark.ts';

const MOUNT_POINTS = ['.agents', '.aws', '.codex', '.git'];

// It looks more than once, as a process may start another before it dies. Removing a folder that another Codex has
// mounted would take that one's guard away.
const SCRIPT = `
mark=$1 codex=$2 mounted=$3 tries=50
shift 3
read -r _
while [ -e "/proc/$codex/exe" ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
for _ in 1 2 3 4 5; do
  marked=$(grep -lsxzF -e "$mark" /proc/[0-9]*/environ | cut -d/ -f3)
  [ -n "$marked" ] || break
  kill -9 $marked
done
for folder; do
  [ -d "$folder" ] && ! grep -qsF -e "$mounted" /proc/[0-9]*/mountinfo && rmdir "$folder"
done`;

/** Gives the function that sweeps. The sweep is a process of its own, so it also happens if this one is killed. */
export function startSweeper(codexPid: number | undefined, root: string): () => Promise<unknown> {
  if (process.platform !== 'linux' || codexPid === undefined) return async () => {};
  const absent = MOUNT_POINTS.map((name) => join(root, name)).filter((path) => !existsSync(path));
  const args = [`${MARK_NAME}=${MARK_VALUE}`, `${codexPid}`, ` ${asInMountTable(root)}/.`, ...absent];
  const sweeper = spawn('/bin/sh', ['-c', SCRIPT, 'dualbrain-sweeper', ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
  const ended = once(sweeper, 'exit').catch(() => {});
  return () => (sweeper.stdin.destroy(), ended);
}

function asInMountTable(path: string): string {
  return path.replaceAll(/[ \t\n\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);
}
