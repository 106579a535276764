// Which edits of a change a reviewer has read. It does no I/O.
//
// A reading is what a reviewer knows after some reads that follow one another, starting from the base. Each read in
// the ledger extends the reading that it fits best, and the reading that ends nearest to the change wins.
import { effortRank } from '../../../shared/efforts.ts';
import type { Reviewer } from '../../../shared/job.ts';
import { type Change, factsFor } from './change.ts';
import type { Blob, Fact, Read, ReadEdit } from './facts.ts';

/** A read is tried after this many of the latest readings, which keeps the search linear. Missing one only sends more. */
const TRIED_READINGS = 50;

/** What a reviewer knows of one file. `reads` led up to it. It `isOutdated` if the base has changed under it. */
export type Known = Pick<ReadEdit, 'to' | 'excuse'> & { reads: Read[]; isOutdated?: boolean };

export type Nearest = {
  known: Map<string, Known>;
  /** Oldest first. */
  reads: Read[];
  /** The files in which the change differs from what is known, be they edited or left out. */
  differing: string[];
};

/** `distance` says how far later reads may yet take it, and `cost` how much would be sent after it. */
type Reading = { known: Map<string, Known>; distance: number; cost: number; isPreferred?: boolean };

type Measure = (path: string, known?: Known) => number;
type Measures = { distanceAt: Measure; costAt: Measure };
type DifferenceTest = (path: string, known?: Known) => boolean;

/** Each job's last read for each reviewer, in the ledger's order. */
export function readsIn(facts: Fact[]): Read[] {
  const latest = new Map<string, Read>();
  for (const fact of facts) {
    if (fact.type !== 'read') continue;
    latest.delete(`${fact.job} ${fact.reviewer}`);
    latest.set(`${fact.job} ${fact.reviewer}`, fact);
  }
  return [...latest.values()];
}

/** Who was asked for the latest read that has one of the change's edits, or else one of its files. */
export function panelFor(facts: Fact[], { edits, kind }: Change): Reviewer[] | undefined {
  const reads = readsIn(factsFor(facts, { kind }));
  const latestWith = (test: (edit: ReadEdit) => boolean): Read | undefined =>
    reads.findLast((read) => read.edits.some(test));
  return (latestWith(({ path, to }) => edits.get(path)?.to === to) ?? latestWith(({ path }) => edits.has(path)))?.panel;
}

export function countsFor({ name, model, effort }: Reviewer, read: Read): boolean {
  if (read.reviewer !== name || (model !== undefined && model !== read.model)) return false;
  if (effort === undefined || effort === read.effort) return true;
  return effortRank(effort) >= 0 && effortRank(read.effort) >= effortRank(effort);
}

export function nearestReading(reads: Read[], change: Change, preferred?: string): Nearest {
  const differs = differenceTest(change);
  const { known } = cheapestReading(reads, change, measuresOf(reads, change, differs), preferred);
  const used = new Set([...known.values()].flatMap((each) => each.reads));
  const paths = [...new Set([...change.edits.keys(), ...known.keys()])];
  return {
    known,
    reads: reads.filter((read) => used.has(read)),
    differing: paths.filter((path) => differs(path, known.get(path))),
  };
}

function measuresOf(reads: Read[], change: Change, differs: DifferenceTest): Measures {
  const isOnTheWay = versionsOnTheWay(reads, change);
  return {
    // A version that no read leads on from is a dead end, and so lies further away.
    distanceAt(path, known) {
      if (!differs(path, known)) return 0;
      return isOnTheWay(path, contentOf(path, known, change)) ? 1 : 2;
    },
    // A difference from a version that is known is smaller than a file's whole diff.
    costAt(path, known) {
      if (!differs(path, known)) return 0;
      return known && !known.isOutdated ? 1 : 3;
    },
  };
}

