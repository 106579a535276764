// What a reviewer has read once one more of its dialogues has ended with a verdict. It does no I/O.
import { lowerEffort } from '../../../shared/efforts.ts';
import { type Change, judgedId } from '../ledger/change.ts';
import type { Objection, Raised, Read, ReadEdit } from '../ledger/facts.ts';
import { readsIn } from '../ledger/reads.ts';
import type { Concluded, Conclusion, Occasion } from './answer.ts';

/** The findings that the message held, those that the answer lists, and those that it neither lists nor closes. */
type Judgement = { judged: Raised[]; raised: Raised[]; leftOpen: Raised[] };

/** The paths that count as read, each with its excuse if it was not shown. */
type Seen = Map<string, ReadEdit['excuse']>;

const keysOf = (findings: Raised[]): string[] => findings.map(({ key }) => key);

export function readAfter(
  answer: Concluded,
  { judged, raised, leftOpen }: Judgement,
  { ledger, change }: Occasion,
): Read {
  const { job, topic, reviewer, dialogue, conclusion } = answer;
  const before =
    readsIn(ledger.facts).find((read) => read.job === job && read.reviewer === reviewer) ?? conclusion.start;
  const dialogues = [...before.dialogues, dialogue];
  const seen = seenAfter(dialogues, conclusion, change);
  const edits = before.edits.filter(({ path }) => !seen.has(path));
  for (const edit of change.edits.values())
    if (seen.has(edit.path)) edits.push({ ...edit, excuse: seen.get(edit.path) });

  const objections = before.objections.flatMap((objection) =>
    objection.job === job ? objection : (remainderOf(objection, keysOf(judged), seen, change) ?? []),
  );
  const grounds = raised.length > 0 ? raised : leftOpen;
  if (!conclusion.approves) objections.push(objectionOf(answer, grounds, change));

  const isFirst = before.edits.length + before.dialogues.length === 0;
  return {
    ...before,
    topic,
    edits,
    objections,
    open: [...new Set([...(before.open ?? []), ...keysOf(raised), ...keysOf(leftOpen)])],
    asked: [...new Set([...before.asked, ...grounds.map((each) => judgedId(each, change))])],
    dialogues,
    effort: isFirst ? conclusion.effort : lowerEffort(before.effort, conclusion.effort),
  };
}

/** A file counts once every dialogue that holds a piece of it has ended. */
function seenAfter(ended: number[], { dialogues, omitted }: Conclusion, { hidden, untracked }: Change): Seen {
  const pathsWhere = (hasEnded: boolean): string[] =>
    dialogues.filter(({ number }) => ended.includes(number) === hasEnded).flatMap(({ paths }) => paths);
  const missing = [...omitted, ...hidden.filter(({ path }) => !untracked.includes(path))];

  const seen: Seen = new Map(pathsWhere(true).map((path) => [path, undefined]));
  for (const { path, excused, reason } of missing) if (excused) seen.set(path, reason);
  for (const { path, excused } of missing) if (!excused) seen.delete(path);
  for (const path of pathsWhere(false)) seen.delete(path);
  return seen;
}

/** An objection of an earlier round stands until the reviewer has looked at its grounds again. */
function remainderOf(objection: Objection, judged: string[], seen: Seen, change: Change): Objection | undefined {
  const findings = objection.findings.filter((key) => !judged.includes(key));
  const paths = objection.paths.filter((path) => !seen.has(path) && change.edits.has(path));
  return findings.length + paths.length > 0 ? { ...objection, findings, paths } : undefined;
}

/** With no finding to rest on, it is about the files in its message. */
function objectionOf({ job, dialogue, conclusion }: Concluded, grounds: Raised[], change: Change): Objection {
  if (grounds.length > 0) return { job, findings: keysOf(grounds), paths: [] };
  const sent = conclusion.dialogues.find(({ number }) => number === dialogue)?.paths ?? [];
  return { job, findings: [], paths: sent.length > 0 ? sent : [...change.edits.keys()] };
}
