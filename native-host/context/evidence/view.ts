import { join } from 'node:path';
import { phrase } from '../../../shared/phrases.ts';
import { isPlainUtf8 } from '../../system/decode.ts';
import { isDataFile } from '../../guard/data-files.ts';
import { decodeAt } from '../../guard/encodings.ts';
import { createPolicy, type Policy } from '../../guard/policy.ts';
import {
  allowedPath,
  allowedRealPath,
  type Bounds,
  NOT_TEXT,
  readRegularFile,
  type Refused,
} from '../../guard/read-file.ts';
import { withheldOnDisk } from '../../guard/withheld-files.ts';
import { type Displayed, displayTogether } from '../display/display.ts';
import { folderFiles, ignoredIn } from '../git/folder-files.ts';
import { hasBinaryName } from '../snapshot/file-kinds.ts';
import { COPY, type CopyTest, copyTest } from './unchanged-copies.ts';

/** A file's text, redacted whole, or why it cannot be had. */
export type Content = Displayed | Refused;

/** What is known of a file without reading it. It has an `oid` only if `read` would give that very blob, redacted. */
export type StoredFile = { isLink?: boolean; oid?: string; size?: number };

/** The files that a model may look at. Paths start at the top folder. */
export type View = {
  /** The path that a name leads to, if the guard allows it. */
  locate(named: string): Promise<{ path: string } | Refused>;
  /** Whether the guard allows a path by name, be there a file or not. */
  allows(path: string): boolean;
  /** Every file that it allows. */
  paths(): string[];
  /** Takes paths from `locate`, `paths` or `mayContain`. */
  read(paths: string[]): Promise<Content[]>;
  /** Narrows a search. It may go by unredacted text, so it must never show in a result. */
  mayContain(text: string): Promise<string[]>;
  /** The raw text of unchanged files, in the order given, up to `bytes` in all. Like `mayContain`, it only narrows a search. */
  peek(paths: string[], bytes: number): Promise<Map<string, string>>;
  /** Only git can tell. */
  stored?(paths: string[]): Promise<Map<string, StoredFile>>;
  /** Differs once other files may be copies of withheld ones. What `stored` gives an id for may be cached until then. */
  withheldDigest?(): Promise<string>;
  /** The latest commits that touched a path, each with its date and message. Only git has any. */
  log?(path: string): Promise<string[]>;
};

/** `path` is what a model is told, and `file` is absolute. `isCopy` gets the text before it is redacted. */
export function contentOf(
  path: string,
  file: string,
  bytes: Buffer | Refused,
  isCopy?: (text: string) => boolean,
): Content {
  if ('refused' in bytes) return bytes;
  const decoded = hasBinaryName(path) && !isPlainUtf8(bytes) ? undefined : decodeAt(file, bytes);
  if (!decoded) return { refused: NOT_TEXT };
  return isCopy?.(decoded.text) ? { refused: COPY } : (displayTogether(path, [decoded])[0] as Displayed);
}

export function allowedAmong(bounds: Bounds, policy: Policy, paths: string[]): string[] {
  // Resolving each of a large repository's paths is slow, and needed only where a part of it is out of bounds.
  const whole = bounds.top === bounds.root;
  return paths.filter((path) => (whole ? !policy(path) : 'path' in allowedPath(bounds, policy, path)));
}

/** A folder outside git, as it is on disk. */
export function folderView(root: string): View {
  const bounds = { top: root, root };
  const guarded = createPolicy(root);
  const ignored = ignoredIn(root);
  const policy: Policy = (path) =>
    guarded(path) ?? (ignored(path) ? { reason: phrase('ignored'), excused: true } : undefined);
  const paths = (): string[] => allowedAmong(bounds, policy, folderFiles(root));
  const read = (path: string): Buffer | Refused => readRegularFile(join(root, path));
  let copies: CopyTest | undefined;
  function show(path: string): Content {
    const { isCopy } = (copies ??= copyTest(withheldOnDisk(root)));
    const content = contentOf(path, join(root, path), read(path), (text) => isCopy({ path, text }));
    return 'text' in content && isDataFile(path, content.text) ? { refused: phrase('untracked_data') } : content;
  }
  const holds = (bytes: Buffer | Refused, text: string): boolean => !('refused' in bytes) && bytes.includes(text);
  async function peek(wanted: string[], bytes: number): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    let left = bytes;
    for (const path of wanted) {
      if (left <= 0) break;
      const content = read(path);
      if ('refused' in content) continue;
      texts.set(path, content.toString('latin1'));
      left -= content.length;
    }
    return texts;
  }
  return {
    peek,
    locate: async (named) => allowedRealPath(bounds, policy, named),
    allows: (path) => 'path' in allowedPath(bounds, policy, path),
    paths,
    read: async (wanted) => wanted.map(show),
    mayContain: async (text) => paths().filter((path) => holds(read(path), text)),
  };
}
