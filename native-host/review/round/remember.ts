// What the topic keeps of a round that has ended: its history, its chats, and an approved document as its plan.
import type { KnownChat } from '../../dialogue/dialogue.ts';
import { withRulings } from '../ledger/ruled.ts';
import { type Assignment, topicOf } from '../review.ts';
import { subjectAfterSending } from '../subject/subject.ts';
import { changeReviews } from '../topic/store.ts';
import type { ReviewChat, ReviewTopic, Round } from '../topic/topic.ts';
import type { RoundTerms } from './answers.ts';

type Ended = { assignment: Assignment; chat?: KnownChat };

/** Gives the number of the topic's last round. A job that sent nothing is a round only if it tells something new. */
export function rememberRound(round: Round, results: Ended[], terms: RoundTerms): number {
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

/** A document is the topic's plan for as long as it is approved. */
export async function rememberPlan({ job, at, verdict }: Round, { review, snapshot }: RoundTerms): Promise<void> {
  const { document } = snapshot.scope;
  const [version] = document ? await snapshot.versions([document.path]) : [];
  const text = version?.text;
  if (text === undefined) return;
  changeReviews(topicOf(review), ({ plan }) => {
    // Reviewers know a plan by its job, and would be asked about the same text again.
    const same = plan?.text === text ? plan : undefined;
    if (verdict === 'approved') return { plan: { job: same?.job ?? job, at, text } };
    return same && verdict === 'changes_requested' ? { plan: undefined } : {};
  });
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
