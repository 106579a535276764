// Without a sandbox, a command that starts its own session survives Codex. Only Linux lets such processes be found.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { MARK_NAME, MARK_VALUE } from './job-mark.ts';

// Waits for its input to close, gives Codex ($2) 5 s to exit, then kills what has the mark ($1). It looks more than
// once, as a process may start another before it dies.
const SCRIPT = `
read -r _
tries=50
while [ -e "/proc/$2/exe" ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
for _ in 1 2 3 4 5; do
  marked=$(grep -lsxzF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3)
  [ -n "$marked" ] || break
  kill -9 $marked
done`;

/** Gives the function that sweeps. The sweep is a process of its own, so it also happens if this one is killed. */
export function startSweeper(codexPid: number | undefined): () => Promise<unknown> {
  if (process.platform !== 'linux' || codexPid === undefined) return async () => {};
  const sweeper = spawn('/bin/sh', ['-c', SCRIPT, 'dualbrain-sweeper', `${MARK_NAME}=${MARK_VALUE}`, `${codexPid}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
  const ended = once(sweeper, 'exit').catch(() => {});
  return () => (sweeper.stdin.destroy(), ended);
}
