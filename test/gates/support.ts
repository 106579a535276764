import { spawnSync } from 'node:child_process';
import { statePath } from '../../native-host/system/paths.ts';
import { project, sandbox } from '../review/support.ts';
import type { Files } from '../support/sandbox.ts';

/** The built program shares the state that this process's reviews write. */
export const env = () => ({ ...sandbox.env, DUALBRAIN_HOME: statePath() });

/** A clone whose trunk has been pushed, on a new branch `feature`. */
export function clone(files?: Files) {
  const repository = project({}, files);
  const { root, git } = repository;
  const remote = `${root}.git`;
  git('init', '-q', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('push', '-qu', 'origin', 'main');
  git('checkout', '-qb', 'feature');

  function push(...args: string[]) {
    const pushed = spawnSync('git', ['push', 'origin', ...args], { cwd: root, env: env(), encoding: 'utf8' });
    return { passed: pushed.status === 0, output: pushed.stdout + pushed.stderr };
  }

  /** Runs the review that a refused push has asked for. */
  function reviewAsTold({ output }: { output: string }) {
    const [, base, head] = /dualbrain review --base (\S+) --head (\S+)/.exec(output)!;
    return repository.review({ scope: { base, head } }, null);
  }
  const reviewBranch = () => repository.review({ scope: { branch: true } }, null);
  return { ...repository, remote, push, reviewAsTold, reviewBranch };
}
