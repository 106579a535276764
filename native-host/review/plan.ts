// What a round sends: the whole change, or only what differs from the round before.
import { Failure } from '../../shared/errors/index.ts';
import { diffSection } from '../context/snapshot/changed-files.ts';
import type { Section } from '../context/pack/pack.ts';
import { latestRuns, runSection } from '../runs/runs.ts';
import { openSnapshot, type Scope, type Snapshot } from '../context/snapshot/snapshot.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { safeName } from '../guard/text.ts';
import type { Workspace } from '../guard/workspace.ts';
import { jobPath } from '../jobs/store.ts';
import { digest } from '../system/digest.ts';
import type { ModelChoice } from '../models/model.ts';
import { compose, currentLimits, type Limits, type Opening } from '../dialogue/messages.ts';
import { type Seal, sealOf } from '../dialogue/preview.ts';
import { GROUND_RULES, OPEN_FINDINGS_RULE, paragraphs, ROLES, verdictFormat } from '../dialogue/prompts.ts';
import type { ReviewerName, ReviewTopic, Round } from './topic.ts';
import { showFindings } from './open-findings.ts';
import { hasGaps } from './rules.ts';

/** About 125,000 tokens, which leaves Codex room to work. */
const MOST_FOR_CODEX = 500_000;

/** What was asked for, with its words redacted. */
export type Review = {
  workspace: Workspace;
  reviewer: ReviewerName;
  choice: ModelChoice;
  focus?: SafeText;
  reply?: SafeText;
  full: boolean;
  /** It comes from the CLI, where a full review reopens a blocked topic. */
  mayReopen: boolean;
  seal?: Seal;
};

export type Plan = {
  /** The topic as the round found it. */
  topic: ReviewTopic;
  /** It has no messages if the last round's verdict stands. */
  opening: Opening;
  incremental: boolean;
  question: string;
};

export async function planRound(review: Review, snapshot: Snapshot, found: ReviewTopic | undefined): Promise<Plan> {
  const topic = admit(review, found);
  const last = topic.rounds.at(-1);
  const runs = await latestRuns(review.workspace, snapshot.tree);
  const question = digest(
    snapshot.fingerprint,
    review.focus,
    review.choice,
    runs.map(({ endedAt }) => endedAt),
  );
  const earlier =
    last && !topic.unfinished && canBuildOn(last, review, snapshot) ? openSnapshot(jobPath(last.job)) : undefined;
  const stands = earlier !== undefined && last?.question === question && review.reply === undefined;
  // Only the chat that saw the earlier round can do with less than all.
  const seen = topic.thread && earlier;

  const files = seen ? await snapshot.since(seen) : snapshot.files;
  const findings = await showFindings(topic.open, review.reviewer, snapshot);
  const limits = limitsFor(review.reviewer);
  const leftOutBefore = (seen ? (last?.notShown ?? []) : []).filter(
    ({ path }) => snapshot.files.some((file) => file.path === path) && !files.some((file) => file.path === path),
  );
  const opening = compose({
    instructions: paragraphs(
      ROLES.review,
      GROUND_RULES,
      introduction(snapshot, topic.rounds.length, seen && files.length),
    ),
    words: paragraphs(
      review.focus && safe`## The author's focus\n\n${review.focus}`,
      review.reply && safe`## The author's reply (a claim to check)\n\n${review.reply}`,
    ),
    sections: [
      ...findings.sections,
      ...commitsSection(snapshot.commits.filter((commit) => !seen?.commits.includes(commit))),
      ...files.map(diffSection),
      ...runs.map(runSection),
    ],
    notShown: [...snapshot.notShown, ...leftOutBefore, ...findings.notShown],
    format: paragraphs(verdictFormat(limits.hasSchema), findings.sections.length > 0 && OPEN_FINDINGS_RULE),
    limits,
    markers: review.seal?.markers,
  });
  if (stands) opening.messages = [];
  if (review.seal && review.seal.hash !== sealOf(opening).hash) throw new Failure('preview_changed');
  return { topic, opening, incremental: seen !== undefined, question };
}

/** Codex has no composer to fill, and reads what else it needs by itself. */
function limitsFor(reviewer: ReviewerName): Limits {
  const limits = currentLimits();
  if (reviewer === 'chatgpt') return limits;
  const context_budget = Math.min(limits.context_budget * limits.max_parts, MOST_FOR_CODEX);
  return { ...limits, context_budget, max_parts: 1, evidence_rounds: 0, hasSchema: true };
}

function admit({ full, mayReopen, reviewer }: Review, found: ReviewTopic | undefined): ReviewTopic {
  const last = found?.rounds.at(-1);
  if (!found || !last) return { rounds: [], open: [], blocked: false };
  if (found.blocked && !(full && mayReopen)) {
    const fix = `A person must decide how to go on, and reopens it in a terminal with \`dualbrain resume ${last.job}\`.`;
    throw new Failure('topic_blocked', undefined, fix);
  }
  return {
    ...(found.blocked ? reopened(found) : found),
    thread: last.reviewer === reviewer ? found.thread : undefined,
  };
}

/** The findings stay open, and each gets two more fixes. */
export function reopened(topic: ReviewTopic): ReviewTopic {
  const rounds = topic.rounds.map((round, index, { length }) =>
    index === length - 1 ? { ...round, reopenedAt: new Date().toISOString() } : round,
  );
  return { ...topic, rounds, open: topic.open.map((known) => ({ ...known, fixes: 0 })), blocked: false };
}

function canBuildOn(last: Round, { full, reviewer }: Review, { scope, base }: Snapshot): boolean {
  const isSameSubject = last.reviewer === reviewer && last.scope.type === scope.type && last.base === base;
  return !full && isSameSubject && last.verdict !== 'incomplete' && !hasGaps(last.notShown);
}

export function describeScope(scope: Scope): SafeText {
  if (scope.type === 'base') return safe`the commits since ${safeName(scope.ref)}`;
  return scope.type === 'commit' ? safe`commit ${safeName(scope.ref)}` : safe`the ${safeName(scope.type)} changes`;
}

/** `changed` counts the files that differ from the last round, where only those are sent. */
function introduction({ scope }: Snapshot, rounds: number, changed: number | undefined): SafeText {
  const subject = describeScope(scope);
  if (rounds === 0) return safe`Review ${subject}.`;
  if (changed === undefined)
    return safe`Round ${rounds + 1}, a full review of ${subject}. It replaces all code shown before.`;
  const news = changed > 0 ? safe`Below is only what changed` : safe`No code has changed`;
  return safe`Round ${rounds + 1} on ${subject}. ${news} since your verdict in round ${rounds}. Your verdict covers the whole change.`;
}

function commitsSection(commits: SafeText[]): Section[] {
  const section = {
    path: 'the commit messages',
    title: safe`Commit messages`,
    body: paragraphs(...commits),
    excused: true,
  };
  return commits.length > 0 ? [section] : [];
}
