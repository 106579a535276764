import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { refuseInsideJob } from '../models/codex/job-mark.ts';
import { liveJobs } from '../jobs/live.ts';
import { JOB_HELP, jobOptions, label, words } from './arguments.ts';
import type { CodexRequest } from '../tasks/runner.ts';
import { codeWorkspace } from './code-workspace.ts';
import { type Caller, defineOperation } from './operation.ts';
import { previewReply } from './sending.ts';
import { submit } from './submit.ts';

const codex = defineOperation({
  name: 'codex',
  description:
    'Give a task to the local Codex CLI. Another message on the same topic follows up, or steers the task while it runs.',
  input: {
    prompt: words('The task, and how to check it'),
    ...jobOptions,
    topic: label("A name for this work. Codex gets the topic's plan and open findings"),
    sandbox: z
      .enum(['read-only', 'workspace-write', 'full-access'])
      .optional()
      .describe("Default: the project's sandbox"),
  },
  cli: {
    positional: ['prompt'],
    stdin: ['prompt'],
    help: {
      ...JOB_HELP,
      topic: "A name for this piece of work. Codex gets the topic's plan and open findings",
      sandbox: 'What Codex may do. The default is workspace-write, unless the project has full access',
      model: "A Codex model's name (default: the one in Codex's config)",
      effort: "Codex's reasoning effort, such as low, medium or high (default: the one in Codex's config)",
    },
    examples: [['codex "Implement the plan" --topic discounts', "Codex gets the topic's plan and open findings"]],
  },
  tool: { name: 'run_codex' },
  popup: true,
  async run({ topic, key, detach, workspace, dry_run, ...request }, caller) {
    if (dry_run) {
      const { previewTask } = await import('../tasks/briefing.ts');
      return previewReply(
        await previewTask({ workspace: (await codeWorkspace(workspace, caller)).root, topic }, request.prompt),
        caller,
      );
    }
    refuseInsideJob();
    await refuseJobThread(caller);
    return submit<CodexRequest>(
      {
        kind: 'codex',
        workspace: await codeWorkspace(workspace, caller),
        request,
        topic,
        key,
        detach: detach ?? caller.face !== 'cli',
      },
      caller,
    );
  },
});

/** A server that Codex reaches through a plugin or a proxy has no mark in its environment. */
async function refuseJobThread({ codexThread }: Caller): Promise<void> {
  if (codexThread === undefined) return;
  if ((await liveJobs()).some((job) => job.execution?.threadId === codexThread)) throw new Failure('codex_nested');
}

export const codexOperations = [codex];
