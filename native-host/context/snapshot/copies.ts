// A changed file is a copy if half of it comes from one withheld file, if it gains an excerpt of one that is not source, or
// if one was moved to it. git's own detection is not enough: it passes over untracked and ignored files, and over origins
// outside the folder that it is asked about.
import { groupBy } from '../../../shared/group-by.ts';
import { phrase } from '../../../shared/phrases.ts';
import { addKnownSecrets } from '../../guard/known-secrets.ts';
import { isCodeName } from '../../guard/languages.ts';
import type { Withheld } from '../../guard/policy.ts';
import { withheldOnDisk } from '../../guard/withheld-files.ts';
import { isTemplate, sensitiveKind } from '../../guard/withheld-names.ts';
import { filesWith } from '../git/objects.ts';
import type { LoadedChange, Side } from './sides.ts';
import { bodyOf, linesOf, newLinesOf, sizeOf } from './similarity.ts';
import {
  type GuardedBase,
  MAX_COMPARED_BYTES,
  textsInGit,
  type WithheldVersion,
  withheldVersions,
} from './withheld-texts.ts';

/** Two files share fewer characters than this by chance. */
export const COINCIDENCE = 8;
/** A smaller part of a withheld file says nothing of where a text came from. */
export const SHORTEST_EXCERPT = 200;
/** Each line slows a search of the whole repository. */
const MAX_SEARCHED = 20;

/** A bundle holds each new source file, and is not where that came from. */
export const BUILT = /(?:^|\/)(?:dist|build|out|target|\.next)\//;
/** The blocks of a PEM file that may be keys, and a key that OpenSSL has printed as numbers. */
const NOT_PUBLIC = /-----BEGIN (?!CERTIFICATE|PUBLIC KEY|X509 CRL)[^]*?(?:-----END|$)|Private-Key:[^]*/g;

/** `base` is the tree of `commit`, and `withheld` holds those of the changed paths that are. */
type CopyContext = GuardedBase & { commit: string | null; withheld: Map<string, Withheld> };

/** `written` is set for a version that the change itself writes. */
type Origin = WithheldVersion & { written?: 'added' | 'edited' };

/** A changed file that may be shown. `side` is its new version, or its old one if it is deleted. */
type Candidate = { change: LoadedChange; side: Side; lines: string[]; size: number; had: Set<string> };

/** `shared` has the candidate's lines that the origin has too, and `taken` those of them that are new in the candidate. */
type Match = { file: Candidate; origin: Origin; originSize: number; shared: string[]; taken: string[] };

/** The changes that move or copy content between a withheld name and an allowed one. None of them is excused. */
export async function findCopies(around: CopyContext, changes: LoadedChange[]): Promise<Map<string, Withheld>> {
  const allowed = changes.filter(({ path }) => !around.withheld.has(path));
  const origins = await originsOf(around, changes, allowed.some(mayGainExcerpt));
  if (origins.length === 0) return new Map();
  // A file that copies only a secret from one of them is shown, with that masked.
  addKnownSecrets(origins);

  const likely = origins.flatMap(copyFinder(allowed.flatMap(candidateOf)));
  const copies = new Map<string, Withheld>();
  for (const copy of await withoutBoilerplate(around, likely)) {
    const { path } = copy.file.change;
    if (!copies.has(path)) copies.set(path, ruleFor(copy, around));
  }
  return copies;
}

/** Large files on disk are slow to read, so they count only `withLarge`. */
async function originsOf(around: CopyContext, changes: LoadedChange[], withLarge: boolean): Promise<Origin[]> {
  const changed = changes.flatMap((change) => versionsIn(change, around.withheld.get(change.path)));
  const small = await withheldVersions(around, MAX_COMPARED_BYTES);
  const large: Origin[] = withLarge ? withheldOnDisk(around.repository.root) : [];

  const origins = [...changed];
  const known = new Set(changed.map(({ text }) => text));
  for (const version of [...small, ...large]) {
    if (version.gone || version.text === undefined || !known.has(version.text)) origins.push(version);
    known.add(version.text);
  }
  return origins;
}

function versionsIn({ path, before, after }: LoadedChange, rule: Withheld | undefined): Origin[] {
  const versions: Origin[] = [];
  if (rule && before) versions.push({ ...rule, path, text: before.text, oid: before.oid, gone: !after });
  if (rule && after) versions.push({ ...rule, path, text: after.text, written: before ? 'edited' : 'added' });
  return versions;
}

const mayGainExcerpt = (change: LoadedChange): boolean => sizeOf(newLinesOf(change)) >= SHORTEST_EXCERPT;

function candidateOf(change: LoadedChange): Candidate[] {
  const { before, after } = change;
  const side = after ?? before;
  const lines = bodyOf(side?.text);
  if (!side || lines.length === 0) return [];
  return [{ change, side, lines, size: sizeOf(lines), had: new Set(after ? bodyOf(before?.text) : []) }];
}

