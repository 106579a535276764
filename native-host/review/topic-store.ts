// Reads and writes a topic's reviews, also those that were stored in format 1.
import type { Finding, ReviewerName } from '../../shared/job.ts';
import { openSnapshot } from '../context/snapshot/snapshot.ts';
import { jobPath } from '../jobs/store.ts';
import { type OnTopic, recallTopic, rememberTopic } from '../jobs/topics.ts';
import { digest } from '../system/digest.ts';
import { changedVersions } from './reviewed-code.ts';
import { NEW_TOPIC, type OpenFinding, type ReviewTopic, type Round } from './topic.ts';

export function recallReviews({ workspace, topic }: OnTopic): ReviewTopic {
  return recallTopic({ workspace, kind: 'review', topic }, topicFromFormat1) ?? NEW_TOPIC;
}

/** The last round's job keeps its snapshot, for the next round to compare with. */
export function rememberReviews({ workspace, topic }: OnTopic, reviews: ReviewTopic): void {
  rememberTopic(
    { workspace, kind: 'review', topic },
    reviews,
    reviews.rounds.slice(-1).map(({ job }) => job),
  );
}

/** `handed` names the attachments, the plan and Codex's report. */
export const questionOf = (focus: string | undefined, choice: object, handed: string[]): string =>
  digest(focus, choice, handed);

/** Format 1 had one reviewer and one chat in a round. */
export type TopicInFormat1 = Pick<ReviewTopic, 'blocked' | 'unfinished'> & {
  thread?: { chat: object; link: string | null };
  rounds: (Round & { reviewer: ReviewerName })[];
  open: { finding: Finding; byCodex: boolean; surroundings?: string; fixes: number }[];
};

export function topicFromFormat1({ thread, rounds, open, blocked, unfinished }: TopicInFormat1): ReviewTopic {
  const last = rounds.at(-1);
  if (!last) return NEW_TOPIC;
  const snapshot = openSnapshot(jobPath(last.job));
  const versions = snapshot ? changedVersions(snapshot) : new Map<string, string>();
  const isJudged = (path: string): boolean =>
    last.verdict !== 'incomplete' && !last.notShown.some((item) => item.path === path);
  const paths = snapshot?.files.map(({ path }) => path) ?? [];
  return {
    rounds: rounds.map((round) => {
      const { reviewer, verdict, at, focus } = round;
      const by = (findings: Finding[]): Finding[] => findings.map((finding) => ({ ...finding, by: [reviewer] }));
      const vote = {
        reviewer,
        verdict: verdict === 'incomplete' ? null : verdict,
        findings: round.findings.map(({ id }) => id),
      };
      const findings = { findings: by(round.findings), fixed: by(round.fixed), dismissed: [] };
      return { ...round, ...findings, votes: [vote], plannedAt: at, question: questionOf(focus, {}, []) };
    }),
    open: open.map(({ finding, byCodex, surroundings, fixes }): OpenFinding => ({
      finding: { ...finding, by: [byCodex ? 'codex' : 'chatgpt'] },
      code: snapshot?.fingerprint,
      version: versions.get(finding.file),
      surroundings,
      attempts: fixes,
      unguarded: (byCodex && !finding.verified) || undefined,
    })),
    judged: { [last.reviewer]: paths.filter(isJudged).map((path) => [path, versions.get(path)]) },
    chats: thread ? [{ reviewer: last.reviewer, ref: thread.chat, link: thread.link, given: [], paths }] : [],
    blocked,
    unfinished,
  };
}
