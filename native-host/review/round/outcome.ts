// Asks the ledger how a round has ended, and turns that into the job's result and the topic's history.
import { inReadingOrder, reviewerLabel, reviewerOption } from '../../../shared/findings.ts';
import type { Finding, NotShown } from '../../../shared/job.ts';
import { distinctWords, phrase, type Wording } from '../../../shared/phrases.ts';
import { paragraphs } from '../../../shared/text.ts';
import { distinctOmissions } from '../../context/pack/omissions.ts';
import type { KnownChat } from '../../dialogue/dialogue.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import type { Outcome } from '../../jobs/runner.ts';
import type { RoundTerms } from './answers.ts';
import { afterRenames } from '../findings/code.ts';
import { fileLineOf, locatorFor } from '../findings/locate.ts';
import { readReviewedCode } from '../findings/reviewed-code.ts';
import { checkSuggestion } from '../findings/suggestion.ts';
import type { Change } from '../ledger/change.ts';
import { asDismissed, dismissalOf } from '../ledger/dismissals.ts';
import type { Closed } from '../ledger/facts.ts';
import { isClosure, type Tracked } from '../ledger/findings.ts';
import { withRulings } from '../ledger/ruled.ts';
import { readLedger } from '../ledger/store.ts';
import { asReported, type Ledger, type Standing, standingOf } from '../ledger/verdict.ts';
import { scopePhrase } from '../messages/prompts.ts';
import { notesOn } from './notes.ts';
import { askerOf, type Assignment, topicOf } from '../review.ts';
import { changeIn } from '../subject/change-of.ts';
import { subjectAfterSending } from '../subject/subject.ts';
import type { ReviewChat, ReviewTopic, Round } from '../topic/topic.ts';
import { changeReviews, recallReviews } from '../topic/store.ts';

/** An assignment that has ended, with an answer or with an error. */
export type Ended = {
  assignment: Assignment;
  error?: unknown;
  hasVerdict: boolean;
  /** What the reviewer wrote around its verdict. */
  text: string;
  chat?: KnownChat;
  link: string | null;
  model?: string;
  notes: Wording[];
};

export async function concludeRound(results: Ended[], terms: RoundTerms): Promise<Outcome> {
  const { job, review, snapshot, plan } = terms;
  const ledger = await readLedger(review.workspace.root);
  const change = await changeIn(snapshot, ledger.facts);
  const standing = standingOf(ledger, change, askerOf(review));
  const topic = recallReviews(topicOf(review));

  const verdict = results.every(({ hasVerdict }) => hasVerdict) ? standing.verdict : 'incomplete';
  // With nothing sent, the words and the model are those of the round that read the code.
  const source = results.length === 0 ? roundThatRead(standing, topic) : undefined;
  const models = [...new Set(results.flatMap(({ model }) => model ?? []))];
  const result = {
    verdict,
    objections: standing.objections,
    answer: redact(answerOf(results)) || (source?.answer ?? null),
    model: models.join(', ') || source?.model,
    ...(await findingsOf(standing, ledger, results.length > 0, terms)),
    notShown: notShownIn(standing, results),
  };
  const notes = await notesOn({ ...terms, ...result, results, standing, change, topic, source });
  const stuck = verdict === 'changes_requested' ? standing.stuck.map(({ id }) => id) : [];
  const round = roundOf({ ...result, notes, stuck }, change, terms);
  const number = remember(round, results, terms);
  if (verdict === 'approved') await rememberAsPlan(round, terms);

  return {
    ...result,
    state: stuck.length > 0 ? 'blocked' : 'completed',
    round: results.length > 0 ? plan.round : number,
    reviewed: scopePhrase(snapshot.scope),
    paths: snapshot.scope.paths?.specs,
    reviewers: review.reviewers,
    link: [...results, ...topic.chats].find(({ link }) => link)?.link ?? null,
    chats:
      results.length > 1
        ? results.map(({ assignment: { reviewer }, link, model }) => ({ reviewer, link, model }))
        : undefined,
    notes: distinctWords([...notes, ...results.flatMap((each) => each.notes)]),
  };
}

function roundThatRead({ readings }: Standing, { rounds }: ReviewTopic): Round | undefined {
  const jobs = [...readings.values()].flatMap(({ reads }) => reads.map((read) => read.job));
  return rounds.findLast(({ job }) => jobs.includes(job));
}

type Lists = Pick<Round, 'findings' | 'dismissed' | 'fixed' | 'withdrawn'>;

