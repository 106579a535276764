// The one way to find and start Codex, so that what `doctor` checks is what a job runs.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { readText } from '../../system/files.ts';
import { workingNode } from '../../system/node.ts';
import { findProgram } from '../../system/programs.ts';
import { settingsFile } from '../../system/settings.ts';

/** The Codex program on PATH, or else the one that `codex_path` names. */
export function findCodex(): string {
  const names = process.platform === 'win32' ? ['codex.exe', 'codex.cmd'] : ['codex'];
  const program = findProgram(names, () => settingsFile.read().codex_path);
  if (program === undefined) throw new Failure('codex_missing');
  return program;
}

/** Starts Codex with no shell. `env` adds to this process's environment. */
export function spawnCodex(
  args: string[],
  { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): ChildProcessWithoutNullStreams {
  const program = findCodex();
  const script = scriptBehind(program);
  const node = workingNode();
  // Chrome's bare PATH has no `node`, which pnpm's shell shim calls by name.
  const PATH = [process.env.PATH, dirname(node)].filter(Boolean).join(delimiter);
  const options = { cwd, env: { ...process.env, PATH, ...env }, windowsHide: true };
  return script ? spawn(node, [script, ...args], options) : spawn(program, args, options);
}

/** npm installs Codex as a Node script: behind a link, or on Windows behind a batch file that only a shell can run. */
function scriptBehind(program: string): string | undefined {
  if (!/\.cmd$/i.test(program)) return /\.[cm]?js$/.test(realpathSync(program)) ? realpathSync(program) : undefined;
  const script = /"%(?:dp0%|~dp0)\\([^"]+\.js)"/.exec(readText(program) ?? '')?.[1];
  if (script) return join(dirname(program), ...script.split('\\'));
  throw new Failure('codex_missing', `${program} is a batch file that names no Codex script.`);
}
