// A dialogue's messages and answers, each durable before anything acts on it. A job's first dialogue keeps its journal
// in the job's folder, and each further one in a folder below that.
import { join } from 'node:path';
import type { Answer, TurnState } from '../models/model.ts';
import { listFolder } from '../system/files.ts';
import { readStored, writeStored } from '../system/stored.ts';
import type { Message } from './messages.ts';

export type Turn = Message & {
  /** The chat that it goes on in, if it is not for a new one. Null for a chat that only the person knows. */
  link?: string | null;
  /** The model's own record of it. */
  sending?: TurnState;
  /** It has no `chat` if a person carried the message to a chat that dualbrain does not know. */
  answer?: Omit<Answer, 'chat'> & { chat?: object };
  /** It is for a model on this machine, so it is never in doubt or carried by hand. */
  isLocal?: boolean;
  /** No model took it, and other messages have replaced it. */
  isDropped?: boolean;
};

const folderOf = (jobFolder: string, dialogue: number): string =>
  dialogue === 0 ? jobFolder : join(jobFolder, `dialogue-${dialogue}`);

const turnPath = (jobFolder: string, dialogue: number, index: number): string =>
  join(folderOf(jobFolder, dialogue), `turn-${index + 1}.json`);

/** The turns of each of a job's dialogues, by its number. */
export function readJournals(jobFolder: string): Map<number, Turn[]> {
  const further = listFolder(jobFolder).flatMap((name) => /^dialogue-(\d+)$/.exec(name)?.slice(1).map(Number) ?? []);
  const read = (dialogue: number): Turn[] => {
    const turns: Turn[] = [];
    for (let turn; (turn = readStored<Turn>(turnPath(jobFolder, dialogue, turns.length)));) turns.push(turn);
    return turns;
  };
  return new Map([0, ...further.sort((a, b) => a - b)].map((dialogue) => [dialogue, read(dialogue)]));
}

export function writeTurn(jobFolder: string, dialogue: number, index: number, turn: Turn): void {
  writeStored(turnPath(jobFolder, dialogue, index), turn, { durable: true });
}

/** Whether the message may have reached the model. */
export function isOut({ sending, answer, isDropped }: Turn): boolean {
  return !isDropped && (answer !== undefined || (sending?.delivery ?? 'unsent') !== 'unsent');
}

/** The messages for ChatGPT that have no answer yet: at most one in each dialogue. */
export function waitingTurns(journals: Map<number, Turn[]>): Turn[] {
  return [...journals.values()].flat().filter(({ answer, isLocal, isDropped }) => !answer && !isLocal && !isDropped);
}
