// When the page cannot be driven, a person carries a message to ChatGPT and its answer back.
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { isResumable } from '../../shared/job.ts';
import { holdsMarker } from '../../shared/marker.ts';
import type { UnansweredMessage } from '../../shared/popup-messages.ts';
import { newChatUrl } from '../browser/new-chat-url.ts';
import type { JobRecord } from '../jobs/store.ts';
import { stripMarker } from '../models/chatgpt/marker.ts';
import { settingsFile } from '../system/settings.ts';
import { isOut, readJournals, type Turn, waitingTurns } from './journal.ts';
import { findObjects } from './marked-json.ts';
import type { Message } from './messages.ts';

/** The first message at which a job stopped, if it stopped at one. */
export function unansweredMessage(record: JobRecord): UnansweredMessage | undefined {
  const journals = journalsOf(record);
  const [turn, ...others] = waitingTurns(journals);
  if (!turn) return undefined;
  const own = [...journals.values()].find((turns) => turns.includes(turn)) ?? [];
  const link = turn.sending?.link ?? turn.link ?? (journals.size === 1 ? record.link : null);
  const uploads = turn.uploads?.map(({ name }) => name);
  return {
    message: turn.text,
    marker: turn.marker,
    mayBeSent: isOut(turn),
    link,
    newChat: newChatUrl(settingsFile.read()),
    followsUp: own.length > 1,
    others: others.length,
    uploads,
  };
}

/** Only a job that goes through the browser tracks delivery. */
function journalsOf(record: JobRecord): Map<number, Turn[]> {
  try {
    if (isResumable(record) && record.delivery) return readJournals(record);
  } catch (error) {
    // The job can still be shown, but none of its messages is offered to be sent.
    if (systemCode(error) !== 'damaged_journal') throw error;
  }
  return new Map();
}

/** Throws unless the job would take this text as its `pastedAnswer`. It changes nothing. */
export function checkPastedAnswer(record: JobRecord, pasted: string): void {
  const waiting = waitingTurns(journalsOf(record));
  if (waiting.length === 0)
    throw new Failure('wrong_state', `Job ${record.id} has no message that waits for an answer.`);
  pastedText(pastedInto(waiting, pasted), pasted);
}

/** The message that a pasted text answers. */
export function pastedInto(waiting: Turn[], pasted: string): Turn {
  const turn = waiting.find(({ marker }) => holdsMarker(pasted, marker)) ?? waiting[0];
  if (!turn) throw new Failure('wrong_paste');
  return turn;
}

/** The answer without its marker. No page vouches for a paste, so only the marker shows that it is whole and this message's. */
export function pastedText({ text: message, marker }: Message, pasted: string): { text: string; marked: boolean } {
  if (pasted.includes(message.slice(message.lastIndexOf('\n') + 1)))
    throw new Failure('wrong_paste', 'The pasted text holds the message itself.');
  const { text, marked } = stripMarker(pasted.replaceAll('\r\n', '\n'), marker);
  if (text !== '' && (marked || typeof findObjects(text, marker).marked === 'object')) return { text, marked };
  throw new Failure('wrong_paste', `The pasted text is not an answer that ends with ${marker}.`);
}
