// git's own detection of copies is not enough: it passes over untracked and ignored files, and over origins outside
// the folder that it is asked about.
import { phrase } from '../../../shared/phrases.ts';
import { addKnownSecrets } from '../../guard/known-secrets.ts';
import { isCodeName } from '../../guard/languages.ts';
import type { Withheld } from '../../guard/policy.ts';
import { withheldOnDisk } from '../../guard/withheld-files.ts';
import { isTemplate, sensitiveKind } from '../../guard/withheld-names.ts';
import { filesWith } from '../git/objects.ts';
import type { LoadedChange, Side } from './sides.ts';
import { likeness, linesOf, similarityIndex } from './similarity.ts';
import {
  type GuardedBase,
  MAX_COMPARED_BYTES,
  textsInGit,
  type WithheldVersion,
  withheldVersions,
} from './withheld-texts.ts';

/** Two new files as short as this may be equal by chance. */
const COINCIDENCE = 16;

/** A file is an excerpt if this share of it, and at least this many characters, stand in one withheld file. */
const EXCERPT_SHARE = 0.8;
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

/** The changes that move or copy content between a withheld name and an allowed one. */
export async function findCopies(around: CopyContext, changes: LoadedChange[]): Promise<Map<string, Withheld>> {
  const all = await originsOf(around, changes);
  // A file that copies only a secret from one of them is shown, with that masked.
  addKnownSecrets(all);
  const resembled = resemblance(all);
  const allowed = changes.filter(({ path }) => !around.withheld.has(path));
  const likely = allowed.flatMap((change): Likely[] => {
    const { before, after } = change;
    const earlier = resembled(before);
    const origins = after
      ? resembled(after).filter((origin) => !isSibling(change, origin, earlier))
      : earlier.filter(({ path }) => around.withheld.has(path) && !around.base.has(path));
    const side = (after ?? before) as Side;
    return origins.filter((origin) => isConvincing(origin, side)).map((origin) => ({ change, side, origin }));
  });

  const copies = new Map<string, Withheld>();
  for (const copy of await withoutBoilerplate(around, [...likely, ...excerpts(around, allowed, all)])) {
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

/** Gives the origins with which a file shares half its lines, an exact copy first. Of one that is gone, half is enough. */
function resemblance(origins: Origin[]): (side: Side | undefined) => Origin[] {
  const byId = new Map(origins.toReversed().map((origin) => [origin.oid, origin]));
  const alike = similarityIndex(origins, ({ text }) => text ?? '');
  return (side) => {
    if (!side?.text?.trim()) return [];
    const near = alike(side.text).filter((match) => (match.item.gone ? match.ofItem : likeness(match)) >= 0.5);
    return [byId.get(side.oid) ?? [], near.map(({ item }) => item)].flat();
  };
}

/** Files that are new or rewritten, and taken from a withheld file of any size, as a fixture is cut from a dump. */
function excerpts({ repository }: CopyContext, changes: LoadedChange[], known: Origin[]): Likely[] {
  const fresh = changes.filter(isMostlyNew);
  if (fresh.length === 0) return [];
  const texts = new Set(known.map(({ text }) => text));
  const large = withheldOnDisk(repository.root).filter(({ text }) => !texts.has(text));
  const origins = [...known, ...large.map((file) => ({ ...file, isNew: true }))].filter(
    ({ path }) => !BUILT.test(path),
  );
  if (origins.length === 0) return [];
  const takenFrom = similarityIndex(fresh, ({ after }) => after?.text ?? '');
  return origins.flatMap((origin) =>
    takenFrom(origin.text ?? '')
      .filter(({ ofItem, length }) => ofItem >= EXCERPT_SHARE && length >= SHORTEST_EXCERPT)
      .map(({ item: change }) => ({ change, side: change.after as Side, origin }))
      .filter(({ side }) => isConvincing(origin, side)),
  );
}

function isMostlyNew({ before, after }: LoadedChange): boolean {
  if ((after?.text?.length ?? 0) < SHORTEST_EXCERPT) return false;
  if (!before) return true;
  const [had, has] = [new Set(linesOf(before.text)), linesOf(after?.text)];
  return has.filter((line) => !had.has(line)).length > has.length / 2;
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

function isConvincing(origin: Origin, side: Side): boolean {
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
