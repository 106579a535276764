// What a reviewer has yet to be sent. It does no I/O.
import { lowerEffort } from '../../../shared/efforts.ts';
import type { Reviewer } from '../../../shared/job.ts';
import { type Change, factsFor, judgedId } from '../ledger/change.ts';
import type { Fact, Read, ReadEdit } from '../ledger/facts.ts';
import type { Tracked } from '../ledger/findings.ts';
import { countsFor, type Nearest, readsIn } from '../ledger/reads.ts';
import { objectionsIn, type Standing } from '../ledger/verdict.ts';

/** What a message holds besides code, each by an id that is equal for equal content. */
export type Asks = {
  /** A focus, a plan, an attachment or a failing run. Each is worth a message once. */
  questions: string[];
  reply?: string;
  /** A passing run is worth one only while the change is not approved. */
  support: string[];
};

export type Due = {
  /** All of the reviewer's reads that count. */
  reads: Read[];
  reading: Nearest;
  /** The files in which the change differs from what it has read. */
  unread: string[];
  /** It has answered on this very change, though perhaps not on all of it. */
  wasSent: boolean;
  findings: Tracked[];
  /** It has something to answer, even if it has read all the code. */
  hasQuestion: boolean;
};

export type DueTerms = { facts: Fact[]; standing: Standing; change: Change; asks: Asks };

export function dueFor(reviewer: Reviewer, { facts, standing, change, asks }: DueTerms): Due {
  const reads = readsIn(factsFor(facts, change)).filter((read) => countsFor(reviewer, read));
  const ofThisChange = reads.filter((read) => read.change === change.id);
  const unread = new Set(standing.unread);
  const reading = standing.readings.get(reviewer.name) as Nearest;
  const findings = findingsToJudge(reviewer, standing);
  const answered = new Set([...reading.reads, ...ofThisChange].flatMap(({ asked }) => asked));
  return {
    reads,
    reading,
    unread: reading.differing.filter((path) => unread.has(path)),
    wasSent: ofThisChange.length > 0,
    findings,
    hasQuestion: worthAsking(asks, findings, standing, change).some((id) => !answered.has(id)),
  };
}

/** Each reviewer judges its own findings, and those of one that takes no part. */
function findingsToJudge({ name }: Reviewer, { open, readings }: Standing): Tracked[] {
  return open.filter(({ finding: { by } }) => by.includes(name) || !by.some((finder) => readings.has(finder)));
}

/** The ids of all that is worth a message, unless the reviewer has answered it before. */
function worthAsking(asks: Asks, findings: Tracked[], standing: Standing, change: Change): string[] {
  const { reviewersApprove, verdict, open } = standing;
  const ids = [...asks.questions];
  // No reviewer can close a finding of dualbrain's own, so neither a reply to one nor a passing run is worth a message.
  const waitsForPerson = reviewersApprove && verdict !== 'approved';
  const isRepliedTo = findings.length > 0 || (open.length === 0 && !waitsForPerson);
  if (asks.reply && isRepliedTo) ids.push(asks.reply);
  if (reviewersApprove) return ids;

  const mayBeFixed = findings.filter(({ reports }) => reports.every((report) => report.change !== change.id));
  return [...ids, ...asks.support, ...mayBeFixed.map((each) => judgedId(each, change))];
}

/** The unread files, and those that it objected to without naming a finding, as nothing else carries that objection. */
export function pathsToSend({ reading, unread }: Due, change: Change): string[] {
  const contested = objectionsIn(reading).flatMap(({ paths }) => paths);
  return [...new Set([...unread, ...contested.filter((path) => change.edits.has(path))])];
}

/** The read that a round starts from. Where all of the change is sent, it builds only on what lies outside it. */
export function startOf(
  reviewer: Reviewer,
  { reading, findings }: Due,
  change: Change,
  { asks, panel, isWhole }: { asks: Asks; panel: Reviewer[]; isWhole: boolean },
): Omit<Read, 'job'> {
  const kept = [...reading.known].filter(([path]) => !isWhole || change.isOutside(path));
  const edits = kept.map(([path, { to, excuse, isOutdated }]): ReadEdit => {
    return { path, from: isOutdated ? 'outdated' : change.atBase(path), to, excuse };
  });
  const efforts = kept.flatMap(([, { reads }]) => reads.map(({ effort }) => effort));
  const readElsewhere = kept.flatMap(([path, { reads }]) => (change.isOutside(path) ? reads : []));
  const { questions, reply, support } = asks;
  return {
    type: 'read',
    reviewer: reviewer.name,
    model: reviewer.model,
    effort: efforts.reduce(lowerEffort, efforts[0]),
    panel,
    change: change.id,
    kind: change.kind,
    base: change.base,
    staged: change.staged,
    isClean: change.ownFindings.length === 0 && readElsewhere.every(({ isClean }) => isClean),
    edits,
    objections: objectionsIn(reading),
    asked: [...questions, ...(reply ? [reply] : []), ...support, ...findings.map((each) => judgedId(each, change))],
    dialogues: [],
  };
}
