// Which findings count for a change, and which of them are closed for it. It does no I/O.
import { groupBy } from '../../../shared/group-by.ts';
import type { Reviewer, ReviewerName } from '../../../shared/job.ts';
import type { Change } from './change.ts';
import type { Closed, Fact, Raised, Read } from './facts.ts';
import { type Nearest, nearestReading, readsIn } from './reads.ts';
import { isBroughtIn, isPresent } from './traces.ts';

/** A finding as it was last reported, with the id that it has in the topic that asks. */
export type Tracked = Raised & {
  /** Oldest first. */
  reports: Raised[];
  isClosed: boolean;
  /** Edits at it that it has outlived in this topic, since a person last reopened that. */
  attempts: number;
};

/** `lastSent` has the job that each reviewer's chat saw last, since a next round is best built on that. */
export type Asker = { topic: string | null; reviewers: Reviewer[]; lastSent?: Partial<Record<ReviewerName, string>> };

/** A change, and what the rules ask of the ledger about it. */
type Case = {
  change: Change;
  isAfter(this: void, fact: Fact, other: Fact): boolean;
  /** The change was read on top of the code on which a finding was closed. */
  isReadAfter(this: void, closure: Closed): boolean;
};

/** `readings` are what the asker's reviewers have read of the change. */
export function findingsFor(facts: Fact[], change: Change, asker: Asker, readings: Nearest[]): Tracked[] {
  const { topic, reviewers } = asker;
  const terms = caseOf(facts, change);
  const closures = groupBy(facts.filter(isClosure), ({ key }) => key);
  const reopened = facts.findLast((fact) => fact.type === 'reopened' && fact.topic === topic);
  const isOnTopic = (fact: Raised | Read): boolean => topic !== null && fact.topic === topic;
  const openOnTopic = new Set(readsIn(facts).flatMap((read) => (isOnTopic(read) ? (read.open ?? []) : [])));
  const isLeftOpen = leftOpenTest(readings, change);

  function track(reports: Raised[]): Tracked[] {
    const latest = reports.at(-1) as Raised;
    const own = reports.filter(isOnTopic);
    const isHeld =
      isLeftOpen(latest) || reports.some(({ traces }) => traces.some((trace) => isBroughtIn(trace, change)));
    if (!isHeld && own.length === 0 && !openOnTopic.has(latest.key)) return [];

    const closers = (closures.get(latest.key) ?? []).filter((closure) => applies(closure, reports, isHeld, terms));
    const counted = own.filter((report) => !reopened || terms.isAfter(report, reopened));
    return [
      {
        ...latest,
        finding: { ...latest.finding, id: (own[0] ?? latest).finding.id },
        reports,
        isClosed: isClosedBy(closers, latest, reviewers),
        attempts: counted.reduce((sum, { attempts }) => sum + attempts, 0),
      },
    ];
  }

  const tracked = [...groupBy(facts.filter(isRaised), ({ key }) => key).values()].flatMap(track);
  return withDistinctIds(tracked, ({ reports }) => reports.some(isOnTopic));
}

function caseOf(facts: Fact[], change: Change): Case {
  const places = new Map(facts.map((fact, index) => [fact, index]));
  const isAfter = (fact: Fact, other: Fact): boolean => (places.get(fact) as number) > (places.get(other) as number);
  let nearest: Nearest | undefined;
  function isReadAfter(closure: Closed): boolean {
    nearest ??= nearestReading(readsIn(facts), change);
    // An answer's read stands after its other facts.
    return nearest.reads.some((read) => isAfter(read, closure));
  }
  return { change, isAfter, isReadAfter };
}

/**
 * A file that counts as read brings along what its reads left open, so nobody gets the reading without the findings.
 * Those are the findings in that file, and those outside all of the read's files.
 */
function leftOpenTest(readings: Nearest[], { edits }: Change): (finding: Raised) => boolean {
  const filesOf = new Map<Read, Set<string>>();
  for (const { known, differing } of readings) {
    const unread = new Set(differing);
    for (const [path, { reads }] of known) {
      if (!edits.has(path) || unread.has(path)) continue;
      for (const read of reads) filesOf.set(read, (filesOf.get(read) ?? new Set<string>()).add(path));
    }
  }
  const entries = [...filesOf].flatMap(([read, files]) => (read.open ?? []).map((key) => ({ key, read, files })));
  const byKey = groupBy(entries, ({ key }) => key);
  return ({ key, finding: { file } }) =>
    (byKey.get(key) ?? []).some(({ read, files }) => files.has(file) || read.edits.every(({ path }) => path !== file));
}

/** A finding is closed for the code that it was closed on, and for what is read on top of that. */
function applies(closure: Closed, reports: Raised[], isHeld: boolean, { change, isAfter, isReadAfter }: Case): boolean {
  const isUpheld = (report: Raised): boolean => report.job === closure.job || isAfter(report, closure);
  const onThisCode = reports.filter((report) => report.change === change.id);
  if (closure.change === change.id) return !onThisCode.some(isUpheld);
  if (onThisCode.length > 0 || reports.some(isUpheld)) return false;
  if (closure.gone.some((trace) => isPresent(trace, change))) return false;
  return !isHeld || isReadAfter(closure);
}

/** Each reviewer that found it must close it. If none of those takes part, anyone can. */
function isClosedBy(closers: Closed[], { finding }: Raised, reviewers: Reviewer[]): boolean {
  const finders = reviewers.filter(({ name }) => finding.by.includes(name));
  return closers.length > 0 && finders.every(({ name }) => closers.some(({ reviewer }) => reviewer === name));
}

export const isRaised = (fact: Fact): fact is Raised => fact.type === 'raised';
export const isClosure = (fact: Fact): fact is Closed => fact.type === 'fixed' || fact.type === 'withdrawn';

/** Every topic has its own F1. One from another topic gets an ending where its id is taken, as in F1-3fa9. */
function withDistinctIds(tracked: Tracked[], isOwn: (each: Tracked) => boolean): Tracked[] {
  const taken = new Set(tracked.filter(isOwn).map(({ finding }) => finding.id));
  return tracked.map((each) => {
    if (isOwn(each)) return each;
    const { finding, key } = each;
    const id = taken.has(finding.id) ? `${finding.id}-${key.slice(0, 4)}` : finding.id;
    taken.add(id);
    return { ...each, finding: { ...finding, id } };
  });
}
