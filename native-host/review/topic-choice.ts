// The topic of a review for which a person has named none. Without one it would be a first round each time, and
// forget what was found.
import { openRepository } from '../context/git/git.ts';
import { findCommit } from '../context/git/objects.ts';
import { readDismissals } from './dismissals.ts';
import type { ScopeRequest } from './scope-choice.ts';
import { standing } from './settle.ts';
import { recallReviews } from './topic-store.ts';

const LONGEST_NAME = 150;

/**
 * It is named after the branch or the commit, and the paths. Once its work is approved and committed, or if the person
 * wants a new one, the next takes a number: `main`, `main 2`.
 */
export async function usualTopic(root: string, scope: ScopeRequest, wantsNew: boolean): Promise<string | undefined> {
  const git = openRepository(root)?.git;
  if (!git) return undefined;
  const { commit, head, since, base, paths = [] } = scope;
  const tip = (await findCommit(git, commit ?? 'HEAD'))?.id ?? null;
  const branch = commit ? '' : (head ?? (await git(['branch', '--show-current'])).toString().trim());
  const subject = branch || (commit ? `commit ${tip?.slice(0, 10) ?? commit}` : 'HEAD');
  const stem = [subject, ...paths]
    .join(' ')
    .replaceAll(/\p{Cc}/gu, ' ')
    .slice(0, LONGEST_NAME);
  const named = (number: number): string => (number === 1 ? stem : `${stem} ${number}`);
  const reviewsOn = (number: number): ReturnType<typeof recallReviews> =>
    recallReviews({ workspace: root, topic: named(number) });

  let number = 1;
  while (reviewsOn(number + 1).rounds.length > 0) number++;
  const topic = reviewsOn(number);
  const last = topic.rounds.at(-1);
  if (!last) return named(number);
  const isCommitted = !commit && !since && !base && last.base !== tip;
  const isOver = wantsNew || (isCommitted && standing(topic, readDismissals(root)).verdict === 'approved');
  return named(isOver ? number + 1 : number);
}
