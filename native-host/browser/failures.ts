import { type ErrorCode, ERRORS, Failure } from '../../shared/errors/index.ts';
import type { Blocker } from '../../shared/page-messages.ts';
import type { TabLoss } from '../../shared/tab-messages.ts';

/** `elsewhere`: it never showed the chat that it was opened for. `moved`: it did, and then showed another. */
export type Loss = TabLoss | 'browser' | 'frozen' | 'elsewhere' | 'moved';

const LOSSES: Record<Loss, { code: ErrorCode; cause: string }> = {
  closed: { code: 'not_sent', cause: "dualbrain's tab was closed." },
  navigated: { code: 'not_sent', cause: "dualbrain's tab was taken to another site." },
  moved: { code: 'not_sent', cause: "dualbrain's tab was taken to another chat." },
  frozen: { code: 'not_sent', cause: "dualbrain's tab stopped responding." },
  browser: { code: 'no_browser', cause: 'The browser was closed, or the extension turned off.' },
  redirected: { code: 'signed_out', cause: 'chatgpt.com sent the tab to another site, as it does to sign in.' },
  unreachable: { code: 'page_unreachable', cause: 'chatgpt.com did not load.' },
  elsewhere: { code: 'chat_unavailable', cause: 'The chat or project did not open. It may have been deleted.' },
};

/** The tab is of no more use, though another may do. As a failure, it describes a message that was not sent. */
export class TabLost extends Failure {
  readonly reason: Loss;
  readonly why: string;

  constructor(reason: Loss) {
    const { code, cause } = LOSSES[reason];
    super(code, cause);
    this.reason = reason;
    this.why = cause;
  }
}

export function blockedBy({ code, detail = ERRORS[code].cause, words }: Blocker): Failure {
  return new Failure(code, words ? `${detail} The page says: ${JSON.stringify(words)}.` : detail);
}
