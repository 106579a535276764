// A job's messages and answers, each durable before anything acts on it.
import { join } from 'node:path';
import { readStored, writeStored } from '../system/stored.ts';
import type { Answer, TurnState } from '../models/model.ts';
import type { Message } from './messages.ts';

export type Turn = Message & {
  sending?: TurnState;
  /** It has no `chat` if a person carried the message to a chat that dualbrain does not know. */
  answer?: Omit<Answer, 'chat'> & { chat?: object };
};

const turnPath = (folder: string, index: number): string => join(folder, `turn-${index + 1}.json`);

export function readTurns(folder: string): Turn[] {
  const turns: Turn[] = [];
  for (let turn; (turn = readStored<Turn>(turnPath(folder, turns.length)));) turns.push(turn);
  return turns;
}

export function writeTurn(folder: string, index: number, turn: Turn): void {
  writeStored(turnPath(folder, index), turn, { durable: true });
}

/** Whether the message may have reached the model. */
export function isOut({ sending, answer }: Turn): boolean {
  return answer !== undefined || (sending?.delivery ?? 'unsent') !== 'unsent';
}
