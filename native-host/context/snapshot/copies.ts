// A changed file is a copy if half of it comes from one withheld file. git's own detection of copies is not enough: it
// passes over untracked and ignored files, and over origins outside the folder that it is asked about.
import { phrase } from '../../../shared/phrases.ts';
import { addKnownSecrets } from '../../guard/known-secrets.ts';
import { isCodeName } from '../../guard/languages.ts';
import type { Withheld } from '../../guard/policy.ts';
import { withheldOnDisk } from '../../guard/withheld-files.ts';
import { isTemplate, sensitiveKind } from '../../guard/withheld-names.ts';
import { filesWith } from '../git/objects.ts';
import type { LoadedChange, Side } from './sides.ts';
import { linesOf, newLinesOf, similarityIndex } from './similarity.ts';
import {
  type GuardedBase,
  MAX_COMPARED_BYTES,
  textsInGit,
  type WithheldVersion,
  withheldVersions,
} from './withheld-texts.ts';

/** Two new files as short as this may be equal by chance. */
const COINCIDENCE = 16;

/** Less than this says nothing of where a file came from, unless it is half of the withheld one. */
const SHORTEST_EXCERPT = 200;
/** A bundle holds each new source file, and is not where that came from. */
const BUILT = /(?:^|\/)(?:dist|build|out|target|\.next)\//;

/** The blocks of a PEM file that may be keys, and a key that OpenSSL has printed as numbers. */
const NOT_PUBLIC = /-----BEGIN (?!CERTIFICATE|PUBLIC KEY|X509 CRL)[^]*?(?:-----END|$)|Private-Key:[^]*/g;

/** Each line slows a search of the whole repository. */
const MAX_SEARCHED = 20;

/** `base` is the tree of `commit`, and `withheld` holds those of the changed paths that are. */
type CopyContext = GuardedBase & { commit: string | null; withheld: Map<string, Withheld> };

/** `isNew`: no commit before the change has this version. */
type Origin = WithheldVersion & { isNew: boolean };

/** A changed file that is much like withheld content. `side` is its new version, or its old one if it is deleted. */
type Likely = { change: LoadedChange; side: Side; origin: Origin };

/** How much a changed file and a withheld one have in common: as a share of each, and in characters. */
type Overlap = { ofFile: number; ofOrigin: number; length: number };

function isCopy({ ofFile, ofOrigin, length }: Overlap, origin: Origin): boolean {
  // A file that is moved stays withheld, however much is added to it.
  if (ofOrigin >= 0.5) return ofFile >= 0.5 || origin.gone === true;
  return ofFile >= 0.5 && length >= SHORTEST_EXCERPT && !BUILT.test(origin.path);
}

/** The changes that move or copy content between a withheld name and an allowed one. */
export async function findCopies(around: CopyContext, changes: LoadedChange[]): Promise<Map<string, Withheld>> {
  const origins = await originsOf(around, changes);
  // A file that copies only a secret from one of them is shown, with that masked.
  addKnownSecrets(origins);
  const allowed = changes.filter(({ path }) => !around.withheld.has(path));
  const likely = [...amongSmall(around, allowed, origins), ...amongAnySize(around, allowed, origins)];

  const copies = new Map<string, Withheld>();
  for (const copy of await withoutBoilerplate(around, likely.filter(isConvincing))) {
    if (!copies.has(copy.change.path)) copies.set(copy.change.path, ruleFor(copy, around));
  }
  return copies;
}

async function originsOf(around: CopyContext, changes: LoadedChange[]): Promise<Origin[]> {
  const changed = changes.flatMap(({ path, before, after }) => {
    const rule = around.withheld.get(path);
    return [before, after].flatMap((side): Origin[] =>
      rule && side ? [{ ...rule, path, oid: side.oid, text: side.text, gone: !after, isNew: side === after }] : [],
    );
  });
  const texts = new Set(changed.flatMap(({ text }) => text ?? []));
  const others = (await withheldVersions(around, MAX_COMPARED_BYTES))
    .filter(({ text, gone }) => gone || text === undefined || !texts.has(text))
    .map((version) => ({ ...version, isNew: version.oid === undefined }));
  return [...changed, ...others];
}

/** Compares every changed file with the withheld ones that are small enough to index. An exact copy comes first. */
function amongSmall({ withheld, base }: CopyContext, changes: LoadedChange[], origins: Origin[]): Likely[] {
  const byId = new Map(origins.toReversed().map((origin) => [origin.oid, origin]));
  const alike = similarityIndex(origins, ({ text }) => text ?? '');
  function originsFor(side: Side | undefined): Origin[] {
    if (!side?.text?.trim()) return [];
    const near = alike(side.text).filter(({ item, ofItem, ofText, length }) =>
      isCopy({ ofFile: ofText, ofOrigin: ofItem, length }, item),
    );
    return [byId.get(side.oid) ?? [], near.map(({ item }) => item)].flat();
  }
  const isAdded = ({ path }: Origin): boolean => withheld.has(path) && !base.has(path);

  return changes.flatMap((change) => {
    const { before, after } = change;
    const earlier = originsFor(before);
    // A deleted file may have been moved to a withheld name.
    const found = after
      ? originsFor(after).filter((origin) => !isSibling(change, origin, earlier))
      : earlier.filter(isAdded);
    return found.map((origin) => ({ change, side: (after ?? before) as Side, origin }));
  });
}

