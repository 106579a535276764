// Which findings count for a change, and which of them are closed for it. It does no I/O.
import { groupBy } from '../../../shared/group-by.ts';
import type { Reviewer, ReviewerName } from '../../../shared/job.ts';
import type { Change } from './change.ts';
import type { Closed, Fact, Raised } from './facts.ts';
import { nearestReading, readsIn } from './reads.ts';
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

export function findingsFor(facts: Fact[], change: Change, { topic, reviewers }: Asker): Tracked[] {
  const places = new Map(facts.map((fact, index) => [fact, index]));
  const placeOf = (fact: Fact | undefined): number => (fact ? (places.get(fact) as number) : -1);
  const closures = groupBy(facts.filter(isClosure), ({ key }) => key);
  const reopenedAt = placeOf(facts.findLast((fact) => fact.type === 'reopened' && fact.topic === topic));
  const isOwn = (report: Raised): boolean => topic !== null && report.topic === topic;
  let readAt: number | undefined;

  /** A finding is closed for the code that it was closed on, and for what is read on top of that. */
  function applies(closure: Closed, reports: Raised[], isHeld: boolean): boolean {
    const isUpheld = (report: Raised): boolean => report.job === closure.job || placeOf(report) > placeOf(closure);
    const onThisCode = reports.filter((report) => report.change === change.id);
    if (closure.change === change.id) return !onThisCode.some(isUpheld);
    if (onThisCode.length > 0 || reports.some(isUpheld)) return false;
    if (closure.gone.some((trace) => isPresent(trace, change))) return false;
    if (!isHeld) return true;
    // An answer's read stands after its other facts.
    readAt ??= placeOf(nearestReading(readsIn(facts), change).reads.at(-1));
    return readAt > placeOf(closure);
  }

  function track(reports: Raised[]): Tracked[] {
    const latest = reports.at(-1) as Raised;
    const own = reports.filter(isOwn);
    const isHeld = reports.some(({ traces }) => traces.some((trace) => isBroughtIn(trace, change)));
    if (own.length === 0 && !isHeld) return [];

    const closers = (closures.get(latest.key) ?? []).filter((closure) => applies(closure, reports, isHeld));
    const finders = reviewers.filter(({ name }) => latest.finding.by.includes(name));
    const hasClosed = ({ name }: Reviewer): boolean => closers.some(({ reviewer }) => reviewer === name);
    const attempts = own.filter((report) => placeOf(report) > reopenedAt).map((report) => report.attempts);
    return [
      {
        ...latest,
        finding: { ...latest.finding, id: (own[0] ?? latest).finding.id },
        reports,
        isClosed: closers.length > 0 && finders.every(hasClosed),
        attempts: attempts.reduce((sum, count) => sum + count, 0),
      },
    ];
  }

  const tracked = [...groupBy(facts.filter(isRaised), ({ key }) => key).values()].flatMap(track);
  return withDistinctIds(tracked, ({ reports }) => reports.some(isOwn));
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
