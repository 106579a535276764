import { failed, refused } from './entry.ts';

export const consultErrors = {
  topic_blocked: refused(
    'The topic is blocked: a finding is still open after two fixes.',
    'A person reads `dualbrain history TOPIC`, decides, and reopens it with `dualbrain resume ID`.',
  ),
  no_such_topic: refused('This workspace has no such topic.', '`dualbrain jobs` lists recent jobs with their topics.'),
  budget_too_small: refused(
    "`context_budget` leaves no room beside dualbrain's own instructions. Nothing was sent.",
    'Raise it, for example with `dualbrain config context_budget 10000`.',
  ),
  preview_changed: refused(
    'The message is no longer the one that was previewed. Nothing was sent.',
    'Preview it again.',
  ),
  wrong_paste: refused(
    "The pasted text is not the whole answer to this job's message.",
    "Copy ChatGPT's whole answer, down to the END- line, and paste it again.",
  ),
  send_by_hand: failed(
    'The next message belongs in the chat that you used by hand, which dualbrain does not know.',
    'Copy it from the popup into that chat, and paste the answer back.',
  ),
};
