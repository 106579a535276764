import { failed, final, refused } from './entry.ts';

export const generalErrors = {
  usage: refused('The arguments are not valid.', 'See `dualbrain --help`.'),
  bad_settings: refused('A settings file cannot be used.', 'Correct the file or delete it.'),
  newer_format: failed('Stored data was written by a newer dualbrain.', 'Upgrade dualbrain.'),
  damaged_record: failed(
    'A stored record is damaged.',
    "Delete the file, or the whole folder if it is a job's. dualbrain then forgets what it held, such as open findings or that a message was sent.",
  ),
  damaged_journal: final(
    failed(
      "The job's record of its messages is damaged or incomplete, so the job cannot go on. Nothing was sent again.",
      'Look for the answer in the chat. A new job would send the message again.',
    ),
  ),
  permission_denied: failed(
    'The system denied access to a file.',
    'Check its permissions. On Windows, close any program that has it open. On macOS, the program that started dualbrain also needs access under Privacy & Security > Files and Folders.',
  ),
  disk_full: failed('The disk is full.', 'Free some space. `dualbrain prune` deletes old jobs.'),
  disk_read_only: failed(
    'The disk is read-only.',
    "Mount it for writing, or set DUALBRAIN_HOME to a folder on another disk. In a sandbox, allow writing to dualbrain's state folder.",
  ),
  confirmation_needed: refused('Only a person can allow this.', 'Run the command yourself, in a terminal.'),
  no_such_job: refused('There is no such job.', '`dualbrain jobs` lists them.'),
  key_spent: refused('This key has been used before, and its job has been deleted.', 'Use a new key.'),
  key_reused: refused(
    'This key belongs to a job with different content.',
    'Use a new key, or repeat that request exactly.',
  ),
  wrong_state: refused('The job is not in a state that allows this.', '`dualbrain job ID` shows its state.'),
  still_starting: failed('The job is still gathering its context.', 'Repeat the same call: it returns that job.'),
  rejected: failed('The user rejected the message, and it was not sent.', 'Ask them what to change.'),
  interrupted: failed(
    "The job's process stopped before the job ended.",
    '`dualbrain resume ID` continues it and repeats nothing.',
  ),
  internal: failed(
    'dualbrain hit an unexpected error.',
    'Run `dualbrain doctor`. If it finds nothing, please report this message.',
  ),
};
