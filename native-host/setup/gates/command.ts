// How a hook starts dualbrain.
import { existsSync } from 'node:fs';
import { shellQuote } from '../../../shared/text.ts';
import { programPath } from '../../system/paths.ts';
import { launcherPath, NODE_LAUNCHER } from '../launchers.ts';
import { locate, type Machine } from '../machine.ts';

/** The launcher outlasts an upgrade of dualbrain or of Node. Before `setup` there is only the running program. */
export function hookProgram(machine: Machine): string[] {
  const launcher = launcherPath(machine, 'command');
  if (!existsSync(launcher)) return [machine.node, programPath()];
  return machine.platform === 'win32' ? [machine.node, locate(machine, NODE_LAUNCHER)] : [launcher];
}

/** Git runs its hooks in a POSIX shell on Windows too. */
export const shellCommand = (machine: Machine): string => hookProgram(machine).map(shellQuote).join(' ');
