// Turns one answer into facts: what it raises, what it closes, and what has now been read. It does no I/O.
import { lowerEffort } from '../../../shared/efforts.ts';
import type { Finding, ReviewerName } from '../../../shared/job.ts';
import type { Claim } from '../../dialogue/reply.ts';
import { redact } from '../../guard/redact.ts';
import { digest } from '../../system/digest.ts';
import { afterRenames, fileState, hasFileChanged, isAttempted, lineAt, surroundingsOf } from '../findings/code.ts';
import { answeredBy, idSource } from '../findings/ids.ts';
import { fileLineOf, type ReviewedCode } from '../findings/locate.ts';
import { type Listed, mergeClaims } from '../findings/merge.ts';
import { type Change, judgedId } from './change.ts';
import { isOfReviewer } from './dismissals.ts';
import type { Closed, Fact, Raised, Read, ReadEdit, Trace } from './facts.ts';
import { isRaised, type Tracked } from './findings.ts';
import { readsIn } from './reads.ts';
import { isPresent, tracesOf } from './traces.ts';
import type { Ledger } from './verdict.ts';

/** One reply of a reviewer. */
export type Answer = {
  job: string;
  topic: string | null;
  reviewer: ReviewerName;
  dialogue: number;
  claims: Claim[];
  /** The ids of the open findings in its message. */
  shown: string[];
  /** The author's words in that message. */
  reply?: string;
  /** Codex read something that the guard withholds. */
  unguarded?: boolean;
  /** Only a reply that concludes has one. */
  conclusion?: Conclusion;
};

export type Conclusion = {
  approves: boolean;
  fixed: string[];
  withdrawn: string[];
  effort?: string;
  /** What the reviewer had read when the round began. */
  start: Read;
  /** Each of the reviewer's dialogues in the round, with the changed files in its message. */
  dialogues: { number: number; paths: string[] }[];
  /** What was meant for those messages, and was left out or cut. */
  omitted: Change['hidden'];
};

export type Occasion = { ledger: Ledger; change: Change; code: ReviewedCode; tracked: Tracked[] };

export function factsOf(answer: Answer, occasion: Occasion): Fact[] {
  const { ledger, code } = occasion;
  const tracked = occasion.tracked.map((each) => afterRenames(each, code));
  const dismissals = ledger.dismissals.filter(isOfReviewer).map((dismissal) => afterRenames(dismissal, code));
  const ids = tracked.map(({ finding }) => finding.id);
  // A topic may have findings on a document and on code, and an id must name only one of them.
  const onTopic = ledger.facts.filter(isRaised).filter(({ topic }) => topic !== null && topic === answer.topic);
  const newId = idSource([...ids, ...onTopic.map(({ finding }) => finding.id)]);
  const listed = mergeClaims(answer, { tracked, dismissals, code, newId });
  const answered = answeredBy(answer.reply, ids);
  const here = { ...occasion, tracked };

  const raised = listed.map((entry) => raise(entry, listed, answered, answer, here));
  const { conclusion, shown } = answer;
  if (!conclusion) return raised;
  const judged = tracked.filter(({ finding }) => shown.includes(finding.id));
  const unlisted = judged.filter((each) => !listed.some(({ known }) => known === each));
  const closed = unlisted.flatMap((each) => close(each, answered, answer, here) ?? []);
  // A request for changes rests on what the answer lists, or else on the findings that it leaves open.
  const leftOpen = unlisted.filter(({ key }) => !closed.some((closure) => closure.key === key));
  const grounds = raised.length > 0 ? raised : leftOpen;
  return [...raised, ...closed, readAfter(answer, conclusion, { judged, grounds }, here)];
}

function raise(
  { finding, known, dismissal }: Listed,
  all: Listed[],
  answered: Set<string>,
  { job, topic, reviewer, dialogue, unguarded }: Answer,
  { change, code, tracked }: Occasion,
): Raised {
  const open = tracked.filter(({ isClosed }) => !isClosed);
  const isFromEarlier = known !== undefined && known.job !== job;
  const attempted = isFromEarlier && isAttempted(known, open, code);
  const isArgued = answered.has(finding.id) || known?.finding.status === 'disputed';
  const status: Finding['status'] = isArgued && !attempted ? 'disputed' : 'open';
  const neighbours = all.map((other) => other.finding);
  const reported = {
    finding: { ...finding, status: isFromEarlier ? status : known?.finding.status },
    fileLine: fileLineOf(finding, code),
    ...fileState(finding.file, code),
    surroundings: surroundingsOf(finding, neighbours, code),
    unguarded: known?.unguarded || unguarded || undefined,
    dismissal: dismissal?.id,
  };
  return {
    type: 'raised',
    key: known?.key ?? digest(job, finding.id).slice(0, 16),
    ...{ job, topic, reviewer, dialogue, change: change.id, kind: change.kind },
    ...reported,
    traces: tracesOf(reported, lineAt(finding, code), change),
    attempts: Number(attempted),
  };
}

