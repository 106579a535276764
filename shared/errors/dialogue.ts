import { failed, final, refused } from './entry.ts';

export const dialogueErrors = {
  topic_blocked: final(
    refused(
      'The topic is blocked: a finding is still open after two fixes.',
      'A person must read `dualbrain history TOPIC`, and then dismiss the finding or reopen the topic with `dualbrain resume ID`.',
    ),
  ),
  superseded: final(
    refused(
      'A later review has begun on this topic, so this job would send older code. Nothing was sent.',
      'Start a new review on the topic.',
    ),
  ),
  files_changed: final(
    refused('The files have changed since this review was prepared. Nothing was sent.', 'Run the review again.'),
  ),
  no_such_finding: refused(
    'The job has no such open finding.',
    '`dualbrain job ID` lists its findings with their ids.',
  ),
  daily_message_limit: refused(
    "Today's messages to ChatGPT have reached `daily_message_limit`.",
    'Wait until tomorrow, or raise `daily_message_limit` with `dualbrain config`.',
  ),
  weekly_pro_limit: refused(
    "This week's Pro messages have reached `weekly_pro_limit`.",
    'Name a lower effort, such as `--effort extra-high`, or raise `weekly_pro_limit` with `dualbrain config`.',
  ),
  no_such_topic: refused('This workspace has no such topic.', '`dualbrain topics` lists them.'),
  budget_too_small: refused(
    "`context_budget` is too small to hold more than dualbrain's own instructions. Nothing was sent.",
    'Raise it, for example with `dualbrain config context_budget 10000`.',
  ),
  preview_changed: final(
    refused('The message is no longer the one that was previewed. Nothing was sent.', 'Preview it again.'),
  ),
  wrong_paste: refused(
    "The pasted text is not the whole answer to this job's message.",
    "Copy ChatGPT's whole answer, down to the END- line, and paste it again.",
  ),
  by_hand: refused(
    '`by_hand` is on, so dualbrain does not open the ChatGPT page.',
    "To let it, run `dualbrain config by_hand false` on the browser's machine.",
  ),
  send_by_hand: failed(
    'You began this chat by hand, so dualbrain cannot send its next message.',
    'Copy it from the popup into that chat, and paste the answer back.',
  ),
};
