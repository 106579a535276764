// What `check` says, as `--json` prints it.
import { isSerious } from '../../../shared/findings.ts';
import type { Finding, NotShown, Reviewer, Verdict } from '../../../shared/job.ts';
import { english, phrase } from '../../../shared/phrases.ts';
import { firstFew } from '../../../shared/text.ts';
import type { Checked } from '../check.ts';
import { hasBaseMoved } from '../ledger/verdict.ts';
import { describeScopeWith } from '../subject/scope-words.ts';

const MOST_NAMED = 10;

export type CheckResult = {
  /** Also where there is nothing to review. */
  approved: boolean;
  verdict: Verdict | 'nothing_to_review';
  checked: string;
  workspace: string;
  /** Differs whenever the edits do. */
  change: string;
  reviewers: Reviewer[];
  unread: string[];
  findings: Finding[];
  dismissed: Finding[];
  notShown: NotShown<string>[];
  notes: string[];
};

export function checkResult({ scope, change, reviewers, standing }: Checked, workspace: string): CheckResult {
  const excused = new Set(change.hidden.filter((item) => item.excused).map(({ path }) => path));
  const isAllExcused = [...change.edits.keys()].every((path) => excused.has(path));
  const isEmpty = isAllExcused && !standing.hasGaps && !change.ownFindings.some(isSerious);
  const verdict = isEmpty ? 'nothing_to_review' : standing.verdict;
  const staged = change.staged.map(({ path }) => path);
  const notes = [
    verdict === 'approved' && hasBaseMoved(standing, change) && phrase('base_moved'),
    staged.length > 0 && phrase('staged_differs', firstFew(staged, MOST_NAMED)),
  ];
  return {
    approved: verdict === 'approved' || isEmpty,
    verdict,
    checked: english(describeScopeWith(scope, (name) => name)),
    workspace,
    change: change.id,
    reviewers,
    unread: standing.unread,
    findings: standing.findings.filter(({ own }) => own || !isEmpty),
    dismissed: standing.dismissed,
    notShown: standing.notShown.map((item) => ({ ...item, reason: english(item.reason) })),
    notes: notes.filter((note) => note !== false).map(english),
  };
}
