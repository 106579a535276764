// dualbrain's own words in a result: titles, the reasons why a file was not shown, and notes. They are stored as codes.
// `english` writes them out for terminals, programs and models, and the popup translates them. Stored jobs name these
// codes, so removing one, or changing its slots, takes a migration. A slot is `{word}`, `{text}` or `{phrase}`.

export const SCOPE_PHRASES = {
  uncommitted: 'the uncommitted changes',
  staged: 'the staged changes',
  since: 'the commits and uncommitted changes since {word}',
  commits: 'the commits since {word}',
  commits_of: 'the commits of {word} since {word}',
  commit: 'commit {word}',
  in_paths: '{phrase} in {text}',
  audit: 'the existing code in {text}',
  document: 'the document {text}',
  given_text: 'the given document',
};

/** These stand where a file's path would. */
export const NAME_PHRASES = {
  plan: 'the plan',
  report: "Codex's report",
  project_map: 'the map of the project',
  change_list: 'the list of changed files',
  commit_messages: 'the commit messages',
  pull_request: "the pull request's description",
  whole_change: 'the uncommitted changes',
  finding: 'finding {word}',
  dismissed_finding: 'a dismissed finding',
  context: 'context from {text}',
  run_output: 'output of {text}',
  file_log: 'the log of {text}',
  match_count: 'the count of matches',
  standard_input: 'standard input',
};

export const REASON_PHRASES = {
  withheld: 'withheld: {phrase}',
  environment_file: 'an environment file',
  credential_file: 'a credential file',
  key_file: 'a key or keystore',
  terraform_state: 'Terraform state',
  git_data: "git's own data",
  own_data: "dualbrain's own data",
  in_lfs: 'withheld: stored in Git LFS',
  encrypted: 'withheld: git stores it encrypted, through a filter',
  by_rule: 'withheld by .brainignore',
  by_new_rule:
    'withheld by a .brainignore rule that is no older than this change (only a rule committed before it allows an approval)',
  runs_code: '{phrase}, and it can run code, so a person must review it',
  copied_from: 'renamed or copied from {text}, which is {phrase}',
  renamed_to: 'renamed to {text}, which is {phrase}',
  ignored: 'an ignored file',
  ignored_by_git: 'ignored by git',
  newly_ignored_code:
    'code that a .gitignore rule in this change hides: commit that rule first, or review with --staged',
  newly_ignored_output: 'generated or local files that a new .gitignore rule covers',
  staged_only: 'staged, then undone on disk: stage it again, or review with --staged',
  other_committed:
    'the commit holds the version that was staged, and not the one that was reviewed: commit the file again',
  unmerged: 'an unresolved conflict, so nothing is staged for it',
  audit_withheld: 'withheld by the guard',
  audit_generated: 'a lock file or generated code, which an audit skips',
  dirty_submodule: 'uncommitted edits inside a submodule: review them there',
  submodule_missing: 'a submodule whose commits are not here: run `git submodule update --init`, or fetch them there',
  submodule_too_large: 'a submodule whose change is too large to send: review it there',
  program: 'a program, a library or an archive',
  machine_written: 'written by a tool, and too large to send',
  keys_only: '{phrase}, so only the names of its changed keys were sent',
  nested_repository: 'a repository of its own: review it there, and list it in .git/info/exclude',
  other_worktree: 'another worktree of this repository, and no part of the change',
  rest_of_repository: 'the rest of the repository is outside the workspace, and was not looked at',
  outside: 'outside the workspace',
  binary: 'binary',
  not_text: 'not text',
  undecoded_line:
    'a changed line is not UTF-8: add `{text}` to .gitattributes, with a NAME such as GBK or windows-1252',
  untracked_data: 'an untracked data file: stage it, or attach it by name, to send it',
  withheld_lines: 'its lines that repeat a withheld file',
  bad_name: 'its name is not UTF-8',
  file_too_large: 'larger than the limit of {word} MB for one file',
  too_large: 'too large',
  folder: 'a folder, not a file',
  irregular: 'not a regular file',
  not_found: 'not found',
  unreadable: 'unreadable ({word})',
  deleted_and: 'deleted, and {phrase}',
  deleted_by_name: 'deleted: only its name and size were sent',
  unnamed_upload: 'a picture or a PDF, which goes only when it is named by itself',
  over_budget: 'over the context budget',
  cut: 'over the context budget: cut',
  cut_after: 'over the context budget: cut after {word} lines',
  overlong_lines: '{word} of its lines cannot fit in one message',
  same_as_withheld: 'a copy of a withheld file',
  over_archive_limit: 'over the size limit of the archive',
  link: 'a symbolic link or a submodule',
  unsafe_name: 'its name cannot be written in a zip',
  codex_only: 'only Codex can judge its finding {word} on this file',
};

/** The titles and details of dualbrain's own findings. */
export const FINDING_PHRASES = {
  cannot_show: 'No reviewer can be shown this',
  check_it_yourself:
    'It is not sent ({phrase}), and it may change what the program does. Take it out of the change, or have a person check it and dismiss this finding.',
  adds_token: "The change adds a vendor's token",
  adds_private_key: 'The change adds a private key',
  remove_secret:
    'No reviewer sees it. Remove it, from your commits too, and revoke it if it has been pushed. If it is public or made up, a person can dismiss this finding.',
  secret_in_test: 'It is in a test, so it does not prevent an approval. Make sure that it is made up.',
  secret_untracked: 'git does not track this file yet. List it in .gitignore, so that it is not committed.',
};

