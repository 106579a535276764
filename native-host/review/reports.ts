// What the assignments of a round say, merged into one list of findings. It is a step of `settle`.
import { REVIEWER_NAMES } from '../../shared/findings.ts';
import type { Finding, NotShown, ReviewerName, Severity } from '../../shared/job.ts';
import { paragraphs } from '../../shared/text.ts';
import type { Claim } from '../dialogue/reply.ts';
import { redact } from '../guard/redact.ts';
import type { Dismissal } from './dismissals.ts';
import { bearsOutId, graver, hasSameTitle, isAlike, isRaisedAgain, isRepeat, isSameDefect } from './findings.ts';
import type { Locate, Location, ReviewedCode } from './locate.ts';
import type { OpenFinding, Vote } from './topic.ts';

/** An assignment's last word, and what it was shown. */
export type Report = Pick<Vote, 'reviewer' | 'verdict'> & {
  claims: Claim[];
  /** The ids that it calls fixed. */
  fixed: string[];
  /** The changed files in its message, and those that it then fetched whole. */
  sent: string[];
  fetched: string[];
  /** What was meant for its message, and was left out or cut. */
  omitted: NotShown[];
  /** The ids of the open findings in its message. */
  findingsShown: string[];
  /** Codex read something that the guard withholds. */
  unguarded?: boolean;
};

/** A finding that a report of this round holds. `known` is what it was before the round. */
type Listed = { finding: Finding; known?: OpenFinding; dismissal?: Dismissal; reporters: Set<Report> };

type MergeTerms = {
  /** The topic's findings at their present places, the dismissed ones last. */
  present: Map<OpenFinding, Finding>;
  code: ReviewedCode;
  locate: Locate;
  dismissals: Dismissal[];
  dismissalOf(this: void, known: OpenFinding): Dismissal | undefined;
  newId(this: void, wanted?: string): string;
};

/** Turns the reports' claims into findings: each open one and each defect once. */
export function mergeReports(reports: Report[], terms: MergeTerms): Listed[] {
  const { present, code, locate, dismissals, dismissalOf, newId } = terms;
  const listed: Listed[] = [];
  const open = [...present];
  const claims = reports.flatMap((report) =>
    report.claims.map((given) => {
      const claim = { ...redacted(given), ...withSafeName(locate(given)) };
      const named = open.find(([, finding]) => finding.id === claim.id);
      return { report, given, claim, named, byId: named && bearsOutId(claim, named[1]) ? named[0] : undefined };
    }),
  );
  for (const { report, given, claim, named, byId } of claims) {
    // One that has been claimed by its id is taken, so that a look-alike cannot be folded into it.
    const isFree = (known: OpenFinding): boolean =>
      !claims.some((other) => other.report === report && other.byId === known) &&
      !listed.some((entry) => entry.known === known && entry.reporters.has(report));
    const read = (known: OpenFinding | undefined): Omit<Finding, 'id'> =>
      findingFrom(given, known && present.get(known), report.reviewer, locate, named?.[1].severity);
    // A ruling covers only what the person saw. Anything more is a new finding, whatever id it bears.
    const mayBe = (known: OpenFinding): boolean => {
      const dismissal = dismissalOf(known);
      return !dismissal || isRaisedAgain(read(known), dismissal, code);
    };
    const known =
      byId && mayBe(byId)
        ? byId
        : open.find(([each, at]) => hasSameTitle(claim, at) && isFree(each) && mayBe(each))?.[0];
    const next = read(known ?? (claim.title === '' ? byId : undefined));
    const dismissal = (known && dismissalOf(known)) ?? dismissals.find((each) => isRaisedAgain(next, each, code));

    const isOthers = ({ reporters }: Listed): boolean =>
      [...reporters].every(({ reviewer }) => reviewer !== report.reviewer);
    const peers = listed.filter((entry) => entry.dismissal === dismissal);
    const same = known
      ? listed.find((entry) => entry.known === known)
      : (peers.find((entry) => isRepeat(entry.finding, next)) ??
        peers.find((entry) => isOthers(entry) && isSameDefect(entry.finding, next)));
    if (same) {
      same.finding = merged(same.finding, next, isOthers(same) ? report.reviewer : undefined);
      if (same.dismissal !== dismissal) same.dismissal = undefined;
      same.reporters.add(report);
    } else {
      const finding = { id: known?.finding.id ?? newId(claim.id), ...next };
      listed.push({ finding, known, dismissal, reporters: new Set([report]) });
    }
  }
  return listed;
}

/** For a finding that was open `before`, a reviewer need give only what has changed. */
function findingFrom(
  given: Claim,
  before: Finding | undefined,
  reviewer: ReviewerName,
  locate: Locate,
  unrated: Severity = 'P1',
): Omit<Finding, 'id'> {
  const place = {
    file: given.file || (before?.file ?? ''),
    line: given.line ?? before?.line ?? null,
    quote: given.quote || (before?.quote ?? ''),
  };
  const claim = redacted(given);
  const severity = claim.severity ?? before?.severity ?? unrated;
  return {
    // The bar is never lowered: a finding keeps its severity for as long as it is open.
    severity: graver(severity, before?.severity ?? severity),
    ...withSafeName(locate(place)),
    quote: redact(place.quote),
    title: claim.title || (before?.title ?? ''),
    detail: detailOf(claim, before),
    by: inOrder([...(before?.by ?? []), reviewer]),
  };
}

const EARLIER_WORDS = new RegExp(
  `^(?:Reported before as|(?:${Object.values(REVIEWER_NAMES).join('|')}) adds): .*`,
  'ms',
);

/** Words under another title stay, be they an earlier round's or a second reviewer's: they may be about another defect. */
function detailOf({ title, detail }: Claim, before: Finding | undefined): string {
  if (!before) return detail;
  if (title !== '' && !isAlike(title, before.title))
    return paragraphs(detail, `Reported before as: ${before.title}. ${before.detail}`);
  const kept = EARLIER_WORDS.exec(before.detail)?.[0] ?? '';
  return detail ? paragraphs(detail, !detail.includes(kept) && kept) : before.detail;
}

const inOrder = (names: ReviewerName[]): ReviewerName[] => [...new Set(names)].sort();

const redacted = (claim: Claim): Claim => ({
  ...claim,
  quote: redact(claim.quote),
  title: redact(claim.title),
  detail: redact(claim.detail),
});

const withSafeName = (location: Location): Location => ({ ...location, file: redact(location.file) });

/** A reviewer's last wording stands. A second reviewer's is added, as it may have seen more than the first. */
function merged(first: Finding, next: Omit<Finding, 'id'>, secondReviewer: ReviewerName | undefined): Finding {
  const both = { severity: graver(first.severity, next.severity), by: inOrder([...first.by, ...next.by]) };
  if (!secondReviewer) return { ...next, ...both, id: first.id };
  const news = [next.title, next.detail].filter((text) => !`${first.title}\n${first.detail}`.includes(text));
  const addition = news.length > 0 ? `${REVIEWER_NAMES[secondReviewer]} adds: ${news.join('. ')}` : '';
  return { ...first, ...both, detail: [first.detail, addition].filter(Boolean).join('\n\n') };
}
