// What a machine that borrows a browser can ask of the one that lends it. The lender checks every request against this,
// and works the page itself. So nothing here names a URL to open, a tab, a selector or a file.
import * as z from 'zod';
import { type Effort, EFFORTS } from '../../shared/efforts.ts';
import type { ErrorInfo } from '../../shared/errors/index.ts';
import type { Delivery } from '../../shared/job.ts';
import type { Wording } from '../../shared/phrases.ts';
import type { Stage, StageCode } from '../../shared/stages.ts';

const marker = z.string().regex(/^END-[A-Z0-9]{8}$/);
const name = z.string().max(300);
const choice = z.object({ model: name.optional(), effort: name.optional() });

const turn = z.object({
  type: z.literal('turn'),
  choice,
  leastEffort: z.enum(EFFORTS).optional(),
  message: z.string(),
  marker,
  /** The marker of an earlier message of this borrower's, in whose chat this one goes. */
  after: marker.optional(),
  /** The borrower's record says that the message may have gone. */
  mayBeOut: z.boolean(),
  /** Where the borrower's own settings would start a chat. It is only compared, never opened. */
  newChatUrl: name,
});

export const borrowerRequest = z.discriminatedUnion('type', [
  /** A file for the next `turn`. */
  z.object({ type: z.literal('upload'), name, mediaType: name, base64: z.string() }),
  turn,
  /** Stops the answer to a message whose job was cancelled while the link was down. */
  z.object({ type: z.literal('stop'), marker }),
  /** `go` answers `ask`. */
  z.object({ type: z.enum(['check', 'probe', 'warm', 'go', 'cancel', 'pause', 'close']) }),
]);

export type BorrowerRequest = z.infer<typeof borrowerRequest>;
export type LentTurn = z.infer<typeof turn>;

/** All that a borrower learns of its message's progress. */
export type LentState = {
  delivery: Delivery;
  link: string | null;
  temporary: boolean;
  switchedTo?: Effort;
  isMarkerSpent?: boolean;
  model?: string;
  notes: Wording[];
};

export type LenderEvent =
  | { type: 'stage'; stage: Stage | StageCode }
  | { type: 'state'; state: LentState }
  /** The message is typed, and goes only on a `go`. */
  | { type: 'ask'; effort?: Effort }
  /** Ends a `check`, a `probe`, a `turn` or a `stop`. */
  | { type: 'done'; value?: unknown; error?: ErrorInfo };
