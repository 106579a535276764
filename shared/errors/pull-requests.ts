import { failed, refused } from './entry.ts';

export const pullRequestErrors = {
  gh_missing: refused(
    'A pull request is read through the GitHub CLI, and `gh` is not on PATH.',
    'Install it from https://cli.github.com, then run `gh auth login`.',
  ),
  gh_failed: failed('The GitHub CLI failed.', 'Check the number, and that `gh pr view NUMBER` works in this folder.'),
  fetch_failed: failed(
    "The pull request's commits could not be fetched.",
    'Check that `git fetch` works in this folder, then run the command again.',
  ),
};
