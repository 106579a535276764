// When the page cannot be driven, a person carries a message to ChatGPT and its answer back.
import { Failure } from '../../shared/errors/index.ts';
import { isResumable } from '../../shared/job.ts';
import { stripMarker } from '../models/chatgpt/marker.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import { isOut, readTurns, type Turn } from './journal.ts';
import { lastMarkedObject } from './marked-json.ts';
import type { Message } from './messages.ts';

type Unanswered = {
  message: string;
  /** It may be in the chat already, so only its answer is needed. */
  mayBeSent: boolean;
  /** The chat that it belongs in. Null for a new one, or for one that only the person knows. */
  link: string | null;
};

function waitingTurn(record: JobRecord): Turn | undefined {
  // Only a job that goes through the browser tracks delivery.
  const last = isResumable(record) && record.delivery ? readTurns(jobPath(record.id)).at(-1) : undefined;
  return last?.answer ? undefined : last;
}

/** The message at which a job stopped, if it stopped at one. */
export function unansweredMessage(record: JobRecord): Unanswered | undefined {
  const turn = waitingTurn(record);
  return turn && { message: turn.text, mayBeSent: isOut(turn), link: record.link };
}

/** Throws unless the job would take this text as its `pastedAnswer`. It changes nothing. */
export function checkPastedAnswer(record: JobRecord, pasted: string): void {
  const turn = waitingTurn(record);
  if (!turn) throw new Failure('wrong_state', `Job ${record.id} has no message that waits for an answer.`);
  pastedText(turn, pasted);
}

/** The answer without its marker. No page vouches for a paste, so only the marker shows that it is whole and this message's. */
export function pastedText({ text: message, marker }: Message, pasted: string): string {
  if (pasted.includes(message.slice(message.lastIndexOf('\n') + 1)))
    throw new Failure('wrong_paste', 'The pasted text holds the message itself.');
  const { text, marked } = stripMarker(pasted.replaceAll('\r\n', '\n'), marker);
  if (text !== '' && (marked || typeof lastMarkedObject(text, marker) === 'object')) return text;
  throw new Failure('wrong_paste', `The pasted text is not an answer that ends with ${marker}.`);
}
