import { failed, final, refused } from './entry.ts';

export const browserErrors = {
  not_set_up: failed('dualbrain is not set up for any browser.', 'Run `dualbrain setup`.'),
  extension_missing: failed(
    'The dualbrain extension has never connected.',
    'Open chrome://extensions, turn on Developer mode, choose Load unpacked and pick the folder that `dualbrain setup` prints.',
  ),
  no_browser: failed(
    'No browser with the dualbrain extension is running.',
    'Start the browser. If it is running, check at chrome://extensions that Developer mode and dualbrain are both on, or run `dualbrain doctor`.',
  ),
  version_mismatch: failed(
    'The extension and the installed program have versions that do not work together.',
    'Run `dualbrain setup`, then reload dualbrain at chrome://extensions.',
  ),

  page_unreachable: failed('chatgpt.com did not load.', 'Check that it opens in the browser, then try again.'),
  page_changed: failed(
    'The ChatGPT page has changed, and dualbrain cannot find a part that it needs.',
    'If you have set `selectors`, check that setting. Otherwise run `dualbrain doctor --report` for a bug report.',
  ),
  bad_selector: refused(
    'The `selectors` setting cannot be used.',
    'Correct it, or run `dualbrain config selectors --reset`. Then `dualbrain doctor --report` lists the valid names.',
  ),
  tab_hidden: failed(
    'ChatGPT does not work while its window is covered or minimised.',
    "Try again, and keep a part of dualbrain's browser window in view.",
  ),
  signed_out: failed('The browser is not signed in to ChatGPT.', 'Sign in at https://chatgpt.com, then try again.'),
  challenge: failed(
    'chatgpt.com wants to check that you are human.',
    'Open https://chatgpt.com and pass it yourself, then try again.',
  ),
  rate_limited: failed('ChatGPT reports too many requests.', 'Wait several minutes before you try again.'),
  usage_cap: failed(
    "The ChatGPT account has reached its plan's limit.",
    'Wait until the limit resets; https://chatgpt.com shows when.',
  ),
  account_warning: failed(
    'ChatGPT has warned of unusual activity on the account, so dualbrain has stopped sending.',
    'A person must check the account at https://chatgpt.com, and then resume this job in a terminal or the popup. That lets all jobs send again.',
  ),
  work_mode: failed(
    'ChatGPT is in Work mode, where it acts instead of answering.',
    'Switch to Chat at https://chatgpt.com. If the topic is a Work chat, use a new topic.',
  ),
  dialog_open: failed('A dialog covers the ChatGPT page.', 'Open https://chatgpt.com and answer it, then try again.'),
  chat_unavailable: failed(
    'The chat did not open. It may be deleted, or belong to another account.',
    'Check its link in the browser, or use a new topic.',
  ),
  chat_busy: failed('ChatGPT is still answering an earlier message in this chat.', 'Try again once it has finished.'),
  model_unavailable: final(
    failed(
      'The model or effort could not be selected. Nothing was sent.',
      'Name one that the page offers, or leave out `--model` and `--effort`.',
    ),
  ),
  unknown_effort: refused('ChatGPT has no such effort.', 'Use instant, medium, high, extra-high or pro.'),
  text_altered: failed(
    'The ChatGPT page altered the message as it was typed. Nothing was sent.',
    'If the message is large, lower `context_budget`. Otherwise run `dualbrain doctor --live`.',
  ),
  upload_failed: failed(
    'A file could not be uploaded. Nothing was sent.',
    "Try again. If it fails again, attach the file by hand at https://chatgpt.com to see why: it may be too large, or over the plan's limit.",
  ),
  not_sent: failed('The message was not sent.', 'It is safe to try again.'),

  message_too_long: failed(
    'The message is too long for ChatGPT.',
    'Send less: shorten the prompt, or lower `context_budget` with `dualbrain config`.',
  ),
  conversation_too_long: failed('This chat is full, or has expired.', 'Continue on a new topic.'),
  stream_failed: failed(
    "ChatGPT's answer broke off.",
    'Open the chat and press Retry. `dualbrain resume ID` then reads the new answer.',
  ),
  choice_needed: failed(
    'ChatGPT offers two answers and asks which is better.',
    'Open the chat and choose one. `dualbrain resume ID` then reads that answer.',
  ),
  answer_unreadable: failed('The answer cannot be read whole from the page.', 'Open the chat to see it.'),
  answer_unmarked: failed(
    'The ChatGPT page has changed, and dualbrain cannot tell where the answer starts or ends.',
    'Open the chat. If the answer is still coming, `dualbrain resume ID` waits for it. Otherwise finish by hand in the popup.',
  ),
  outcome_unknown: failed(
    'The message may have been sent, but no whole answer was read.',
    '`dualbrain resume ID` looks again, and never sends it twice.',
  ),
};
