// How each of a workspace's topics stands now. It stores nothing and sends nothing.
import { statSync } from 'node:fs';
import { Failure } from '../../shared/errors/index.ts';
import type { Finding } from '../../shared/job.ts';
import type { Repository } from '../context/git/git.ts';
import { emptyTree } from '../context/git/objects.ts';
import { type Branches, mergeBase, readBranches } from '../context/git/trunk.ts';
import { type Scope, subjectKind, type SubjectKind } from '../context/snapshot/scope.ts';
import { repositoryAt } from '../context/snapshot/survey.ts';
import { type OnTopic, storedTopics } from '../jobs/topics.ts';
import { standingNow } from './check.ts';
import { type CheckResult, checkResult } from './output/check-result.ts';
import { nextScope, type Subject } from './subject/subject.ts';
import { lastStanding, topicKey } from './topic/topic.ts';
import { recallReviews } from './topic/store.ts';

type TopicStanding = {
  /** `unknown` comes with a `problem`. */
  standing: CheckResult['verdict'] | 'blocked' | 'not_reviewed' | 'branch_deleted' | 'unknown';
  unread: string[];
  findings: Finding[];
  problem?: string;
};

export type TopicOverview = TopicStanding & { topic: string; branch: string | null; kind?: SubjectKind };

const NOTHING_OPEN = { unread: [], findings: [] };

/** The latest used first. */
export function topicNames(root: string): string[] {
  const used = storedTopics()
    .filter(({ workspace }) => workspace === root)
    .map(({ topic, path }) => ({ topic, at: statSync(path).mtimeMs }));
  return [...new Set(used.toSorted((a, b) => b.at - a.at).flatMap(({ topic }) => topic ?? []))];
}

export async function overviewOf(workspace: string, topic: string): Promise<TopicOverview> {
  const reviews = recallReviews({ workspace, topic });
  const { subject } = reviews;
  if (subject) {
    const standing = await standingOfSubject({ workspace, topic }, subject).catch(asUnknown);
    return { topic, branch: subject.branch ?? null, kind: subjectKind(subject.scope), ...standing };
  }
  // A document may have been given as text, so it cannot be read again.
  const document = lastStanding(reviews);
  if (!document?.verdict) return { topic, branch: null, standing: 'not_reviewed', ...NOTHING_OPEN };
  return { topic, branch: null, kind: 'document', standing: document.verdict, unread: [], findings: document.findings };
}

async function standingOfSubject(name: OnTopic, subject: Subject): Promise<TopicStanding> {
  const repository = repositoryAt(name.workspace);
  const branches = await readBranches(repository.git);
  if (subject.branch !== undefined && !branches.local.includes(subject.branch))
    return { standing: 'branch_deleted', ...NOTHING_OPEN };

  const scope = await scopeNow(repository, branches, subject);
  const checked = await standingNow(repository, scope, {
    topic: topicKey(name),
    reviewersFor: () => subject.reviewers,
  });
  const { approved, verdict, unread, findings } = checkResult(checked, name.workspace);
  return { standing: !approved && checked.standing.stuck.length > 0 ? 'blocked' : verdict, unread, findings };
}

/** What the next round would review. The files on disk say nothing about a branch that is not checked out. */
async function scopeNow(repository: Repository, branches: Branches, subject: Subject): Promise<Scope> {
  const { branch, base, scope } = subject;
  const next = await nextScope(repository, branches, subject);
  if (next.type !== 'uncommitted' || branch === undefined || branch === branches.current) return next;

  const { git } = repository;
  const trunkRefs = branches.trunk?.name === branch ? [] : (branches.trunk?.refs ?? []);
  const start = await mergeBase(git, `refs/heads/${branch}`, [...(base ? [base] : []), ...trunkRefs]);
  return { type: 'base', ref: start ?? (await emptyTree(git)), head: `refs/heads/${branch}`, paths: scope.paths };
}

/** One topic whose commits are gone must not hide the others. */
function asUnknown(error: unknown): TopicStanding {
  if (!(error instanceof Failure)) throw error;
  return { standing: 'unknown', problem: error.message, ...NOTHING_OPEN };
}
