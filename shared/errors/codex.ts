import { failed, refused } from './entry.ts';

const RESUME = '`dualbrain resume ID` continues the job.';

export const codexErrors = {
  codex_missing: failed(
    'The Codex CLI was not found.',
    'Install it with `npm install -g @openai/codex`, or name it with `dualbrain config codex_path FILE`.',
  ),
  codex_outdated: failed('This Codex is too old.', `Run \`npm install -g @openai/codex\`. Then ${RESUME}`),
  codex_too_many_withheld: failed(
    "The project withholds more files than Codex's sandbox can deny.",
    `Withhold their whole folder in \`.brainignore\`, which counts as one. Then ${RESUME}`,
  ),
  codex_crashed: failed('Codex stopped before its turn ended.', `Check that \`codex\` runs in a terminal. ${RESUME}`),
  codex_failed: failed('Codex reported an error.', `Once that is fixed, ${RESUME}`),
  codex_signed_out: failed('Codex is not signed in.', `Run \`codex login\`. Then ${RESUME}`),
  codex_usage_limit: failed('The Codex account has reached its usage limit.', `Once it has reset, ${RESUME}`),
  codex_at_capacity: failed('The model stayed at capacity through every retry.', `Later, ${RESUME}`),
  codex_context_full: failed("The thread no longer fits the model's context window.", 'Continue on a new topic.'),
  codex_timeout: failed('Codex ran out of time, and was stopped.', RESUME),
  codex_thread_busy: failed("The topic's thread is open in another Codex program.", `Close it there. Then ${RESUME}`),
  codex_thread_missing: failed(
    "Codex no longer has the job's thread.",
    'Check that CODEX_HOME is the same as before, or send the task again.',
  ),
  codex_settings_differ: failed(
    'Codex did not apply the settings that were asked for, so nothing was run.',
    "Check Codex's config and any managed requirements.",
  ),
  codex_sandbox_missing: failed(
    "Codex's Windows sandbox is not set up, or is out of date. Codex cannot work on files without it.",
    'Start `codex` in a terminal, and accept its offer to set up the sandbox.',
  ),
  codex_nested: refused('A Codex job cannot start another.', 'Do the work in the current job.'),
  full_access_not_granted: refused(
    'This project has not been granted full access.',
    'Use workspace-write, or have the user run `dualbrain project add --full-access` in a terminal.',
  ),
};