/** Large files are slow to read, so they are compared only with what is new or rewritten, as a fixture cut from a dump is. */
function amongAnySize({ repository }: CopyContext, changes: LoadedChange[], small: Origin[]): Likely[] {
  const fresh = changes.filter(isMostlyNew);
  if (fresh.length === 0) return [];
  const texts = new Set(small.map(({ text }) => text));
  const large = withheldOnDisk(repository.root).filter(({ text }) => !texts.has(text));
  const origins: Origin[] = [...small, ...large.map((file) => ({ ...file, isNew: true }))];
  if (origins.length === 0) return [];
  const takenFrom = similarityIndex(fresh, ({ after }) => after?.text ?? '');
  return origins.flatMap((origin) =>
    takenFrom(origin.text ?? '')
      .filter(({ ofItem, ofText, length }) => isCopy({ ofFile: ofItem, ofOrigin: ofText, length }, origin))
      .map(({ item: change }) => ({ change, side: change.after as Side, origin })),
  );
}

function isMostlyNew(change: LoadedChange): boolean {
  const { before, after } = change;
  if ((after?.text?.length ?? 0) < SHORTEST_EXCERPT) return false;
  return !before || newLinesOf(change).length > linesOf(after?.text).length / 2;
}

/** A file that resembled a withheld one before the change is no copy of it, unless it takes most of the lines it lacked. */
function isSibling({ before, after }: LoadedChange, origin: Origin, earlier: Origin[]): boolean {
  if (!earlier.some(({ path }) => path === origin.path)) return false;
  // The change may add the same lines to both. What the withheld file had before is another origin.
  if (origin.isNew && origin.oid !== undefined) return true;
  const [had, has] = [new Set(linesOf(before?.text)), new Set(linesOf(after?.text))];
  const lacked = linesOf(origin.text).filter((line) => !had.has(line));
  return lacked.filter((line) => has.has(line)).length <= lacked.length / 2;
}

function isConvincing({ origin, side }: Likely): boolean {
  if (takesNoKeyFrom(origin, side)) return false;
  if (origin.gone) return true;
  if (isTemplateOf(origin, side)) return !origin.isNew && origin.oid === side.oid;
  return !origin.isNew || (origin.text ?? '').length > COINCIDENCE;
}

/** A `.pem` file is withheld for its keys. The certificates beside them are public, and are often copied out. */
function takesNoKeyFrom({ path, text }: Origin, side: Side): boolean {
  if (!/\.pem$/i.test(path) || !text?.includes('-----BEGIN ')) return false;
  const keys = new Set(linesOf(text.match(NOT_PUBLIC)?.join('\n')));
  return !linesOf(side.text).some((line) => keys.has(line));
}

/** `.env.example` is meant to resemble `.env`. What `.brainignore` withholds has no templates: redaction cannot tell it. */
function isTemplateOf(origin: Origin, { path }: Side): boolean {
  return sensitiveKind(origin.path) !== undefined && isTemplate(path) && !isCodeName(path);
}

/** A likeness says nothing if every line in common already stands in committed files that may be shown. */
async function withoutBoilerplate(around: CopyContext, likely: Likely[]): Promise<Likely[]> {
  const { repository, commit, base, policy } = around;
  const doubtful = likely.filter(
    ({ change, side, origin }) => change.after && !(origin.gone && origin.oid === side.oid),
  );
  const shared = new Map(doubtful.slice(0, MAX_SEARCHED).map((copy) => [copy, sharedLines(copy)]));
  const longest = [...shared.values()].flatMap((lines) => lines.slice(0, 1));
  if (longest.length === 0) return likely;

  const holders = await filesWith(repository, commit, longest.join('\n')).catch(() => []);
  const files = holders.flatMap((path) => {
    const entry = base.get(path);
    return entry && !policy(path) && !around.withheld.has(path) ? { ...entry, path } : [];
  });
  const open = new Set([...(await textsInGit(repository, files)).values()].flatMap(linesOf));
  return likely.filter((copy) => {
    const lines = shared.get(copy) ?? [];
    return lines.length === 0 || lines.some((line) => !open.has(line));
  });
}

/** The longest first. */
function sharedLines({ side, origin }: Likely): string[] {
  const withheld = new Set(linesOf(origin.text));
  return linesOf(side.text)
    .filter((line) => withheld.has(line))
    .sort((a, b) => b.length - a.length);
}

function ruleFor({ change: { before, after }, side, origin }: Likely, { policy }: CopyContext): Withheld {
  const relation = after ? 'copied_from' : 'renamed_to';
  // Any edit on the way is a part of the change that nobody saw, unless it only turns `.env` into its template.
  const isUnedited = origin.oid === side.oid && !(before && after);
  const excused = origin.excused && (isUnedited || isTemplateOf(origin, side));
  // A file on disk was listed without git, and so without knowing how old its rule is.
  const { reason } = policy(origin.path) ?? origin;
  return { reason: phrase(relation, origin.path, reason), excused };
}
