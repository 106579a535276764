import { failed, refused } from './entry.ts';

export const linkErrors = {
  link_down: failed(
    'The link to the machine with the browser is down.',
    'On that machine, start the browser and run `dualbrain link list`, or run `dualbrain link` again.',
  ),
  link_failed: failed("The link's command ended.", 'Check that it works by itself, with `--version` at its end.'),
  link_login_refused: failed(
    'The other machine refused the login, so dualbrain does not try again.',
    'Load your key with `ssh-add`, check that the command works by itself, and start or save the link again.',
  ),
  link_noise: failed(
    'The other machine printed other text before dualbrain started.',
    "Make the other machine's shell print nothing when it is not interactive. The text usually comes from ~/.bashrc.",
  ),
  link_program_missing: failed(
    'dualbrain or Node was not found on the other machine.',
    'Install dualbrain there and run `dualbrain setup`. In the link\'s command, replace `dualbrain` with the path that it lists as "Command".',
  ),
  link_exists: refused('That machine is linked to this one already.', '`dualbrain link list` shows the link.'),
  link_settings_differ: refused(
    "`temporary_chat` or `chatgpt_project` is set here, but differs on the browser's machine, which decides where chats go. Nothing was sent.",
    'Set it there too, or reset it here.',
  ),
};
