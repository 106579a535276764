// Tells which of an answer's claims are findings that are known already. Every other claim is a new one. It does no I/O.
import { reviewerLabel } from '../../../shared/findings.ts';
import type { Finding, ReviewerName } from '../../../shared/job.ts';
import { paragraphs } from '../../../shared/text.ts';
import type { Claim } from '../../dialogue/reply.ts';
import { redact } from '../../guard/redact.ts';
import { type Dismissal, dismissalOf } from '../ledger/dismissals.ts';
import type { Tracked } from '../ledger/findings.ts';
import type { Answer } from '../ledger/record.ts';
import { isRaisedAgain } from './code.ts';
import { bearsOutId, graver, hasSameTitle, isAlike, isSameDefect, type Placed } from './likeness.ts';
import { type Locate, locatorFor, type ReviewedCode } from './locate.ts';
import { checkSuggestion } from './suggestion.ts';

/** A finding that the answer holds. `known` is what it was before. */
export type Listed = { finding: Finding; known?: Tracked; dismissal?: Dismissal };

type MergeTerms = {
  tracked: Tracked[];
  dismissals: Dismissal[];
  code: ReviewedCode;
  newId(this: void, wanted?: string): string;
};

/** No two claims of one answer ever become one finding, unless they are the same to the letter. */
export function mergeClaims(answer: Answer, { tracked, dismissals, code, newId }: MergeTerms): Listed[] {
  const { job, dialogue, reviewer, shown } = answer;
  const locate = locatorFor(code);
  const claims = [...new Map(answer.claims.map((claim) => [JSON.stringify(claim), claim])).values()];
  const places = new Map(claims.map((claim) => [claim, { ...redacted(claim), ...locate(claim) }]));
  const placed = (claim: Claim): Placed => places.get(claim) as Placed;
  const present = new Map(
    tracked
      .filter(({ isClosed, finding }) => !isClosed || shown.includes(finding.id))
      .map((known): [Tracked, Finding] => [known, { ...known.finding, removed: undefined, ...locate(known.finding) }]),
  );
  const at = (known: Tracked): Finding => present.get(known) as Finding;
  function read(claim: Claim, known?: Tracked): Omit<Finding, 'id'> {
    const finding = findingFrom(claim, known && at(known), reviewer, locate);
    const replacement = claim.replacement ?? (claim.quote === '' ? known?.finding.suggestion : undefined);
    return { ...finding, ...checkSuggestion(finding.quote, replacement, finding, code) };
  }

  // Another chat of this job numbers its findings from F1 too, and this reviewer has never seen those.
  const isFromOtherChat = ({ reports }: Tracked): boolean =>
    reports.every((report) => report.job === job && report.dialogue !== dialogue);
  const [others, own] = [true, false].map((wanted) =>
    [...present.keys()].filter((known) => isFromOtherChat(known) === wanted),
  ) as [Tracked[], Tracked[]];

  const pairs = new Map<Claim, Tracked>();
  function pair(candidates: Tracked[], isSame: (claim: Claim, finding: Finding) => boolean): void {
    for (const claim of claims.filter((each) => !pairs.has(each))) {
      const taken = new Set(pairs.values());
      const known = candidates.find((each) => !taken.has(each) && isSame(claim, at(each)) && isCovered(claim, each));
      if (known) pairs.set(claim, known);
    }
  }
  /** A dismissal covers only what the person saw. Anything more is a new finding, whatever id it bears. */
  function isCovered(claim: Claim, known: Tracked): boolean {
    const dismissal = dismissalOf(known, dismissals);
    const detail = placed(claim).detail || at(known).detail;
    return !dismissal || isRaisedAgain({ ...read(claim, known), detail }, dismissal, code);
  }
  const isRepeat = (claim: Claim, finding: Finding): boolean =>
    hasSameTitle(placed(claim), finding) && placed(claim).line === finding.line;
  const dismissed = own.filter((known) => dismissalOf(known, dismissals));
  pair(own, (claim, finding) => claim.id === finding.id && bearsOutId(placed(claim), finding));
  pair(own, isRepeat);
  pair(own, (claim, finding) => hasSameTitle(placed(claim), finding));
  pair(dismissed, (claim) => claim.title !== '');
  pair(others, (claim, finding) =>
    finding.by.includes(reviewer) ? isRepeat(claim, finding) : isSameDefect(read(claim), finding),
  );

  return claims.flatMap((claim): Listed[] => {
    const known = pairs.get(claim);
    if (known) {
      const next = read(claim, known);
      const isSecondOpinion = known.job === job && known.dialogue !== dialogue;
      const finding = isSecondOpinion
        ? withSecondOpinion(at(known), next, claim, reviewer)
        : { ...next, id: at(known).id };
      return [{ finding, known, dismissal: dismissalOf(known, dismissals) }];
    }
    // A claim that gives little more than an id takes the rest from the finding with that id.
    const named = claim.title === '' ? own.find((each) => at(each).id === claim.id) : undefined;
    if (named && claim.detail === '' && [...pairs.values()].includes(named)) return [];
    const next = read(claim, named);
    const dismissal = dismissals.find((each) => isRaisedAgain(next, each, code));
    return [{ finding: { id: newId(claim.id), ...next }, dismissal }];
  });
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
