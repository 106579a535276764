// Topics as formats 1 and 2 stored them. They held their own verdict, which `facts.ts` moves into the ledger.
import { reviewersNamed } from '../../../shared/findings.ts';
import type { Finding, ReviewerName } from '../../../shared/job.ts';
import type { Migration } from '../../system/stored.ts';
import type { Reported } from '../ledger/facts.ts';
import type { ReviewChat, ReviewTopic, Round } from '../topic/topic.ts';

export type VoteInFormat2 = {
  reviewer: ReviewerName;
  verdict: 'approved' | 'changes_requested' | null;
  findings: string[];
};

export type TopicInFormat2 = {
  rounds: (Round & { votes: VoteInFormat2[]; question?: string })[];
  open: (Reported & { attempts: number })[];
  /** The files that each reviewer had judged as they were in the last round. Format 1 has none, and means all. */
  judged?: Partial<Record<ReviewerName, [path: string, version: string][]>>;
  chats: ReviewChat[];
  blocked: boolean;
  /** A job that began a round and did not end it. */
  unfinished?: string;
};

/** Format 1 had one reviewer and one chat in a round. */
export type TopicInFormat1 = Pick<TopicInFormat2, 'unfinished' | 'blocked'> & {
  thread?: { chat: object; link: string | null };
  rounds: (Round & { reviewer: ReviewerName })[];
  open: { finding: Finding; byCodex: boolean; surroundings?: string; fixes: number }[];
};

export function topicFromFormat1({ thread, rounds, open, blocked, unfinished }: TopicInFormat1): TopicInFormat2 {
  const reviewer = rounds.at(-1)?.reviewer;
  return {
    rounds: rounds.map((round) => {
      const by = (findings: Finding[]): Finding[] => findings.map((finding) => ({ ...finding, by: [round.reviewer] }));
      const verdict = round.verdict === 'incomplete' ? null : round.verdict;
      const vote = { reviewer: round.reviewer, verdict, findings: round.findings.map(({ id }) => id) };
      return { ...round, findings: by(round.findings), fixed: by(round.fixed), dismissed: [], votes: [vote] };
    }),
    open: open.map(({ finding, byCodex, surroundings, fixes }) => ({
      finding: { ...finding, by: [byCodex ? 'codex' : 'chatgpt'] },
      surroundings,
      attempts: fixes,
      unguarded: (byCodex && !finding.verified) || undefined,
    })),
    chats: thread && reviewer ? [{ reviewer, ref: thread.chat, link: thread.link, given: [], paths: [] }] : [],
    blocked,
    unfinished,
  };
}

export function topicFromFormat2({ rounds, open, chats, blocked, unfinished }: TopicInFormat2): ReviewTopic {
  const last = rounds.at(-1);
  const names = last ? reviewersNamed(last.reviewer) : [];
  const stuck = blocked ? open.filter(({ attempts }) => attempts >= 2).map(({ finding }) => finding.id) : [];
  return {
    subject: last && { scope: last.scope, base: last.base, head: null, reviewers: names.map((name) => ({ name })) },
    rounds: rounds.map(({ votes, ...round }) => ({
      ...round,
      objections: objectionsOf(votes),
      ...(round.job === last?.job && { stuck }),
    })),
    chats,
    lastSent: last ? Object.fromEntries(names.map((name) => [name, unfinished ?? last.job])) : {},
  };
}

const objectionsOf = (votes: VoteInFormat2[]): string[][] =>
  votes.filter(({ verdict }) => verdict === 'changes_requested').map(({ findings }) => findings);

export const TOPIC_MIGRATION: Migration<ReviewTopic> = { from1: topicFromFormat1, from2: topicFromFormat2 };
