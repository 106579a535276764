import { refused } from './entry.ts';

export const contextErrors = {
  not_a_repository: refused('This folder is not in a git repository.', 'Run it inside one, or pass `--workspace DIR`.'),
  nothing_to_review: refused(
    'There are no changes to review.',
    'To review committed work, pass `--base REF` or `--commit REF`.',
  ),
};
