// Why a job stops when ChatGPT would answer, or may have answered, at a lower effort than the one that was meant.
import { Failure } from '../../shared/errors/index.ts';

const WAIT_OR_LOWER = 'Wait until the limit resets, or start again with a lower `--effort`.';

export function offersLess(meant: string, shown: string | undefined): Failure {
  const offered = shown ? `"${shown}"` : 'less';
  const cause = `This work began at the effort "${meant}", and the page now offers ${offered}. Nothing more was sent.`;
  return new Failure('usage_cap', cause, WAIT_OR_LOWER);
}

export function answeredWeaker(meant: string, shown: string): Failure {
  const cause =
    `A message went at the effort "${meant}", and the page then switched to "${shown}", as it does at a plan's limit. ` +
    'That answer does not count. The next message asks for it again.';
  return new Failure('usage_cap', cause, WAIT_OR_LOWER);
}
