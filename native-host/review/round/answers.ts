// Puts what a reviewer has said into the ledger, as soon as it has been read.
import type { HiddenFile, NotShown } from '../../../shared/job.ts';
import { english } from '../../../shared/phrases.ts';
import { namesOf } from '../../context/snapshot/changed-files.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import type { Claim, ModelReply } from '../../dialogue/reply.ts';
import { redact } from '../../guard/redact.ts';
import { dueFor, startOf } from '../plan/due.ts';
import { readReviewedCode } from '../findings/reviewed-code.ts';
import type { Change } from '../ledger/change.ts';
import type { Read } from '../ledger/facts.ts';
import { record } from '../ledger/store.ts';
import { type Ledger, type Standing, standingOf } from '../ledger/verdict.ts';
import type { Answer, Conclusion } from '../record/answer.ts';
import { factsOf } from '../record/record.ts';
import { askerOf, type Assignment, type Review, type RoundPlan } from '../review.ts';
import { changeIn } from '../subject/change-of.ts';

export type RoundTerms = { job: string; review: Review; snapshot: Snapshot; plan: RoundPlan };

/** A dialogue's replies so far. The last one concludes it if `isFinal`, and nothing follows it if `isLast`. */
export type Said = { replies: ModelReply[]; isFinal: boolean; isLast: boolean; effort?: string; unguarded: boolean };

export async function recordAnswer(assignment: Assignment, said: Said, terms: RoundTerms): Promise<void> {
  const { job, review, snapshot, plan } = terms;
  const { number: dialogue, reviewer, findings: shown } = assignment;
  const claims = claimsIn(said, shown);
  if (claims.length === 0 && !said.isFinal) return;

  await record(review.workspace.root, `${job} ${dialogue} ${said.replies.length}`, async (ledger) => {
    const change = await changeIn(snapshot, ledger.facts);
    const asker = askerOf(review);
    const standing = standingOf(ledger, change, asker);
    const { tracked } = standing;
    const known = [...tracked.filter(({ isClosed }) => !isClosed), ...ledger.dismissals].map(({ finding }) => finding);
    const code = await readReviewedCode(snapshot, [...known, ...claims]);
    const start = plan.starts[reviewer] ?? startNow(assignment, review, ledger, standing, change);
    const answer: Answer = {
      job,
      topic: asker.topic,
      reviewer,
      dialogue,
      claims,
      shown,
      reply: review.reply,
      unguarded: said.unguarded,
      conclusion: conclusionIn(said, { ...start, job }, terms),
    };
    return factsOf(answer, { ledger, change, code, tracked });
  });
}

function conclusionIn(
  { replies, isFinal, effort }: Said,
  start: Read,
  { plan, snapshot }: RoundTerms,
): Conclusion | undefined {
  const last = replies.at(-1);
  if (!isFinal || last?.type !== 'verdict') return undefined;
  const dialogues = plan.assignments.filter(({ reviewer }) => reviewer === start.reviewer);
  return {
    // Asked only to mend its form, a reviewer cannot take back an objection.
    approves: !replies.some(({ objects }) => objects),
    fixed: last.fixed,
    withdrawn: last.withdrawn,
    effort,
    start,
    dialogues,
    omitted: dialogues.flatMap((each) => omittedFiles(each, snapshot)),
  };
}

/**
 * What is listed beside a request for evidence is a suspicion, which a conclusion replaces. A finding with no severity
 * waits for the reply that may give it one. Any other counts at once.
 */
function claimsIn({ replies, isFinal, isLast }: Said, shown: string[]): Claim[] {
  const isRated = ({ severity, id = '' }: Claim): boolean => severity !== undefined || shown.includes(id);
  const latest = replies.at(-1) as ModelReply;
  if (!isLast) return isSuspicion(latest) ? [] : latest.claims.filter(isRated);

  const all = replies.flatMap(({ claims }) => claims);
  const isRatedElsewhere = ({ file, line, title }: Claim): boolean =>
    all.some((other) => other.severity && other.file === file && (other.title === title || other.line === line));
  const waiting = replies.flatMap((reply) => {
    if (isSuspicion(reply)) return isFinal ? [] : reply.claims;
    // Those that an earlier reply has raised are upheld, whatever the last one says of them.
    return reply === latest ? reply.claims : reply.claims.filter((claim) => !isRestated(claim, latest));
  });
  return waiting.filter((claim) => isRated(claim) || !isRatedElsewhere(claim));
}

const isSuspicion = ({ type, objects }: ModelReply): boolean => type === 'evidence' && !objects;

const isRestated = (claim: Claim, { claims }: ModelReply): boolean =>
  claims.some((other) => other.severity && other.file === claim.file && other.title === claim.title);

/** The changed files among what an assignment left out, by each of their real names. */
function omittedFiles({ omitted, paths }: Assignment, { files }: Snapshot): HiddenFile[] {
  if (omitted.length === 0) return [];
  const byShownName = new Map(files.map((file) => [redact(file.path) as string, file]));
  return omitted.flatMap((item: NotShown) => {
    const file = byShownName.get(english(item.path));
    // A source file may also have been cut as an attachment, or as one of the project's rules.
    if (item.excused && file && file.kind !== 'generated' && file.status !== 'deleted') return [];
    const names = file ? namesOf(file) : paths.filter((path) => redact(path) === item.path);
    return names.map((path) => ({ ...item, path }));
  });
}

/** A round that an older release planned has no start of its own. */
function startNow(
  { reviewer: name }: Assignment,
  { reviewers }: Review,
  { facts }: Ledger,
  standing: Standing,
  change: Change,
): Omit<Read, 'job'> {
  const reviewer = reviewers.find((each) => each.name === name) ?? { name };
  const asks = { questions: [], support: [] };
  const due = dueFor(reviewer, { facts, standing, change, asks });
  return startOf(reviewer, due, change, { asks, panel: reviewers, isWhole: false });
}