/** Asking again must not make a finding go away, and nor must hiding its file. */
function close(known: Tracked, answered: Set<string>, answer: Answer, occasion: Occasion): Closed | undefined {
  const { job, reviewer } = answer;
  const { approves, fixed, withdrawn, omitted } = answer.conclusion as Conclusion;
  const { change, code } = occasion;
  const { id, file, status } = known.finding;
  const isHidden = [...change.hidden, ...omitted].some(({ path, excused }) => !excused && redact(path) === file);
  if (isHidden) return undefined;

  const isNewCode = known.reports.every((report) => report.change !== change.id);
  // Otherwise the reviewer sees the file without the edits that the finding is about.
  const isLeftOut = code.leftOut.includes(file) || (change.isOutside(file) && !change.kind);
  const isInView = change.edits.has(file) || !isLeftOut;
  const isNewFile = known.reports.every((report) => hasFileChanged({ ...report, finding: known.finding }, code));
  const isFixed = isNewCode && isInView && (fixed.includes(id) || (approves && isNewFile));
  const isWithdrawn = withdrawn.includes(id) && (answered.has(id) || status === 'disputed');
  if (!isFixed && !isWithdrawn) return undefined;

  const own = known.reports.flatMap(({ traces }) => traces);
  const traces = isNewFile || isWithdrawn ? own : [...own, ...versionsBeforeFix(known, occasion)];
  const gone = traces.filter((trace) => !isPresent(trace, change));
  const type = isWithdrawn ? 'withdrawn' : 'fixed';
  return { type, key: known.key, job, reviewer, change: change.id, kind: change.kind, gone };
}

/** A fix in another file is undone when that file is as it was. */
function versionsBeforeFix({ job }: Tracked, { ledger, change }: Occasion): Trace[] {
  const then = readsIn(ledger.facts).find((read) => read.job === job)?.edits ?? [];
  const versions = new Map([...change.edits.values()].map(({ path, from }) => [path, from]));
  for (const { path, to } of then) versions.set(path, to);
  return [...versions].map(([path, blob]) => ({ type: 'version', path, blob }));
}

/** The reviewer's read, once this dialogue has ended too. A file counts when every dialogue that holds it has. */
function readAfter(
  { job, reviewer, dialogue }: Answer,
  { approves, effort, start, dialogues: all, omitted }: Conclusion,
  { judged, grounds }: { judged: Tracked[]; grounds: Raised[] },
  { ledger, change }: Occasion,
): Read {
  const before = readsIn(ledger.facts).find((read) => read.job === job && read.reviewer === reviewer) ?? start;
  const dialogues = [...before.dialogues, dialogue];
  const pathsOf = (hasEnded: boolean): string[] =>
    all.filter(({ number }) => dialogues.includes(number) === hasEnded).flatMap(({ paths }) => paths);
  const missing = [...omitted, ...change.hidden.filter(({ path }) => !change.untracked.includes(path))];
  const unseen = new Set([...pathsOf(false), ...missing.filter(({ excused }) => !excused).map(({ path }) => path)]);
  const excuses = new Map(missing.filter(({ excused }) => excused).map(({ path, reason }) => [path, reason]));
  const seen = new Set([...pathsOf(true), ...excuses.keys()].filter((path) => !unseen.has(path)));

  const edits: ReadEdit[] = before.edits.filter(({ path }) => !seen.has(path));
  for (const edit of change.edits.values())
    if (seen.has(edit.path)) edits.push({ ...edit, excuse: excuses.get(edit.path) });

  // An objection of an earlier round stands until the reviewer has looked at its grounds again.
  const isJudged = (key: string): boolean => judged.some((each) => each.key === key);
  const objections = before.objections.flatMap((objection) => {
    if (objection.job === job) return objection;
    const findings = objection.findings.filter((key) => !isJudged(key));
    const paths = objection.paths.filter((path) => !seen.has(path) && change.edits.has(path));
    const stands = objection.findings.length > 0 ? findings.length > 0 : paths.length > 0;
    return stands ? { ...objection, findings, paths } : [];
  });
  if (!approves) {
    const own = all.find(({ number }) => number === dialogue)?.paths ?? [];
    const paths = own.length > 0 ? own : [...change.edits.keys()];
    objections.push({ job, findings: grounds.map(({ key }) => key), paths: grounds.length > 0 ? [] : paths });
  }

  const isFirst = before.edits.length + before.dialogues.length === 0;
  const asked = [...new Set([...before.asked, ...grounds.map((each) => judgedId(each, change))])];
  return {
    ...before,
    edits,
    objections,
    asked,
    dialogues,
    effort: isFirst ? effort : lowerEffort(before.effort, effort),
  };
}
