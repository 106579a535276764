import * as z from 'zod';
import type { AskRequest } from '../ask/question.ts';
import { file, JOB_HELP, jobOptions, words } from './arguments.ts';
import { codeWorkspace } from './code-workspace.ts';
import { defineOperation } from './operation.ts';
import { attachmentsOf, confirmUploads, previewReply, submitToChat } from './sending.ts';

export const ask = defineOperation({
  name: 'ask',
  description: 'Ask ChatGPT for an answer, a plan or a diagnosis. Secrets are masked.',
  input: {
    prompt: words('The question'),
    mode: z
      .enum(['ask', 'plan', 'derive', 'diagnose'])
      .default('ask')
      .describe('plan and diagnose can read the workspace. diagnose also gets failed runs'),
    file,
    ...jobOptions,
  },
  cli: {
    positional: ['prompt'],
    stdin: ['prompt', 'file'],
    short: { file: 'f' },
    help: {
      ...JOB_HELP,
      mode: "`ask` answers directly. `plan` gives steps and acceptance criteria. `derive` works out a proof, formula or algorithm step by step. `diagnose` gets the failed runs, and finds the cause. `plan` and `diagnose` get the code that you name, the project's rules and the branch's change, and can ask for more",
    },
    examples: [
      ['ask "Plan a discount code at checkout" --mode plan --topic discounts', 'Codex and the reviewer get this plan'],
      ['ask "Why does this hang?" -f src/pool.ts:40-120 -f "logs/*.log"', 'With attachments'],
      ['ask "Explain F1" --topic discounts', 'Goes to the reviewer that raised it'],
    ],
  },
  tool: { name: 'ask_chatgpt' },
  async run({ prompt, mode, file: files, model, effort, dry_run, topic, key, detach, ...input }, caller) {
    const workspace = await codeWorkspace(input.workspace, caller);
    const request: AskRequest = { prompt, mode, model, effort, ...(await attachmentsOf(files, caller)) };
    if (dry_run)
      return previewReply(
        await (await import('../ask/runner.ts')).previewQuestion(workspace, topic ?? null, request),
        caller,
      );
    request.uploadsApproved = await confirmUploads(request, workspace, caller);
    return submitToChat({ kind: 'ask', workspace, request, topic, key, detach }, caller);
  },
});