export const NOTE_PHRASES = {
  nothing_to_send: 'No part of this change can be shown to a reviewer, so nothing was sent.',
  no_verdict: 'The reviewer gave no valid verdict.',
  missing_verdict: 'Not every chat gave a valid verdict.',
  serious_open:
    "The reviewer's approval does not count: a P0 or P1 finding is open ({text}). It closes once its code is fixed, or the reviewer withdraws it after a reply.",
  part_unseen:
    "The reviewer's approval does not count: a part of the change was not shown. Mend what is listed, and review again.",
  only_dismissed: 'This approval rests on a dismissal: a reviewer had asked for changes over a dismissed finding.',
  verdict_stands: 'Nothing has changed since round {word}, so nothing was sent and its verdict stands.',
  read_before: 'This very change has been reviewed before, so nothing was sent and that verdict stands.',
  base_moved: 'The base has moved since this change was read. The edits that were read before are the same.',
  staged_differs:
    'Another version is staged, and it was not reviewed: {text}. Stage these files again before you commit.',
  branch_unread: 'Other work on this branch is not reviewed: {text}. `dualbrain review --branch` takes it in.',
  branch_unknown: 'The rest of this branch could not be checked. `dualbrain check` says why.',
  not_asked_again: '{word} has judged this very code, so it was not asked again.',
  unstaged_edits: 'Unstaged edits were not reviewed: {text}. Stage them to have them reviewed.',
  is_plan: "This document is now the topic's plan. Later reviews on the topic check the code against it.",
  uncommitted_edits: 'Uncommitted edits were not reviewed: {text}. `--since` in place of `--base` includes them.',
  hot_spot:
    'Three rounds running have hit the same place ({text}). The design there wants simplifying, not another patch.',
  blocked:
    'Blocked: still open after two fixes: {text}. A person must decide whether the approach or the finding is wrong. ' +
    'In a terminal, `dualbrain history {text}` shows each attempt, `dualbrain dismiss {word} {word} --reason TEXT` ' +
    'rules a finding out, and `dualbrain resume {word}` reopens the topic.',

  archive_not_uploaded: 'The page did not take the archive, so the message went without it.',
  archive_unopened: 'The answer does not show that the archive was opened, so it may rest on the messages alone.',
  archive_hint:
    'ChatGPT asked to see more code, which took another message. The user can save such messages by running ' +
    '`dualbrain project add --archive` in a terminal: ChatGPT then gets a redacted zip of the whole repository to search.',

  pasted: 'An answer was pasted by hand.',
  links_defused:
    'The page turned some addresses into links, which would have garbled the message. They were sent with brackets, as in https[:]//.',
  escaped: 'The sent message shows Markdown escapes that were not in it, so the model may have read altered text.',
  pictures: 'The answer has a picture or a diagram that shows only in the chat.',
  made_files: 'ChatGPT put a part of its answer in a file, which dualbrain cannot read: {text}. Get it from the chat.',
  unmarked: 'The answer lacks its end marker, so only the page vouches that it is whole.',
  page_changed:
    'The ChatGPT page has changed, and these parts were found by how they behave: {text}. `dualbrain doctor --report` gives their selectors.',
  no_link: 'The page gave this chat no link.',
  choice_left: "A job's model or effort is still chosen in ChatGPT, because yours could not be put back.",
  draft_kept: 'An unsent draft was in the composer. It was not sent, and is put back when the job ends.',

  not_verified: '`completed` means only that Codex ended normally. Check its work by the diff and the tests.',
  denied_to_codex:
    'Commands could not open what dualbrain withholds: {text}. If a test needs one of these, run it yourself.',
  tool_refused:
    "Codex refused to call {text}, because nobody can approve a call in the background. The user can allow a server's " +
    'tools with `default_tools_approval_mode = "approve"` in its entry in config.toml.',
  new_thread:
    "Codex no longer had the topic's thread. It began a new one, with the topic's earlier tasks as background.",
  no_final_message: 'Codex gave no final message.',
  unstructured: 'Codex did not say in the structured form how the task stands, so its words are given as they came.',
  files_unsettled: 'Files that were changed since the last finished command may be missing from the list.',
  read_only:
    'Under read-only, commands could not write files. Codex does not report a command that its sandbox refused.',
  no_commit:
    'Under workspace-write, commands could not commit. The user can change that by running ' +
    '`dualbrain project add --full-access` in a terminal. Codex does not report a command that its sandbox refused.',
  no_network:
    'Under workspace-write, commands had no network and could not commit. The user can change that by running ' +
    '`dualbrain project add --full-access` in a terminal. Codex does not report a command that its sandbox refused.',
  steered: 'Further messages to this job: {word}, of which Codex has taken {word}.',
  no_sources:
    "This answer has no sources, so the model may not have searched. If that keeps happening, check the provider's model and tool type.",
};

export const PHRASES = { ...SCOPE_PHRASES, ...NAME_PHRASES, ...REASON_PHRASES, ...FINDING_PHRASES, ...NOTE_PHRASES };

export type PhraseCode = keyof typeof PHRASES;

export type Phrase = { code: PhraseCode; values: Wording[] };

/** A phrase, or plain text: someone else's words, or the English that an earlier release stored. */
export type Wording = Phrase | string;

export const SLOT = /\{(word|text|phrase)\}/g;

export function phrase(code: PhraseCode, ...values: (Wording | number)[]): Phrase {
  return { code, values: values.map((value) => (typeof value === 'number' ? String(value) : value)) };
}

export function english(wording: Wording): string {
  if (typeof wording === 'string') return wording;
  const values = wording.values.map(english);
  return PHRASES[wording.code].replaceAll(SLOT, () => values.shift() ?? '');
}

export const sameWords = (a: Wording, b: Wording): boolean => english(a) === english(b);

export function distinctWords(all: Wording[]): Wording[] {
  return [...new Map(all.map((wording) => [english(wording), wording])).values()];
}
