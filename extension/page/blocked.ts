import type { Blocker } from '../../shared/page-messages.ts';

/** Ends an order. The worker turns it into the job's error. */
export class Blocked extends Error {
  readonly blocker: Blocker;

  constructor(code: Blocker['code'], detail?: string) {
    super(detail ?? code);
    this.blocker = { code, detail };
  }
}
