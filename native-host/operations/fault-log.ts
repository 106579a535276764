// A log of dualbrain's own faults, so that an `internal` error can be diagnosed. All of it is redacted.
import { randomBytes } from 'node:crypto';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { inspect } from 'node:util';
import { describeError, type ErrorInfo } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { parseJson } from '../../shared/text.ts';
import { redact } from '../guard/redact.ts';
import { readText, writeAtomically } from '../system/files.ts';
import { statePath } from '../system/paths.ts';

/** The build's source maps are read only here: letting Node load them would slow every start. */
function withSourcePlaces(stack: string): string {
  return stack.replaceAll(
    /((?:[A-Z]:)?[\\/][^()\n]*?\.js):(\d+):(\d+)/g,
    (place, file: string, line: string, column: string) => {
      const map = parseJson(readText(`${file}.map`) ?? '') as SourceMapPayload | undefined;
      const entry = map && new SourceMap(map).findEntry(Number(line) - 1, Number(column) - 1);
      return entry && 'originalSource' in entry
        ? `${entry.originalSource.replace(/^(?:\.\.\/)+/, '')}:${entry.originalLine + 1}`
        : place;
    },
  );
}

export function logText(text: string): string {
  return redact(withSourcePlaces(text));
}

/** For a fault outside a worker. Gives the error with the place of its log. */
export function logFault(thrown: unknown): ErrorInfo {
  const { code, message: words } = describeError(thrown);
  const message = redact(words);
  const path = statePath('logs', `${randomBytes(8).toString('hex')}.log`);
  try {
    writeAtomically(path, logText(`dualbrain ${VERSION}, Node ${process.version}\n${inspect(thrown)}\n`));
    return { code, message: `${message} The log is ${path}` };
  } catch {
    return { code, message };
  }
}
