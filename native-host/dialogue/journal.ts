// A dialogue's messages and answers, each durable before anything acts on it. A job's first dialogue keeps its journal
// in the job's folder, and each further one in a folder below that.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mayBeOut } from '../../shared/delivery.ts';
import { Failure } from '../../shared/errors/index.ts';
import type { Stage } from '../../shared/stages.ts';
import { jobPath, type JobRecord } from '../jobs/store.ts';
import type { Answer, ModelChoice, TurnState } from '../models/model.ts';
import { listFolder } from '../system/files.ts';
import { peekStored, writeStored } from '../system/stored.ts';
import type { Message } from './messages.ts';

export type Turn = Message & {
  /** Says which of the job's messages it is. */
  about?: Stage[];
  /** The model and effort that were asked for. */
  choice?: ModelChoice;
  /** The chat that it goes on in, if it is not for a new one. Null for a chat that only the person knows. */
  link?: string | null;
  /** The effort that the page showed when it was sent. */
  effort?: string;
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

/**
 * The turns of each of a job's dialogues, by its number. A turn that is gone would be sent again, so they are checked
 * against the job's own count, which is raised before a message goes.
 */
export function readJournals({ id, messages }: JobRecord): Map<number, Turn[]> {
  const jobFolder = jobPath(id);
  const further = listFolder(jobFolder).flatMap((name) => /^dialogue-(\d+)$/.exec(name)?.slice(1).map(Number) ?? []);
  const dialogues = [0, ...further.sort((a, b) => a - b)];
  const journals = new Map(dialogues.map((dialogue) => [dialogue, readTurns(jobFolder, dialogue)]));
  if (countSent(journals) < messages) throw new Failure('damaged_journal');
  return journals;
}

function readTurns(jobFolder: string, dialogue: number): Turn[] {
  const turns: Turn[] = [];
  for (;;) {
    const path = turnPath(jobFolder, dialogue, turns.length);
    if (!existsSync(path)) return turns;
    const turn = peekStored<Turn>(path);
    if (!turn?.marker) throw new Failure('damaged_journal');
    turns.push(turn);
  }
}

export const countSent = (journals: Map<number, Turn[]>): number => [...journals.values()].flat().filter(isOut).length;

export function writeTurn(jobFolder: string, dialogue: number, index: number, turn: Turn): void {
  writeStored(turnPath(jobFolder, dialogue, index), turn, { durable: true });
}

/** Whether the message may have reached the model. */
export function isOut({ sending, answer, isDropped }: Turn): boolean {
  return !isDropped && (answer !== undefined || mayBeOut(sending));
}

/** The messages for ChatGPT that have no answer yet: at most one in each dialogue. */
export function waitingTurns(journals: Map<number, Turn[]>): Turn[] {
  return [...journals.values()].flat().filter(({ answer, isLocal, isDropped }) => !answer && !isLocal && !isDropped);
}