/** Gives the copies of any withheld file among `files`. */
function copyFinder(files: Candidate[]): (origin: Origin) => Match[] {
  const byId = groupBy(files, ({ side }) => side.oid);
  const byLine = groupBy(
    files.flatMap((file) => file.lines.map((line) => ({ line, file }))),
    ({ line }) => line,
  );
  return (origin) => {
    // Of a large file in git, only the id is known.
    const isUnread = origin.text === undefined;
    const lines = isUnread ? (byId.get(origin.oid ?? '')?.[0]?.lines ?? []) : bodyOf(origin.text);
    const originSize = sizeOf(lines);
    const holders = groupBy(
      lines.flatMap((line) => byLine.get(line) ?? []),
      ({ file }) => file,
    );
    const matches = [...holders].map(([file, found]): Match => {
      const shared = found.map(({ line }) => line);
      return { file, origin, originSize, shared, taken: shared.filter((line) => !file.had.has(line)) };
    });
    return matches.filter((match) => isCopy(match) && !isMeantToBeAlike(match));
  };
}

function isCopy({ file, origin, originSize, ...lines }: Match): boolean {
  // A deleted file matters only if it was moved to a withheld name.
  if (!file.change.after && origin.written !== 'added') return false;
  const [shared, taken] = [sizeOf(lines.shared), sizeOf(lines.taken)];
  const lacked = originSize - (shared - taken);
  const takesHalfOfOrigin = taken > 0 && taken >= lacked / 2;

  const isMoved = takesHalfOfOrigin && origin.gone === true;
  const isDuplicate = takesHalfOfOrigin && shared >= Math.max(COINCIDENCE, file.size / 2);
  // Programs share many ordinary lines, so those tell of a copy only if they are half of the file.
  const isTelling = !isCodeName(origin.path) || taken >= file.size / 2;
  const isExcerpt = taken >= SHORTEST_EXCERPT && isTelling && !BUILT.test(origin.path);
  return isMoved || isDuplicate || isExcerpt;
}

function isMeantToBeAlike(match: Match): boolean {
  const { file, origin, shared } = match;
  return isTemplateOf(origin, file.side) || isEditedTogether(match) || takesOnlyCertificates(origin, shared);
}

/** `.env.example` resembles `.env`, but must not be the committed file under a new name. Redaction cannot tell what `.brainignore` withholds. */
export function isTemplateOf(origin: WithheldVersion, side: { path: string; oid?: string }): boolean {
  if (origin.gone || (origin.oid && origin.oid === side.oid)) return false;
  return sensitiveKind(origin.path) !== undefined && isTemplate(side.path) && !isCodeName(side.path);
}

/** `dev.yml` and a withheld `prod.yml` were alike before, and the change adds the same lines to both. */
function isEditedTogether({ file, origin, shared, taken }: Match): boolean {
  const sharedBefore = sizeOf(shared) - sizeOf(taken);
  return origin.written === 'edited' && sharedBefore > sizeOf([...file.had]) / 2;
}

/** A `.pem` file is withheld for its keys. The certificates beside them are public, and are often copied out. */
export function takesOnlyCertificates({ path, text }: WithheldVersion, shared: string[]): boolean {
  if (!/\.pem$/i.test(path) || !text?.includes('-----BEGIN ')) return false;
  const keys = new Set(linesOf(text.match(NOT_PUBLIC)?.join('\n')));
  return !shared.some((line) => keys.has(line));
}

/** A copy gives nothing away if every line that it takes already stands in committed files that may be shown. */
async function withoutBoilerplate(around: CopyContext, likely: Match[]): Promise<Match[]> {
  const { repository, commit, base, policy, withheld } = around;
  const isDeleted = ({ file }: Match): boolean => !file.change.after;
  const longestOf = ({ taken }: Match): string => taken.reduce((a, b) => (b.length > a.length ? b : a));
  const searched = [...new Set(likely.filter((copy) => !isDeleted(copy)).map(longestOf))].slice(0, MAX_SEARCHED);
  if (searched.length === 0) return likely;

  const holders = await filesWith(repository, commit, searched.join('\n')).catch(() => []);
  const files = holders.flatMap((path) => {
    const entry = base.get(path);
    return entry && !policy(path) && !withheld.has(path) ? { ...entry, path } : [];
  });
  const open = new Set([...(await textsInGit(repository, files)).values()].flatMap(linesOf));
  return likely.filter((copy) => isDeleted(copy) || copy.taken.some((line) => !open.has(line)));
}

function ruleFor({ file, origin }: Match, { policy }: CopyContext): Withheld {
  // A file on disk was listed without git, and so without knowing how old its rule is.
  const { reason } = policy(origin.path) ?? origin;
  return { reason: phrase(file.change.after ? 'copied_from' : 'renamed_to', origin.path, reason), excused: false };
}
