// The findings of a round's result: open, dismissed, fixed and withdrawn, each at its present place.
import { inReadingOrder } from '../../../shared/findings.ts';
import type { Finding } from '../../../shared/job.ts';
import { redact } from '../../guard/redact.ts';
import { afterRenames } from '../findings/code.ts';
import { fileLineOf, type Locate, locatorFor, type ReviewedCode } from '../findings/locate.ts';
import { readReviewedCode } from '../findings/reviewed-code.ts';
import { checkSuggestion } from '../findings/suggestion.ts';
import { asDismissed, dismissalOf } from '../ledger/dismissals.ts';
import type { Closed, Fact } from '../ledger/facts.ts';
import { isClosure, type Tracked } from '../ledger/findings.ts';
import { asReported, type Ledger, type Standing } from '../ledger/verdict.ts';
import type { Round } from '../topic/topic.ts';
import type { RoundTerms } from './answers.ts';

export type Lists = Pick<Round, 'findings' | 'dismissed' | 'fixed' | 'withdrawn'>;

export async function findingsOf(
  { tracked, open, findings, dismissed }: Standing,
  { facts, dismissals }: Ledger,
  wasSent: boolean,
  { job, snapshot }: RoundTerms,
): Promise<Lists> {
  const unclosed = tracked.filter(({ isClosed }) => !isClosed);
  const carried = unclosed.filter((each) => each.job !== job).map(({ finding }) => finding);
  const code = await readReviewedCode(snapshot, carried);
  const locate = locatorFor(code);
  function present(known: Tracked): Finding {
    if (known.job === job) return asReported(known);
    return { ...atPresentPlace(known, code, locate), status: wasSent ? 'open' : known.finding.status };
  }
  const ruledOut = unclosed.flatMap((each) => {
    const dismissal = dismissalOf(each, dismissals);
    return dismissal ? asDismissed(present(each), dismissal) : [];
  });
  const fixed = closedAs('fixed', job, tracked, facts);
  return {
    findings: inReadingOrder([...open.map(present), ...findings.filter(({ own }) => own)]),
    dismissed: [...ruledOut, ...dismissed.filter(({ own }) => own)],
    fixed,
    withdrawn: closedAs('withdrawn', job, tracked, facts).filter(({ key }) => !fixed.some((each) => each.key === key)),
  };
}

/** A finding that no answer of this job has listed is looked for where it is now. */
function atPresentPlace(known: Tracked, code: ReviewedCode, locate: Locate): Finding {
  const { finding } = afterRenames(known, code);
  const place = locate(finding);
  const suggested = checkSuggestion(finding.quote, finding.suggestion, place, code);
  const moved: Finding = { ...finding, removed: undefined, ...place, ...suggested, file: redact(place.file) };
  return asReported({ ...known, finding: moved, fileLine: fileLineOf(place, code) });
}

function closedAs(type: Closed['type'], job: string, tracked: Tracked[], facts: Fact[]): Finding[] {
  const keys = facts.filter(isClosure).flatMap((fact) => (fact.job === job && fact.type === type ? fact.key : []));
  const closed = tracked.filter(({ key, isClosed }) => isClosed && keys.includes(key));
  return closed.map((each) => ({ ...asReported(each), status: type }));
}
