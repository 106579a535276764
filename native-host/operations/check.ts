import { reviewerOption } from '../../shared/findings.ts';
import { lines, paragraphs } from '../../shared/text.ts';
import type { CheckResult } from '../review/output/check-result.ts';
import { JOB_HELP, jobOptions } from './arguments.ts';
import { codeWorkspace } from './code-workspace.ts';
import { findingText, folderLine, oneLine, untrusted } from './job-text.ts';
import { type Caller, defineOperation } from './operation.ts';
import { refuseEmptyRefs, scopeOf, SUBJECT_HELP, subjectOptions } from './review.ts';

const MOST_LISTED = 40;

export const check = defineOperation({
  name: 'check',
  description: 'Say whether the branch is approved, and if not, what is unread or open. It sends nothing.',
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
  tool: { name: 'check', readOnly: true },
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

const HEADLINES = {
  approved: 'Approved',
  nothing_to_review: 'Nothing to review',
  changes_requested: 'Not approved: changes are requested',
  incomplete: 'Not approved: a part of the change has not been reviewed',
};

export function checkText(result: CheckResult, face: Caller['face']): string {
  const { verdict, checked, workspace, reviewers, unread, findings, notShown, notes } = result;
  const open = paragraphs(...findings.map((finding) => findingText(finding, reviewers.length > 1)));
  const gaps = notShown.filter(({ excused }) => !excused).map(({ path, reason }) => `${path}: ${reason}`);
  return paragraphs(
    lines(
      HEADLINES[verdict],
      `Checked: ${oneLine(checked)}`,
      folderLine(workspace),
      verdict !== 'nothing_to_review' && `Reviewer: ${reviewerOption(reviewers)}`,
    ),
    listOf('Unread', unread),
    open && (face === 'mcp' ? untrusted(open) : open),
    listOf('Cannot be shown', gaps),
    lines(...notes),
  );
}

function listOf(title: string, items: string[]): string | false {
  const shown = items.slice(0, MOST_LISTED).map((item) => `  ${oneLine(item)}`);
  const more = items.length > MOST_LISTED && `  and ${items.length - MOST_LISTED} more`;
  return items.length > 0 && lines(`${title}:`, ...shown, more);
}
