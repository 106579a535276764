// The only code that decides a verdict. It does no I/O, and nothing that it decides is stored in the ledger.
import { inReadingOrder, isAboutUnseen, isSerious } from '../../../shared/findings.ts';
import type { Finding, HiddenFile, ReviewerName, Verdict } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { type Change, factsFor } from './change.ts';
import { asDismissed, type Dismissal, dismissalOf } from './dismissals.ts';
import type { Fact, Objection } from './facts.ts';
import { type Asker, findingsFor, type Tracked } from './findings.ts';
import { ownStanding } from './own-findings.ts';
import { countsFor, type Nearest, nearestReading, readsIn } from './reads.ts';

const MOST_ATTEMPTS = 2;

/** All that is on record for a repository. */
export type Ledger = { facts: Fact[]; dismissals: Dismissal[] };

/** What a verdict follows from. */
export type Grounds = {
  findings: Finding[];
  /** For each request for changes, the ids of the findings that it rests on. */
  objections: string[][];
  /** Some of the change has not been read, or cannot be shown. */
  hasGaps: boolean;
};

export type Standing = Grounds & {
  verdict: Verdict;
  /** Nothing but dualbrain's own findings stands in the way, if anything does. */
  reviewersApprove: boolean;
  dismissed: Finding[];
  /** The findings that two attempts have not fixed. */
  stuck: Finding[];
  /** The files that can be shown, and that some reviewer has yet to read. */
  unread: string[];
  notShown: HiddenFile[];
  readings: Map<ReviewerName, Nearest>;
  /** Every finding that counts for the change, closed or not. `open` are the reviewers' among `findings`. */
  tracked: Tracked[];
  open: Tracked[];
};

export function decide({ findings, objections, hasGaps }: Grounds): Verdict {
  const isOpen = (id: string): boolean => findings.some((finding) => finding.id === id);
  const isDefect = (finding: Finding): boolean => isSerious(finding) && !isAboutUnseen(finding);
  if (findings.some(isDefect) || objections.some((ids) => ids.length === 0 || ids.some(isOpen)))
    return 'changes_requested';
  return hasGaps ? 'incomplete' : 'approved';
}

export function standingOf({ facts: all, dismissals }: Ledger, change: Change, asker: Asker): Standing {
  const facts = factsFor(all, change);
  const readings = readingsOf(facts, change, asker);
  const nearest = [...readings.values()];
  const tracked = findingsFor(facts, change, asker, nearest);
  const unclosed = tracked.filter(({ isClosed }) => !isClosed);
  const open = unclosed.filter((each) => !dismissalOf(each, dismissals));
  const objections = objectionsOver(unclosed, nearest);
  const { unread, notShown: missing } = coverageOf(nearest, change);
  const own = ownStanding(change.ownFindings, missing, dismissals);
  const gaps = own.notShown.filter(({ excused }) => !excused);

  // A gap with a key has a finding of dualbrain's own, and so waits for a person.
  const ofReviewers: Grounds = {
    findings: open.map(asReported),
    objections,
    hasGaps: unread.length > 0 || gaps.some(({ key }) => !key),
  };
  const grounds: Grounds = {
    findings: inReadingOrder([...ofReviewers.findings, ...own.findings]),
    objections,
    hasGaps: unread.length > 0 || gaps.length > 0,
  };
  return {
    ...grounds,
    verdict: decide(grounds),
    reviewersApprove: decide(ofReviewers) === 'approved',
    dismissed: [...dismissedAmong(unclosed, dismissals), ...own.dismissed],
    stuck: stuckAmong(open, objections).map(asReported),
    notShown: own.notShown,
    unread,
    readings,
    tracked,
    open,
  };
}

function readingsOf(facts: Fact[], change: Change, { reviewers, lastSent }: Asker): Map<ReviewerName, Nearest> {
  const reads = readsIn(facts);
  return new Map(
    reviewers.map((reviewer) => {
      const own = reads.filter((read) => countsFor(reviewer, read));
      return [reviewer.name, nearestReading(own, change, lastSent?.[reviewer.name])];
    }),
  );
}

/** An objection ends when the last of its findings closes. */
function objectionsOver(unclosed: Tracked[], readings: Nearest[]): string[][] {
  return readings.flatMap(objectionsIn).flatMap(({ findings }) => {
    const ids = unclosed.filter(({ key }) => findings.includes(key)).map(({ finding }) => finding.id);
    return ids.length > 0 || findings.length === 0 ? [ids] : [];
  });
}

function dismissedAmong(unclosed: Tracked[], dismissals: Dismissal[]): Finding[] {
  return unclosed.flatMap((each) => {
    const dismissal = dismissalOf(each, dismissals);
    return dismissal ? asDismissed(asReported(each), dismissal) : [];
  });
}

/** As a person is told it. */
export const asReported = ({ finding, fileLine, key }: Tracked): Finding => ({
  ...finding,
  line: fileLine ?? finding.line,
  key,
});

export const objectionsIn = ({ reads }: Nearest): Objection[] => reads.flatMap((read) => read.objections);

/** Some reviewer read the change on another base. */
export function hasBaseMoved({ readings }: Standing, { base }: Change): boolean {
  return [...readings.values()].some(({ reads }) => reads.length > 0 && reads.every((read) => read.base !== base));
}

function coverageOf(readings: Nearest[], change: Change): Pick<Standing, 'unread' | 'notShown'> {
  const { edits, hidden, committed } = change;
  const differing = new Set(readings.flatMap((reading) => reading.differing));
  // A file that was read before a rule came to hide it is no gap.
  const withheld = hidden.filter(({ path, excused }) => excused || differing.has(path) || !edits.has(path));
  const notShown = new Map(withheld.map((item) => [item.path, item]));
  for (const { known, reads } of readings) {
    for (const [path, { excuse: reason }] of known)
      if (reason && edits.has(path) && !differing.has(path) && !notShown.has(path))
        notShown.set(path, { path, reason, excused: true });
    for (const { path, to } of reads.flatMap(({ staged }) => staged))
      if (committed.get(path) === to) notShown.set(path, { path, reason: phrase('other_committed'), excused: false });
  }
  const isHidden = new Set(hidden.map(({ path }) => path));
  return {
    unread: [...differing].filter((path) => !isHidden.has(path)).sort(),
    notShown: [...notShown.values(), ...change.shownInPart],
  };
}

/** A minor finding blocks only where a reviewer objects to it, and no serious one stands in the way. */
function stuckAmong(open: Tracked[], objections: string[][]): Tracked[] {
  const serious = open.filter(({ finding }) => isSerious(finding));
  const objected = open.filter(({ finding }) => objections.flat().includes(finding.id));
  return (serious.length > 0 ? serious : objected).filter(({ attempts }) => attempts >= MOST_ATTEMPTS);
}
