import { readFileSync } from 'node:fs';
import type { ZodType } from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { decode, holdsUndecoded } from './decode.ts';
import { ifPresent, retryWhileInUse, writeAtomically } from './files.ts';
import { editJsonc, parseJsonc } from './jsonc.ts';
import { statePath } from './paths.ts';
import { checkFormat, FORMAT } from './stored.ts';

/** A JSON file in the state folder that people may also edit by hand. Only this user can read it. */
export type EditableFile<T> = {
  /** Reads the file anew, so that a change applies with no restart. */
  read(): T;
  /** Sets one value, or removes it if `undefined`. Nothing is written unless the whole file is then valid. */
  set(keys: string[], value: unknown): void;
};

export function editableFile<T>(name: string, schema: ZodType<T>): EditableFile<T> {
  function load(): string {
    const bytes = ifPresent(() => retryWhileInUse(() => readFileSync(statePath(name))));
    if (!bytes) return `{\n  "format": ${FORMAT}\n}\n`;
    const { text } = decode(bytes);
    const line = text.split('\n').findIndex(holdsUndecoded) + 1;
    if (line > 0)
      throw new Failure('bad_settings', `Line ${line} of ${statePath(name)} is not UTF-8.`, 'Save it as UTF-8.');
    return text;
  }

  function validate(text: string, fix?: string): T {
    const path = statePath(name);
    const { format, ...values } = parseJsonc(path, text);
    checkFormat(path, format);
    const parsed = schema.safeParse(values);
    if (parsed.success) return parsed.data;
    const problems = parsed.error.issues.map(({ path: keys, message }) =>
      keys.length > 0 ? `${keys.join('.')}: ${message}` : message,
    );
    throw new Failure('bad_settings', `${problems.join('. ')} (in ${path}).`, fix);
  }

  return {
    read: () => validate(load()),
    set(keys, value) {
      const text = editJsonc(load(), keys, value);
      validate(text, 'Nothing was changed.');
      writeAtomically(statePath(name), text, { durable: true });
    },
  };
}
