import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLI, type Sandbox } from '../support/sandbox.ts';

/** The sidecar, with a stub `agentapi` that logs its arguments and then runs `ending`. */
export function startSidecar(sandbox: Sandbox, ending = '') {
  const log = join(sandbox.dir, 'agentapi.log');
  writeFileSync(join(sandbox.dir, 'agentapi'), `#!/bin/sh\necho "$1|$2|$3" >> "${log}"\n${ending}\n`, { mode: 0o755 });
  const env = { ...sandbox.env, PATH: sandbox.dir + delimiter + sandbox.env.PATH };
  const child = spawn(process.execPath, [CLI, 'notify', 'antigravity'], { env, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return {
    exited: once(child, 'exit'),
    calls: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
  };
}
