// Turns one answer into facts: what it raises, what it closes, and what has now been read. It does no I/O.
import type { Finding } from '../../../shared/job.ts';
import { digest } from '../../system/digest.ts';
import { afterRenames, fileState, isAttempted, lineAt, surroundingsOf } from '../findings/code.ts';
import { answeredBy, idSource } from '../findings/ids.ts';
import { fileLineOf } from '../findings/locate.ts';
import { isOfReviewer } from '../ledger/dismissals.ts';
import type { Fact, Raised } from '../ledger/facts.ts';
import { isRaised } from '../ledger/findings.ts';
import { tracesOf } from '../ledger/traces.ts';
import type { Answer, Occasion } from './answer.ts';
import { closureOf } from './closing.ts';
import { type Listed, mergeClaims } from './merge.ts';
import { readAfter } from './read.ts';

export function factsOf(answer: Answer, before: Occasion): Fact[] {
  const tracked = before.tracked.map((each) => afterRenames(each, before.code));
  const occasion = { ...before, tracked };
  const ids = tracked.map(({ finding }) => finding.id);
  const answered = answeredBy(answer.reply, ids);
  const listed = listedIn(answer, occasion);
  const raised = listed.map((entry) => raise(entry, listed, answered, answer, occasion));
  if (!answer.conclusion) return raised;

  const concluded = { ...answer, conclusion: answer.conclusion };
  const judged = tracked.filter(({ finding }) => answer.shown.includes(finding.id));
  const unlisted = judged.filter((each) => !listed.some(({ known }) => known === each));
  const closed = unlisted.flatMap((each) => closureOf(each, answered, concluded, occasion) ?? []);
  const leftOpen = unlisted.filter(({ key }) => !closed.some((closure) => closure.key === key));
  return [...raised, ...closed, readAfter(concluded, { judged, raised, leftOpen }, occasion)];
}

function listedIn(answer: Answer, { ledger, code, tracked }: Occasion): Listed[] {
  const dismissals = ledger.dismissals.filter(isOfReviewer).map((dismissal) => afterRenames(dismissal, code));
  // A topic may have findings on a document and on code, and an id must name only one of them.
  const onTopic = ledger.facts.filter(isRaised).filter(({ topic }) => topic !== null && topic === answer.topic);
  const newId = idSource([...tracked, ...onTopic].map(({ finding }) => finding.id));
  return mergeClaims(answer, { tracked, dismissals, code, newId });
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
    job,
    topic,
    reviewer,
    dialogue,
    change: change.id,
    kind: change.kind,
    ...reported,
    traces: tracesOf(reported, lineAt(finding, code), change),
    attempts: Number(attempted),
  };
}
