import { failed, final, refused } from './entry.ts';

export const searchErrors = {
  no_provider: refused(
    'No such provider is set up.',
    'Run `dualbrain provider set NAME --base-url URL --model MODEL --key-stdin`. To search with it, add `--tool web_search`.',
  ),
  bad_base_url: refused(
    'The base URL cannot be used.',
    'Give an https URL (http on this machine only) with no user name, password or query.',
  ),
  key_needed: refused(
    "You changed the provider's host, so its key must be given again.",
    'Repeat the command with `--key-stdin`.',
  ),
  daily_limit: failed("Today's searches are used up.", 'Wait until tomorrow, or raise `search_daily_limit`.'),
  gateway_unreachable: failed(
    'The gateway cannot be reached.',
    'Check that it runs, and its URL in `dualbrain provider list`.',
  ),
  redirected: failed(
    'The gateway answered with a redirect, which is never followed.',
    'Set its final address as `--base-url`.',
  ),
  http_error: failed('The gateway refused the request.', "Check the provider's key, model and tool type."),
  upstream_failed: failed(
    'The search gateway did not finish its answer.',
    "Search again. If that fails too, check the provider's base URL and tool type.",
  ),
  idle_timeout: failed('The search gateway went silent.', 'Search again, or raise `search_idle_seconds`.'),
  total_timeout: failed('The search took too long.', 'Search again, or raise `search_timeout_seconds`.'),
  oversize: failed("The search gateway's reply is over 4 MiB.", 'Ask a narrower question.'),
  answer_lost: final(
    failed(
      'The message reached the provider, and no whole answer came back. It is not sent again.',
      'Start a new job.',
    ),
  ),
  empty: failed('The search gateway gave no answer text.', "Check the provider's model and tool type."),
};
