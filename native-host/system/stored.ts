import { Failure, systemCode } from '../../shared/errors/index.ts';
import { parseJson } from '../../shared/text.ts';
import { readText, writeAtomically, type WriteOptions } from './files.ts';

/** The version of everything in the state folder. A record whose shape has changed is read with a `Migration`. */
export const FORMAT = 3;

/**
 * Brings an older record up to date, one format at a time: `from1` gives format 2, and `from2` gives today's. Leave out
 * a step that changes nothing. A plain function is a `from1`. Nothing is written back until the record next changes.
 */
export type Migration<T> = ((old: never) => T) | { from1?: (old: never) => unknown; from2?: (old: never) => T };

export function migrated<T>(value: unknown, format: number, migration: Migration<T> = {}): T {
  const steps = typeof migration === 'function' ? [migration] : [migration.from1, migration.from2];
  return steps.slice(format - 1).reduce((old, step) => (step ? step(old as never) : old), value) as T;
}

export function checkFormat(path: string, format: unknown): void {
  if (typeof format === 'number' && format > FORMAT) {
    throw new Failure('newer_format', `${path} has format ${format}, and this dualbrain reads format ${FORMAT}.`);
  }
}

/** Reads a record that only dualbrain writes. Files that people edit go through `editable.ts`. */
export function readStored<T extends object>(path: string, migration?: Migration<T>): T | undefined {
  const stored = readWithFormat(path);
  return stored && migrated(stored.record, stored.format, migration);
}

/** Reads the one field that a record must have. `migration` is for that field's value. */
export function readStoredField<T>(path: string, field: string, migration?: Migration<T>): T | undefined {
  const stored = readWithFormat(path);
  if (!stored) return undefined;
  const value = stored.record[field];
  if (value === undefined || value === null) throw damaged(path);
  return migrated(value, stored.format, migration);
}

function readWithFormat(path: string): { format: number; record: Record<string, unknown> } | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const { format, ...record } = (parseJson(text) ?? {}) as Record<string, unknown>;
  if (typeof format !== 'number' || format < 1) throw damaged(path);
  checkFormat(path, format);
  return { format, record };
}

const damaged = (path: string): Failure => new Failure('damaged_record', `${path} is damaged, perhaps by a power cut.`);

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
