// A file that no change touches may be a copy of a withheld one too. Every view refuses such a file.
import { phrase } from '../../../shared/phrases.ts';
import { digest } from '../../system/digest.ts';
import { BUILT, COINCIDENCE, isTemplateOf, SHORTEST_EXCERPT, takesOnlyCertificates } from '../snapshot/copies.ts';
import { bodyOf, sizeOf } from '../snapshot/similarity.ts';
import type { WithheldVersion } from '../snapshot/withheld-texts.ts';

export const COPY = phrase('same_as_withheld');

/** It is more than the half that makes a changed file a copy, because `dev.yml` has long resembled a withheld `prod.yml`. */
const NEARLY_ALL = 0.9;

/** Every package has these, the withheld ones too. */
const BOILERPLATE =
  /(?:^|\/)(?:(?:LICEN[CS]E|COPYING|NOTICE)(?:-[\w.]+|\.md|\.txt)?|[jt]sconfig[\w.]*\.json|\.(?:\w+ignore|editorconfig|gitattributes))$/;

/** `text` is not redacted. */
type File = { path: string; text: string; oid?: string };

export type CopyTest = {
  isCopy: (file: File) => boolean;
  /** Differs once `isCopy` may answer otherwise. */
  digest: () => string;
};

type Origin = { version: WithheldVersion; size: number };

export function copyTest(withheld: WithheldVersion[]): CopyTest {
  const versions = withheld.filter(({ path }) => !BUILT.test(path));
  // Of a large file in git, only the id is known.
  const unread = new Set(versions.flatMap(({ text, oid }) => (text === undefined && oid ? oid : [])));
  let index: Map<string, Origin[]> | undefined;

  function isCopy(file: File): boolean {
    if (versions.length === 0 || BOILERPLATE.test(file.path)) return false;
    if (file.oid && unread.has(file.oid)) return true;
    index ??= originsByLine(versions);
    const lines = bodyOf(file.text);
    const size = sizeOf(lines);
    return [...sharedLines(index, lines)].some(
      ([origin, shared]) =>
        sharesEnough(sizeOf(shared), size, origin.size) &&
        !isTemplateOf(origin.version, file) &&
        !takesOnlyCertificates(origin.version, shared),
    );
  }

  return { isCopy, digest: () => digest(versions.map(({ path, oid, text }) => [path, oid, text])) };
}

/** Nearly all of the smaller file is in the larger. If that is only a few words, they must be half of the larger too. */
function sharesEnough(shared: number, size: number, originSize: number): boolean {
  if (shared < NEARLY_ALL * Math.min(size, originSize)) return false;
  return shared >= SHORTEST_EXCERPT || shared >= Math.max(COINCIDENCE, size / 2, originSize / 2);
}

function originsByLine(versions: WithheldVersion[]): Map<string, Origin[]> {
  const index = new Map<string, Origin[]>();
  for (const version of versions) {
    const lines = bodyOf(version.text);
    // A dump has a million lines that no other file has, so these share one list.
    const alone = [{ version, size: sizeOf(lines) }];
    for (const line of lines) index.set(line, index.get(line)?.concat(alone) ?? alone);
  }
  return index;
}

function sharedLines(index: Map<string, Origin[]>, lines: string[]): Map<Origin, string[]> {
  const shared = new Map<Origin, string[]>();
  for (const line of lines) {
    for (const origin of index.get(line) ?? []) {
      if (!shared.has(origin)) shared.set(origin, []);
      shared.get(origin)?.push(line);
    }
  }
  return shared;
}
