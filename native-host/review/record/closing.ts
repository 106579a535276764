// When an answer closes a finding. Asking again must not make one go away, and nor must hiding its file.
import { redact } from '../../guard/redact.ts';
import { hasFileChanged } from '../findings/code.ts';
import type { Closed, Trace } from '../ledger/facts.ts';
import type { Tracked } from '../ledger/findings.ts';
import { readsIn } from '../ledger/reads.ts';
import { isPresent } from '../ledger/traces.ts';
import type { Concluded, Conclusion, Occasion } from './answer.ts';

/** `answered` has the ids of the findings that the author has replied to. */
export function closureOf(
  known: Tracked,
  answered: Set<string>,
  { job, reviewer, conclusion }: Concluded,
  occasion: Occasion,
): Closed | undefined {
  const { change } = occasion;
  const { id, file, status } = known.finding;
  const unseen = [...change.hidden, ...conclusion.omitted].filter(({ excused }) => !excused);
  if (unseen.some(({ path }) => redact(path) === file)) return undefined;

  const isWithdrawn = conclusion.withdrawn.includes(id) && (answered.has(id) || status === 'disputed');
  if (!isWithdrawn && !isFixed(known, conclusion, occasion)) return undefined;

  const traces = known.reports.flatMap((report) => report.traces);
  if (!isWithdrawn && !isInNewFile(known, occasion)) traces.push(...versionsBeforeFix(known, occasion));
  const gone = traces.filter((trace) => !isPresent(trace, change));
  const type = isWithdrawn ? 'withdrawn' : 'fixed';
  return { type, key: known.key, job, reviewer, change: change.id, kind: change.kind, gone };
}

function isFixed(known: Tracked, { approves, fixed }: Conclusion, occasion: Occasion): boolean {
  const isOnSameCode = known.reports.some((report) => report.change === occasion.change.id);
  if (isOnSameCode || isLeftOut(known.finding.file, occasion)) return false;
  return fixed.includes(known.finding.id) || (approves && isInNewFile(known, occasion));
}

/** The reviewer sees the file without the edits that the finding is about. */
function isLeftOut(file: string, { change, code }: Occasion): boolean {
  if (change.edits.has(file)) return false;
  return code.leftOut.includes(file) || (change.isOutside(file) && !change.kind);
}

function isInNewFile({ reports, finding }: Tracked, { code }: Occasion): boolean {
  return reports.every((report) => hasFileChanged({ ...report, finding }, code));
}

/** A fix in another file is undone when that file is as it was. */
function versionsBeforeFix({ job }: Tracked, { ledger, change }: Occasion): Trace[] {
  const then = readsIn(ledger.facts).find((read) => read.job === job)?.edits ?? [];
  const versions = new Map([...change.edits.values()].map(({ path, from }) => [path, from]));
  for (const { path, to } of then) versions.set(path, to);
  return [...versions].map(([path, blob]) => ({ type: 'version', path, blob }));
}
