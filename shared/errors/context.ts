import { failed, refused } from './entry.ts';

export const contextErrors = {
  bad_workspace: refused(
    'The workspace is not a folder, or is `/` or the home folder.',
    "Run it in a project's folder, or name one as the workspace.",
  ),
  workspace_needed: refused(
    'dualbrain cannot tell which project is meant.',
    "Pass `workspace`, the project's absolute path. A person can then allow it in dualbrain's popup, or with `dualbrain project add DIR`.",
  ),
  workspace_not_allowed: refused(
    "The workspace is outside the client's folders and the registered projects.",
    "A person can allow it in dualbrain's popup, or with `dualbrain project add DIR`.",
  ),
  workspace_missing: refused(
    "The project's folder has been moved or deleted.",
    'Add the project again at its new place.',
  ),
  not_a_repository: refused('This folder is not in a git repository.', 'Run it inside one, or pass `--workspace DIR`.'),
  nothing_to_review: refused(
    'There are no changes to review.',
    'To review committed work, pass `--branch`, `--since REF` or `--commit REF`.',
  ),
  bad_ref: refused(
    'The revision names no commit.',
    'Check its name with `git branch --all` or `git log`, or fetch it.',
  ),
  history_missing: refused(
    'The repository lacks history or content that this review needs.',
    'In a shallow clone, run `git fetch --unshallow`. In a partial clone, run `git diff` on the same range once.',
  ),
  change_too_large: refused(
    'The change is too large to review.',
    'Review it in pieces with `--path` or `--commit REF`, or list build output in `.gitignore`.',
  ),
  change_does_not_fit: refused(
    'The change needs more messages than `max_parts` allows. Nothing was sent.',
    'Review it in pieces with `--path`, or pass `--partial` to send what fits. If one file alone is too large, raise `max_parts`.',
  ),
  secret_in_history: refused(
    'A commit of this push has a token or a private key that a later commit removes.',
    'Squash those commits, as with `git rebase -i`. That keeps the approval. If the secret is made up, push with `--no-verify`.',
  ),
  file_refused: refused(
    'A file cannot be attached.',
    'Attach a text file, a picture or a PDF that is inside the workspace and is not withheld.',
  ),
  bad_rules: refused(
    'A `.brainignore` file has a rule that dualbrain cannot understand, so it cannot tell what to withhold.',
    'Write each rule as a path from that folder, such as `customers/` or `*.csv`, in UTF-8. Commit it if it is tracked.',
  ),
  cannot_run: refused(
    'The command could not be started.',
    "Check its name. For shell syntax, use `dualbrain run -- sh -c '…'`.",
  ),
  git_missing: failed('git was not found.', 'Install git, or run `dualbrain config git_path PATH`.'),
  git_failed: failed('git reported an error.', 'Check that `git status` works in the workspace.'),
};
