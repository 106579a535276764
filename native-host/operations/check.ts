import { JOB_HELP, jobOptions } from './arguments.ts';
import { checkText } from './check-text.ts';
import { codeWorkspace } from './code-workspace.ts';
import { defineOperation } from './operation.ts';
import { refuseEmptyRefs, scopeOf, SUBJECT_HELP, subjectOptions } from './review.ts';

export const check = defineOperation({
  name: 'check',
  description: 'Say whether the branch is approved, or what is unread or open. It sends nothing.',
  input: { ...subjectOptions, topic: jobOptions.topic, effort: jobOptions.effort, workspace: jobOptions.workspace },
  cli: {
    help: {
      ...SUBJECT_HELP,
      workspace: JOB_HELP.workspace,
      branch: `${SUBJECT_HELP.branch} (the default)`,
      topic: "Check this topic's change, with its reviewers and its findings",
      reviewer: 'Whose approval is needed (default: those who were asked for the nearest review)',
      effort: 'Count only a review at this effort or a higher one',
    },
    examples: [
      ['check', 'Exits 0 if all work on this branch is approved'],
      ['check --base origin/main', 'The same for the commits alone'],
    ],
  },
  tool: { name: 'check', readOnly: true, hides: ['branch'] },
  async run({ topic, reviewer, effort, ...input }, caller) {
    refuseEmptyRefs(input, caller);
    const workspace = await codeWorkspace(input.workspace, caller);
    const [{ checkCode }, { checkResult }] = await Promise.all([
      import('../review/check.ts'),
      import('../review/output/check-result.ts'),
    ]);
    const checked = await checkCode(workspace, topic, { scope: scopeOf(input), reviewer, effort });
    const json = checkResult(checked, workspace.root);
    return { json, text: checkText(json, caller.face), exit: json.approved ? 0 : 1 };
  },
});
