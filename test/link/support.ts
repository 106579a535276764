import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, type Sandbox } from '../support/sandbox.ts';

/** `dualbrain link -- COMMAND` in the background, once it has said that it is up. */
export async function startLink(near: Sandbox, command: string[]) {
  const child = spawn(process.execPath, [CLI, 'link', '--', ...command], { env: near.env, cwd: near.dir });
  const closed = once(child, 'close');
  let said = '';
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (bytes) => (said += bytes).includes('Linked to') && resolve(undefined));
    void closed.then(() => reject(new Error(`The link ended: ${said}`)));
  });
  return {
    said: () => said,
    /** Gives its exit status. */
    stop: async (signal: NodeJS.Signals = 'SIGINT') => (child.kill(signal), (await closed)[0]),
  };
}

/** Starts dualbrain as another user of this machine, as `docker exec -i` or `wsl.exe` would on another. */
export const asUser = ({ home, state }: Sandbox) => [
  'env',
  `HOME=${home}`,
  `DUALBRAIN_HOME=${state}`,
  process.execPath,
  CLI,
];
