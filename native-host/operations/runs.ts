import * as z from 'zod';
import { commandLine, words, workspace } from './arguments.ts';
import { codeWorkspace } from './code-workspace.ts';
import { defineOperation, type Operation } from './operation.ts';

const run = defineOperation({
  name: 'run',
  description: 'Run a command, such as your tests, and record its output for the reviewer.',
  input: {
    command: commandLine.describe('The command. Put -- before it'),
    workspace,
  },
  cli: { positional: ['command'], examples: [['run -- npm test', 'Exits with the status of npm test']] },
  async run(input, caller) {
    const { observeRun } = await import('../runs/record.ts');
    const stdout = caller.wantsJson ? process.stderr : process.stdout;
    const observed = await observeRun(await caller.workspace(input.workspace), input.command, stdout);
    return { json: observed, text: '', exit: observed.exitCode };
  },
});

const recordExecution = defineOperation({
  name: 'record execution',
  description:
    'Report a test or build that you ran. The reviewer sees it as your claim. For proof, run `dualbrain run -- COMMAND`.',
  input: {
    command: words('The command line'),
    exit_code: z.int().describe('Its exit status'),
    output: z.string().optional().describe('What it printed'),
    duration_ms: z.number().nonnegative().optional().describe('How long it took'),
    workspace,
  },
  tool: { name: 'record_execution' },
  async run({ command, exit_code: exitCode, output, duration_ms: durationMs, ...input }, caller) {
    const { claimRun } = await import('../runs/record.ts');
    const claimed = await claimRun(await codeWorkspace(input.workspace, caller), {
      command,
      exitCode,
      output,
      durationMs,
    });
    return { json: claimed, text: 'Recorded. Reviews attach it as your claim, marked stale once a file changes.' };
  },
});

export const runOperations: Operation[] = [run, recordExecution];
