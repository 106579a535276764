import { failed, refused } from './entry.ts';

export const linkErrors = {
  link_down: failed(
    'The link to the machine with the browser is down.',
    'On that machine, start the browser and run `dualbrain link list`, or run `dualbrain link` again.',
  ),
  link_failed: failed("The link's command ended.", 'Check that it works by itself, with `--version` at its end.'),
  link_noise: failed(
    "Other text came before dualbrain's own.",
    "Make the other machine's shell print nothing when it is not interactive. The text usually comes from ~/.bashrc.",
  ),
  link_program_missing: failed(
    'dualbrain or Node was not found on the other machine.',
    'Install dualbrain there and run `dualbrain setup`. Then end the command with the path on its line "Command", which needs no PATH.',
  ),
  link_exists: refused('That machine is linked to this one already.', '`dualbrain link list` shows by which link.'),
  link_settings_differ: refused(
    "`temporary_chat` or `chatgpt_project` is set here, but not alike on the browser's machine, whose settings place a chat. Nothing was sent.",
    'Set it there too, or reset it here.',
  ),
};
