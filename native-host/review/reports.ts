// What the assignments of a round say, merged into one list of findings. It is a step of `settle`.
import { REVIEWER_NAMES } from '../../shared/findings.ts';
import type { Finding, NotShown, ReviewerName, Severity } from '../../shared/job.ts';
import { paragraphs } from '../../shared/text.ts';
import type { Claim } from '../dialogue/reply.ts';
import { redact } from '../guard/redact.ts';
import { bearsOutId, graver, hasSameTitle, isAlike, isRepeat, isSameDefect } from './findings.ts';
import type { Locate, Location } from './locate.ts';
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
type Listed = { finding: Finding; known?: OpenFinding; reporters: Set<Report> };

/** Turns the reports' claims into findings: each open one and each defect once. `present` has the open ones at their present places. */
export function mergeReports(
  reports: Report[],
  present: Map<OpenFinding, Finding>,
  locate: Locate,
  newId: (wanted?: string) => string,
): Listed[] {
  const listed: Listed[] = [];
  const open = [...present];
  const claims = reports.flatMap((report) =>
    report.claims.map((given) => {
      const claim = { ...redacted(given), ...withSafeName(locate(given)) };
      const named = open.find(([, finding]) => finding.id === claim.id);
      return { report, given, claim, named, known: named && bearsOutId(claim, named[1]) ? named[0] : undefined };
    }),
  );
  for (const { report, given, claim, named, known: byId } of claims) {
    // One that has been claimed by its id is taken, so that a look-alike cannot be folded into it.
    const isFree = (known: OpenFinding): boolean =>
      !claims.some((other) => other.report === report && other.known === known) &&
      !listed.some((entry) => entry.known === known && entry.reporters.has(report));
    const known = byId ?? open.find(([each, finding]) => hasSameTitle(claim, finding) && isFree(each))?.[0];
    const before = known && (present.get(known) as Finding);
    // For a finding that is open, a reviewer need give only what has changed.
    const filled = before && {
      file: given.file || before.file,
      line: given.line ?? before.line,
      quote: given.quote || before.quote,
    };
    const next: Omit<Finding, 'id'> = {
      // The bar is never lowered: a finding keeps its severity for as long as it is open.
      severity: [claim.severity, before?.severity]
        .filter((each) => each !== undefined)
        .reduce(graver, 'P3' as Severity),
      ...withSafeName(locate(filled ?? given)),
      quote: redact((filled ?? given).quote),
      title: claim.title || (before?.title ?? ''),
      detail: detailOf(claim, before),
      by: inOrder([...(before?.by ?? []), report.reviewer]),
    };
    if (!claim.severity && !before) next.severity = named?.[1].severity ?? 'P1';

    const isOthers = ({ reporters }: Listed): boolean =>
      [...reporters].every(({ reviewer }) => reviewer !== report.reviewer);
    const same = known
      ? listed.find((entry) => entry.known === known)
      : (listed.find((entry) => isRepeat(entry.finding, next)) ??
        listed.find((entry) => isOthers(entry) && isSameDefect(entry.finding, next)));
    if (same) same.finding = merged(same.finding, next, isOthers(same) ? report.reviewer : undefined);
    else listed.push({ finding: { id: before?.id ?? newId(claim.id), ...next }, known, reporters: new Set() });
    (same ?? (listed.at(-1) as Listed)).reporters.add(report);
  }
  return listed;
}

/** Under a wholly new title the earlier words stay too, in case the reviewer means another defect. */
function detailOf({ title, detail }: Claim, before: Finding | undefined): string {
  if (!before || title === '' || isAlike(title, before.title)) return detail || (before?.detail ?? '');
  return paragraphs(detail, `Reported before as: ${before.title}. ${before.detail}`);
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
