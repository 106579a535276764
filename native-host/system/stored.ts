import { Failure, systemCode } from '../../shared/errors/index.ts';
import { parseJson } from '../../shared/text.ts';
import { readText, writeAtomically, type WriteOptions } from './files.ts';

/** The version of everything in the state folder. A record whose shape has changed is read with a `Migration`. */
export const FORMAT = 2;

/** Turns a record of format 1 into today's. Nothing is written back until the record next changes. */
export type Migration<T> = (old: never) => T;

export function checkFormat(path: string, format: unknown): void {
  if (typeof format === 'number' && format > FORMAT) {
    throw new Failure('newer_format', `${path} has format ${format}, and this dualbrain reads format ${FORMAT}.`);
  }
}

/** Reads a record that only dualbrain writes. Files that people edit go through `editable.ts`. */
export function readStored<T extends object>(path: string, migrate?: Migration<T>): T | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const parsed = parseJson(text);
  if (!parsed) throw new Failure('damaged_record', `${path} is damaged, perhaps by a power cut.`);
  const { format, ...record } = parsed as { format?: unknown };
  checkFormat(path, format);
  return migrate && format === 1 ? migrate(record as never) : (record as T);
}

/** For records that are written without waiting for the disk, and that are better lost than in the way. */
export function peekStored<T extends object>(path: string): T | undefined {
  try {
    return readStored<T>(path);
  } catch (error) {
    return unlessDamaged(error);
  }
}

export function unlessDamaged(error: unknown): undefined {
  if (systemCode(error) !== 'damaged_record') throw error;
}

export function writeStored(path: string, record: object, options?: WriteOptions): void {
  writeAtomically(path, JSON.stringify({ format: FORMAT, ...record }), options);
}
