// A person carries a message to ChatGPT and its answer back: by choice, or because the page cannot be driven.
import { placeOf } from '../../shared/chat-url.ts';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { isLive, isResumable } from '../../shared/job.ts';
import { holdsMarker } from '../../shared/marker.ts';
import type { UnansweredMessage } from '../../shared/popup-messages.ts';
import { newChatUrl } from '../browser/new-chat-url.ts';
import { archiveAmong } from '../context/archive/stored.ts';
import type { JobRecord } from '../jobs/store.ts';
import { stripMarker } from '../models/chatgpt/marker.ts';
import type { ChatRef } from '../models/chatgpt/types.ts';
import type { Upload } from '../models/model.ts';
import { settingsFile } from '../system/settings.ts';
import { isOut, readJournals, type Turn, waitingTurns } from './journal.ts';
import { findObjects } from '../models/marked-json.ts';
import type { Message } from './messages.ts';

/** `link` is the chat that it was copied from, if that is known. */
export type Paste = { answer: string; link?: string };

/** Stands for a chat that only the person can find, such as one in ChatGPT's app. */
const UNLINKED = { isUnlinked: true };

/** What ChatGPT's Copy button leaves where the answer cited a file. */
const COPIED_CITATION = / ?(?::chatgpt-content-reference\{index="\d+"\}|\uE200filecite[^\uE201\n]*\uE201)/g;

export const isUnlinked = (chat: object): boolean => 'isUnlinked' in chat;

/** Where a later message can follow one that was sent by hand. A temporary chat is not counted on. */
export function chatByHand(link: string | null): ChatRef | typeof UNLINKED | undefined {
  if (settingsFile.read().temporary_chat) return undefined;
  return link && placeOf(link).chat ? { profile: '', tab: '', url: link, temporary: false } : UNLINKED;
}

const awaitsPaste = ({ state, stageInfo }: JobRecord): boolean => isLive(state) && stageInfo?.code === 'awaiting_paste';

/** The messages that a person can carry now, each for a chat of its own. */
export function unansweredMessages(record: JobRecord): UnansweredMessage[] {
  const journals = journalsOf(record);
  return waitingTurns(journals).map((turn) => {
    const { text: message, marker, about, choice, files = [], notShown = [] } = turn;
    const mayBeSent = isOut(turn);
    const sentTo = mayBeSent ? (turn.sending?.link ?? (journals.size === 1 ? record.link : null)) : null;
    return {
      message,
      marker,
      about,
      choice,
      files,
      notShown,
      mayBeSent,
      link: sentTo ?? turn.link ?? null,
      newChat: newChatUrl(settingsFile.read()),
      followsUp: turn.link === null || ![...journals.values()].some(([first]) => first === turn),
      uploads: turn.uploads?.map(({ name, path, mediaType, bytes }) => ({ name, path, mediaType, bytes })),
      archive: archiveAmong(turn.uploads),
    };
  });
}

/** The files that go with one of those messages. */
export function uploadsOf(record: JobRecord, marker: string): Upload[] {
  return waitingTurns(journalsOf(record)).find((turn) => turn.marker === marker)?.uploads ?? [];
}

/** Only a job that goes through the browser tracks delivery. */
function journalsOf(record: JobRecord): Map<number, Turn[]> {
  try {
    if ((isResumable(record) || awaitsPaste(record)) && record.delivery) return readJournals(record);
  } catch (error) {
    // The job can still be shown, but none of its messages is offered to be sent.
    if (systemCode(error) !== 'damaged_journal') throw error;
  }
  return new Map();
}

/** Gives the marker of the message that this text answers, and throws if it answers none. It changes nothing. */
export function checkPastedAnswer(record: JobRecord, pasted: string): string {
  const waiting = waitingTurns(journalsOf(record));
  if (waiting.length === 0)
    throw new Failure('wrong_state', `Job ${record.id} has no message that waits for an answer.`);
  const turn = pastedInto(waiting, pasted);
  pastedText(turn, pasted);
  return turn.marker;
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
  const answer = pasted.replaceAll(COPIED_CITATION, '');
  const { text, marked } = stripMarker(answer.replaceAll('\r\n', '\n'), marker);
  if (text !== '' && (marked || typeof findObjects(text, marker).marked === 'object')) return { text, marked };
  throw new Failure('wrong_paste', `The pasted text is not an answer that ends with ${marker}.`);
}
