// Turns an answer's claims into findings: a known one brought up to date, or else a new one. It does no I/O.
import { reviewerLabel } from '../../../shared/findings.ts';
import type { Finding, ReviewerName } from '../../../shared/job.ts';
import { paragraphs } from '../../../shared/text.ts';
import type { Claim } from '../../dialogue/reply.ts';
import { redact } from '../../guard/redact.ts';
import { isRaisedAgain } from '../findings/code.ts';
import { graver, isAlike } from '../findings/likeness.ts';
import { type Locate, locatorFor, type ReviewedCode } from '../findings/locate.ts';
import { checkSuggestion } from '../findings/suggestion.ts';
import { type Dismissal, dismissalOf } from '../ledger/dismissals.ts';
import type { Tracked } from '../ledger/findings.ts';
import type { Answer } from './answer.ts';
import { type Candidate, pairUp, type Statement } from './pairing.ts';

/** A finding that the answer holds. `known` is what it was before. */
export type Listed = { finding: Finding; known?: Tracked; dismissal?: Dismissal };

type MergeTerms = {
  tracked: Tracked[];
  dismissals: Dismissal[];
  code: ReviewedCode;
  newId(this: void, wanted?: string): string;
};

/** No two claims of one answer ever become one finding, unless they are the same to the letter. */
export function mergeClaims(answer: Answer, terms: MergeTerms): Listed[] {
  const { dismissals, code, newId } = terms;
  const locate = locatorFor(code);
  const claims = [...new Map(answer.claims.map((claim) => [JSON.stringify(claim), claim])).values()];
  const statements = claims.map((claim) => statementOf(claim, answer.reviewer, code, locate));
  const candidates = candidatesFor(answer, terms, locate);
  const pairs = pairUp(statements, candidates, answer, code);

  return statements.flatMap((statement): Listed[] => {
    const paired = pairs.get(statement);
    if (paired) return [upheld(statement, paired, answer)];
    // A claim that gives little more than an id takes the rest from the finding with that id.
    const { id, title, detail } = statement.claim;
    const named = title === '' ? candidates.find((each) => !each.isFromOtherChat && each.now.id === id) : undefined;
    if (named && detail === '' && [...pairs.values()].includes(named)) return [];
    const finding = statement.read(named?.now);
    const dismissal = dismissals.find((each) => isRaisedAgain(finding, each, code));
    return [{ finding: { id: newId(id), ...finding }, dismissal }];
  });
}

function statementOf(claim: Claim, reviewer: ReviewerName, code: ReviewedCode, locate: Locate): Statement {
  function read(before?: Finding): Omit<Finding, 'id'> {
    const finding = findingFrom(claim, before, reviewer, locate);
    const replacement = claim.replacement ?? (claim.quote === '' ? before?.suggestion : undefined);
    return { ...finding, ...checkSuggestion(finding.quote, replacement, finding, code) };
  }
  return { claim, placed: { ...redacted(claim), ...locate(claim) }, read };
}

function candidatesFor({ job, dialogue, shown }: Answer, terms: MergeTerms, locate: Locate): Candidate[] {
  return terms.tracked
    .filter(({ isClosed, finding }) => !isClosed || shown.includes(finding.id))
    .map((known) => ({
      known,
      now: { ...known.finding, removed: undefined, ...locate(known.finding) },
      dismissal: dismissalOf(known, terms.dismissals),
      isFromOtherChat: known.reports.every((report) => report.job === job && report.dialogue !== dialogue),
    }));
}

function upheld({ claim, read }: Statement, { known, now, dismissal }: Candidate, answer: Answer): Listed {
  const next = read(now);
  const isSecondOpinion = known.job === answer.job && known.dialogue !== answer.dialogue;
  const finding = isSecondOpinion ? withSecondOpinion(now, next, claim, answer.reviewer) : { ...next, id: now.id };
  return { finding, known, dismissal };
}

/** For a finding that was open `before`, a reviewer need give only what has changed. */
function findingFrom(
  given: Claim,
  before: Finding | undefined,
  reviewer: ReviewerName,
  locate: Locate,
): Omit<Finding, 'id'> {
  const place = {
    file: given.file || (before?.file ?? ''),
    line: given.line ?? before?.line ?? null,
    quote: given.quote || (before?.quote ?? ''),
  };
  const claim = redacted(given);
  const severity = claim.severity ?? before?.severity ?? 'P1';
  const location = locate(place);
  return {
    // The bar is never lowered: a finding keeps its severity for as long as it is open.
    severity: graver(severity, before?.severity ?? severity),
    ...location,
    file: redact(location.file),
    quote: redact(place.quote),
    title: claim.title || (before?.title ?? ''),
    detail: detailOf(claim, before),
    by: [...new Set([...(before?.by ?? []), reviewer])].sort(),
  };
}

const EARLIER_WORDS = /^(?:Reported before as|\S+ adds): .*/ms;

/** Words under another title stay, be they an earlier round's or a second reviewer's: they may be about another defect. */
function detailOf({ title, detail }: Claim, before: Finding | undefined): string {
  if (!before) return detail;
  if (title !== '' && !isAlike(title, before.title))
    return paragraphs(detail, `Reported before as: ${before.title}. ${before.detail}`);
  const kept = EARLIER_WORDS.exec(before.detail)?.[0] ?? '';
  return detail ? paragraphs(detail, !detail.includes(kept) && kept) : before.detail;
}

const redacted = (claim: Claim): Claim => ({
  ...claim,
  quote: redact(claim.quote),
  title: redact(claim.title),
  detail: redact(claim.detail),
});

/** The first wording stands, and the second is added, as it may have seen more. */
function withSecondOpinion(first: Finding, next: Omit<Finding, 'id'>, claim: Claim, reviewer: ReviewerName): Finding {
  const { title, detail } = redacted(claim);
  const news = [title, detail].filter((text) => !`${first.title}\n${first.detail}`.includes(text));
  const addition = news.length > 0 && `${reviewerLabel(reviewer)} adds: ${news.join('. ')}`;
  return { ...first, severity: next.severity, by: next.by, detail: paragraphs(first.detail, addition) };
}
