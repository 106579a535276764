import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { GATE_NAMES } from '../gates/record.ts';
import { edit } from '../jobs/edit.ts';
import { flag, JOB_HELP, workspace } from './arguments.ts';
import { defineOperation, type Operation } from './operation.ts';

const options = {
  gate: z
    .enum(GATE_NAMES)
    .describe('`pre-push` checks what git pushes, and `stop` checks the branch when an agent ends its turn'),
  dry_run: flag('Show what would change, and change nothing'),
  workspace,
};
const help = { workspace: JOB_HELP.workspace };

const install = defineOperation({
  name: 'hook install',
  description: "Stop a push, or the end of an agent's turn, while this project has work that is not approved.",
  input: {
    ...options,
    agents: z
      .string()
      .optional()
      .describe('For `stop`, the agents, separated by commas: claude, codex, gemini (default: those found)'),
  },
  cli: {
    positional: ['gate'],
    help,
    examples: [
      ['hook install pre-push', 'Keeps your other hooks, and works with husky, lefthook and pre-commit'],
      ['hook install stop', 'For Claude Code, Codex and Gemini CLI'],
    ],
  },
  async run({ gate, agents, dry_run, ...input }, caller) {
    if (agents !== undefined && gate !== 'stop')
      throw new Failure('usage', '--agents is only for the stop gate.', 'Leave it out.');
    const { root } = await caller.workspace(input.workspace);
    const { installGate } = await import('../setup/gates/gates.ts');
    return edit(() => installGate(gate, root, agents, dry_run));
  },
});

const remove = defineOperation({
  name: 'hook remove',
  description: 'Take a gate out of this project. Your other hooks stay.',
  input: options,
  cli: { positional: ['gate'], help },
  async run({ gate, dry_run, ...input }, caller) {
    const { root } = await caller.workspace(input.workspace);
    const { removeGate } = await import('../setup/gates/gates.ts');
    return edit(() => removeGate(gate, root, dry_run));
  },
});

export const hookOperations: Operation[] = [install, remove];
