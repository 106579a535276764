// Checks a finding's file, line and quote against the reviewed code.
import type { Finding } from '../../../shared/job.ts';
import { lineInFile, type LineMap } from '../../context/display/display.ts';
import type { ChangedFile } from '../../context/snapshot/changed-files.ts';
import { QuotedText, readingsOf } from './quotes.ts';

/** Anything shorter, such as `return null;`, could stand in another file by chance. */
const TELLING_QUOTE = 16;

/** The version of a file that does not exist. */
export const ABSENT = 'absent';

/** `version` differs wherever the content does. A side that cannot be shown is missing. */
export type CodeFile = { version: string; before?: string; after?: string; oldLineMap?: LineMap; newLineMap?: LineMap };

export type ReviewedCode = {
  /** The files of the change that can be shown. */
  changed: Pick<ChangedFile, 'path' | 'oldPath' | 'status'>[];
  /** Files whose edits are no part of the review, since they are not staged or committed. */
  leftOut: string[];
  /** The files that findings may be about. */
  files: Map<string, CodeFile>;
};

export type Location = Pick<Finding, 'file' | 'line' | 'verified' | 'removed'>;

export type Locate = (claim: Pick<Finding, 'file' | 'line' | 'quote'>) => Location;

export function locatorFor({ files, changed }: ReviewedCode): Locate {
  const read = new Map<string, QuotedText[]>();

  function find(file: string, readings: string[][], line: number | null): Location | undefined {
    const { after = '', before = '' } = files.get(file) ?? {};
    const sides = read.get(file) ?? [new QuotedText(after), new QuotedText(before)];
    read.set(file, sides);
    const [now, then] = sides.map((side) => side.find(readings, line));
    if (now) return { file, line: now, verified: true };
    return then ? { file, line: then, verified: true, removed: true } : undefined;
  }

  return (claim) => {
    const { name, line: suffix } = withoutLine(claim.file);
    const line = claim.line ?? suffix;
    const readings = readingsOf(claim.quote);
    const named = pathsMeantBy(claim.file, changed)
      .map((file) => find(file, readings, line))
      .find(Boolean);
    if (named) return named;
    const telling = readings.filter((pieces) => pieces.join('').length >= TELLING_QUOTE);
    const [only, another] = telling.length > 0 ? changed.flatMap(({ path }) => find(path, telling, line) ?? []) : [];
    if (only && !another) return only;
    const file = pathsMeantBy(claim.file, changed).find((path) => files.get(path)?.after !== undefined);
    return { file: file ?? name, line, verified: false };
  };
}

/** A location counts the lines that a model is shown. For a notebook or a wrapped line, the file's own are others. */
export function fileLineOf({ file, line, removed }: Location, { files }: ReviewedCode): number | undefined {
  const lineMap = files.get(file)?.[removed ? 'oldLineMap' : 'newLineMap'];
  return lineMap && line !== null ? lineInFile(lineMap, line) : undefined;
}

function withoutLine(given: string): { name: string; line: number | null } {
  const [, name = given, line] = /^(.+):(\d{1,9})(?:-\d+)?$/.exec(given) ?? [];
  return { name, line: line ? Number(line) : null };
}

/** The paths that a name may mean: models add `./`, a diff's `b/` or the workspace's own path, and drop folders. */
export function pathsMeantBy(given: string, changed: ReviewedCode['changed']): string[] {
  const plain = withoutLine(given).name.replaceAll('\\', '/').replace(/^\.\//, '');
  const exact = changed.filter(({ path, oldPath }) => [given, plain].includes(path) || oldPath === plain);
  const similar = changed.filter(({ path }) => path.endsWith(`/${plain}`) || plain.endsWith(`/${path}`));
  const [first, last] = [exact, similar].map((group) => group.map(({ path }) => path)) as [string[], string[]];
  // An absolute name of a changed file gives way to its path in the repository.
  return [...new Set(plain.startsWith('/') ? [...last, plain] : [...first, plain, ...last])].filter(Boolean);
}