async function findingsOf(
  { tracked, open, findings, dismissed }: Standing,
  { facts, dismissals }: Ledger,
  wasSent: boolean,
  { job, snapshot }: RoundTerms,
): Promise<Lists> {
  const unclosed = tracked.filter(({ isClosed }) => !isClosed);
  const carried = unclosed.filter((each) => each.job !== job);
  const code = await readReviewedCode(
    snapshot,
    carried.map(({ finding }) => finding),
  );
  const locate = locatorFor(code);
  /** A finding that no answer of this job has listed is looked for where it is now. */
  function atPresentPlace(known: Tracked): Finding {
    if (known.job === job) return asReported(known);
    const { finding } = afterRenames(known, code);
    const place = locate(finding);
    const status = wasSent ? 'open' : finding.status;
    const suggested = checkSuggestion(finding.quote, finding.suggestion, place, code);
    const moved: Finding = { ...finding, removed: undefined, ...place, ...suggested, file: redact(place.file), status };
    return asReported({ ...known, finding: moved, fileLine: fileLineOf(place, code) });
  }
  const closedAs = (type: Closed['type']): Finding[] => {
    const keys = facts.filter(isClosure).flatMap((fact) => (fact.job === job && fact.type === type ? fact.key : []));
    const closed = tracked.filter(({ key, isClosed }) => isClosed && keys.includes(key));
    return closed.map((each) => ({ ...asReported(each), status: type }));
  };
  const fixed = closedAs('fixed');
  const ruledOut = unclosed.flatMap((each) => {
    const dismissal = dismissalOf(each, dismissals);
    return dismissal ? asDismissed(atPresentPlace(each), dismissal) : [];
  });
  return {
    findings: inReadingOrder([...open.map(atPresentPlace), ...findings.filter(({ own }) => own)]),
    dismissed: [...ruledOut, ...dismissed.filter(({ own }) => own)],
    fixed,
    withdrawn: closedAs('withdrawn').filter(({ key }) => !fixed.some((each) => each.key === key)),
  };
}

/** A file that is still unread, though every chat has answered, did not fit. */
function notShownIn({ notShown, unread }: Standing, results: Ended[]): NotShown[] {
  const omitted = results.flatMap(({ assignment }) => assignment.omitted);
  const explained = new Set([
    ...omitted.map(({ path }) => path),
    ...results.flatMap(({ assignment }) => assignment.paths),
  ]);
  const unsent = unread.filter((path) => !explained.has(path));
  const found = [...notShown, ...unsent.map((path) => ({ path, reason: phrase('over_budget'), excused: false }))];
  const redacted = found.map((item) => ({ ...item, path: redact(item.path), reason: redactWording(item.reason) }));
  return distinctOmissions([...redacted, ...omitted]);
}

function answerOf(results: Ended[]): string {
  const texts = results.map((result) => {
    const { reviewer } = result.assignment;
    const own = results.filter(({ assignment }) => assignment.reviewer === reviewer);
    const part = own.length > 1 ? `, part ${own.indexOf(result) + 1}` : '';
    return result.text && results.length > 1 ? `${reviewerLabel(reviewer)}${part}:\n\n${result.text}` : result.text;
  });
  return paragraphs(...texts);
}

type Result = Lists & Pick<Round, 'verdict' | 'objections' | 'answer' | 'model' | 'notShown' | 'notes' | 'stuck'>;

function roundOf(result: Result, change: Change, { job, review, snapshot, plan }: RoundTerms): Round {
  const { focus, reply, reviewers } = review;
  const { scope, base } = snapshot;
  const request = { reviewer: reviewerOption(reviewers), scope, base, incremental: plan.incremental, focus, reply };
  return { job, at: new Date().toISOString(), change: change.id, ...request, ...result };
}

/** Gives the number of the topic's last round. A job that sent nothing is a round only if it tells something new. */
function remember(round: Round, results: Ended[], terms: RoundTerms): number {
  const { job, review, snapshot } = terms;
  let count = 0;
  changeReviews(topicOf(review), (topic) => {
    const last = topic.rounds.at(-1);
    const isRepeat =
      results.length === 0 &&
      last !== undefined &&
      (last.change ?? round.change) === round.change &&
      withRulings(last.job, last).verdict === round.verdict;
    const rounds = isRepeat ? topic.rounds : [...topic.rounds.filter((each) => each.job !== job), round];
    count = rounds.length;
    const subject = results.length === 0 ? subjectAfterSending(topic.subject, review, snapshot) : topic.subject;
    return { rounds, subject, chats: chatsAfter(topic, results, terms) };
  });
  return count;
}

async function rememberAsPlan({ job, at }: Round, { review, snapshot }: RoundTerms): Promise<void> {
  const { document } = snapshot.scope;
  const [version] = document ? await snapshot.versions([document.path]) : [];
  const text = version?.text;
  if (text !== undefined) changeReviews(topicOf(review), () => ({ plan: { job, at, text } }));
}

/** A round that builds on the last keeps the chats that it did not use, as the next change may be in their files. */
function chatsAfter({ chats, lastSent }: ReviewTopic, all: Ended[], { job, plan }: RoundTerms): ReviewChat[] {
  // A later job has gone on in the chats since, if this one was resumed late.
  const results = all.filter(({ assignment }) => lastSent[assignment.reviewer] === job);
  const used = results.flatMap(({ assignment: { reviewer, paths, chat: earlier }, chat }) =>
    chat ? { ...chat, reviewer, paths: [...new Set([...(earlier?.paths ?? []), ...paths])] } : [],
  );
  const refs = [...results.map(({ assignment }) => assignment.chat), ...used].map((chat) => JSON.stringify(chat?.ref));
  const isKept = ({ reviewer, ref }: ReviewChat): boolean =>
    lastSent[reviewer] !== job || (plan.incremental && !refs.includes(JSON.stringify(ref)));
  return [...used, ...chats.filter(isKept)];
}
