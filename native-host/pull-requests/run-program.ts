import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import { type ErrorCode, Failure } from '../../shared/errors/index.ts';
import { redact } from '../guard/redact.ts';

const LONGEST_COMPLAINT = 1000;

type Options = { cwd: string; env: NodeJS.ProcessEnv; input?: string; code: ErrorCode };

/** Runs a program with the user's own environment, and gives its output. If it fails, `code` is thrown with its words. */
export async function runProgram(program: string, args: string[], { cwd, env, input, code }: Options): Promise<string> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, windowsHide: true });
  // A program that fails stops reading, and its exit status tells.
  child.stdin.on('error', () => {}).end(input);
  const [output, complaint] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode === 0) return output;
  throw new Failure(code, `${basename(program)} failed: ${redact(complaint.trim()).slice(-LONGEST_COMPLAINT)}\n`);
}