/** Of readings that cost the same and are not exact, that of the `preferred` job wins, and otherwise the latest. */
function cheapestReading(reads: Read[], change: Change, { distanceAt, costAt }: Measures, preferred?: string): Reading {
  const total = (measure: Measure): number => [...change.edits.keys()].reduce((sum, path) => sum + measure(path), 0);
  const start: Reading = { known: new Map(), distance: total(distanceAt), cost: total(costAt) };
  const readings: Reading[] = [];
  let cheapest = start;
  for (const read of reads) {
    const step = bestStep([start, cheapest, ...readings.slice(-TRIED_READINGS)], read, change, distanceAt);
    if (!step) continue;
    const { from, learnt, distance } = step;
    const cost = from.cost + gain(from, learnt, costAt);
    const isPreferred = preferred !== undefined && read.job === preferred;
    const next = { known: new Map([...from.known, ...learnt]), distance, cost, isPreferred };
    readings.push(next);
    const winsTie = cost === 0 || !cheapest.isPreferred;
    if (cost < cheapest.cost || (cost === cheapest.cost && winsTie)) cheapest = next;
  }
  return cheapest;
}

type Step = { from: Reading; learnt: Map<string, Known>; distance: number };

/** Which of these readings a read takes furthest. Of equals, the later one is taken. */
function bestStep(readings: Reading[], read: Read, change: Change, distanceAt: Measure): Step | undefined {
  let best: Step | undefined;
  for (const from of readings) {
    const learnt = learn(from, read, change);
    if (!learnt) continue;
    const distance = from.distance + gain(from, learnt, distanceAt);
    if (!best || distance <= best.distance) best = { from, learnt, distance };
  }
  return best;
}

function gain({ known }: Reading, learnt: Map<string, Known>, measure: Measure): number {
  let sum = 0;
  for (const [path, now] of learnt) sum += measure(path, now) - measure(path, known.get(path));
  return sum;
}

/** What a read adds to a reading. Nothing, if it contradicts that reading, or none of its edits starts there. */
function learn({ known }: Reading, read: Read, change: Change): Map<string, Known> | undefined {
  const contradicts = ({ path, from, to }: ReadEdit): boolean => {
    const before = known.get(path);
    return before !== undefined && !before.isOutdated && before.to !== from && before.to !== to;
  };
  if (read.edits.some(contradicts)) return undefined;

  const learnt = new Map<string, Known>();
  let fits = false;
  for (const { path, from, to, excuse } of read.edits) {
    const before = known.get(path)?.isOutdated ? undefined : known.get(path);
    const current = contentOf(path, before, change);
    if (from === current) {
      // An edit that starts at the base stands alone, whatever was read and taken back before it.
      const earlier = from === change.atBase(path) ? undefined : before;
      learnt.set(path, { to, excuse: excuse ?? earlier?.excuse, reads: [...(earlier?.reads ?? []), read] });
      fits = true;
    } else if (to !== current) {
      learnt.set(path, { to, excuse, reads: [read], isOutdated: true });
    } else if (before && from === change.atBase(path)) {
      // The same edit was read again, and the later verdict stands.
      learnt.set(path, { to, excuse, reads: [read] });
    }
    // Otherwise the edit has reached the base, and drops out.
  }
  return fits ? learnt : undefined;
}

const contentOf = (path: string, known: Known | undefined, change: Change): Blob =>
  known && !known.isOutdated ? known.to : change.atBase(path);

function differenceTest({ edits, hidden, atBase, atTip, isOutside }: Change): DifferenceTest {
  const excused = new Set(hidden.filter((item) => item.excused).map(({ path }) => path));
  return (path, known) => {
    if (isOutside(path) || excused.has(path)) return false;
    // Nobody misses an edit that nobody saw.
    if (known?.excuse && !edits.has(path)) return false;
    return known?.isOutdated === true || (known ? known.to : atBase(path)) !== atTip(path);
  };
}

/** Whether reads lead from a version of a file to the one that the change has. */
function versionsOnTheWay(reads: Read[], { atTip }: Change): (path: string, blob: Blob) => boolean {
  const found = new Map<string, Set<Blob>>();
  const isOnTheWay = (path: string, blob: Blob): boolean => blob === atTip(path) || found.get(path)?.has(blob) === true;
  for (const { edits } of reads.toReversed())
    for (const { path, from, to } of edits)
      if (isOnTheWay(path, to)) found.set(path, (found.get(path) ?? new Set<Blob>()).add(from));
  return isOnTheWay;
}
