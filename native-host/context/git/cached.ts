import type { Repository } from './git.ts';

/** A view of a repository that runs each git command only once. It is for one look, and does not see later changes. */
export function withGitCache(repository: Repository): Repository {
  const outputs = new Map<string, Promise<Buffer>>();
  return {
    ...repository,
    git(args, options) {
      const key = JSON.stringify([args, options]);
      const output = outputs.get(key) ?? repository.git(args, options);
      outputs.set(key, output);
      return output;
    },
  };
}
