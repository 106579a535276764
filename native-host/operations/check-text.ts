// What `check` and the gates say, for a terminal or an agent.
import { isSerious, reviewerOption } from '../../shared/findings.ts';
import { lines, paragraphs } from '../../shared/text.ts';
import type { CheckResult } from '../review/output/check-result.ts';
import { findingText, folderLine, oneLine, untrusted } from './job-text.ts';
import type { Caller } from './operation.ts';

const MOST_LISTED = 40;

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
    findings.some((finding) => finding.own && isSerious(finding)) &&
      "No reviewer can close a finding of dualbrain's own. A person can dismiss it in the result of a review of this change.",
  );
}

function listOf(title: string, items: string[]): string | false {
  const shown = items.slice(0, MOST_LISTED).map((item) => `  ${oneLine(item)}`);
  const more = items.length > MOST_LISTED && `  and ${items.length - MOST_LISTED} more`;
  return items.length > 0 && lines(`${title}:`, ...shown, more);
}
