// Asks the ledger how a round has ended, and turns that into the job's result and the topic's history.
import { reviewerLabel, reviewerOption } from '../../../shared/findings.ts';
import type { NotShown } from '../../../shared/job.ts';
import { distinctWords, phrase, type Wording } from '../../../shared/phrases.ts';
import { paragraphs } from '../../../shared/text.ts';
import { distinctOmissions } from '../../context/pack/omissions.ts';
import type { KnownChat } from '../../dialogue/dialogue.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import type { Outcome } from '../../jobs/runner.ts';
import type { Change } from '../ledger/change.ts';
import { readLedger } from '../ledger/store.ts';
import { type Standing, standingOf } from '../ledger/verdict.ts';
import { scopePhrase } from '../messages/prompts.ts';
import { askerOf, type Assignment, topicOf } from '../review.ts';
import { changeIn } from '../subject/change-of.ts';
import { recallReviews } from '../topic/store.ts';
import type { ReviewTopic, Round } from '../topic/topic.ts';
import type { RoundTerms } from './answers.ts';
import { notesOn } from './notes.ts';
import { rememberPlan, rememberRound } from './remember.ts';
import { findingsOf, type Lists } from './result-findings.ts';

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
  const { review, snapshot, plan } = terms;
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
  const number = rememberRound(round, results, terms);
  await rememberPlan(round, terms);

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
