import { execFile } from 'node:child_process';
import type { Run } from '../support/sandbox.ts';

export function run(program: string, args: string[], options: { env: NodeJS.ProcessEnv; cwd?: string }, input = '') {
  return new Promise<Run>((resolve) => {
    const child = execFile(program, args, options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin!.on('error', () => {}).end(input);
  });
}
