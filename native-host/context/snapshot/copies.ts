import type { Withheld } from '../../guard/policy.ts';
import { isTemplate, sensitiveKind } from '../../guard/withheld-names.ts';
import { isCodeName } from './file-kinds.ts';
import { filesWith } from '../git/objects.ts';
import { comparableTexts, findOrigins, type Origin, type Surroundings } from './origins.ts';
import type { LoadedChange, Side } from './sides.ts';
import { likeness, type Match, similarityIndex } from './similarity.ts';

/** Two new files as short as this may be equal by chance. */
const COINCIDENCE = 16;

/** Each line slows a search of the whole repository. */
const MAX_SEARCHED = 20;

/** A changed file that is much like withheld content. `side` is its new version, or its old one if it is deleted. */
type Suspect = { change: LoadedChange; side: Side; match: Match<Origin> };

/**
 * The changes that move or copy content between a withheld name and an allowed one. git's own detection is not
 * enough: it passes over untracked and ignored files, and over origins outside the folder it is asked about.
 */
export async function findCopies(around: Surroundings, changes: LoadedChange[]): Promise<Map<string, Withheld>> {
  const matchesOf = matcher(await findOrigins(around, changes));
  const suspects = changes
    .filter(({ path }) => !around.withheld.has(path))
    .flatMap((change): Suspect[] => {
      const earlier = matchesOf(change.before);
      const matches = change.after
        ? matchesOf(change.after).filter((match) => !isSibling(match, earlier))
        : earlier.filter(({ item }) => item.role === 'written' && !around.base.has(item.path));
      const side = (change.after ?? change.before) as Side;
      return matches.filter(({ item }) => isConvincing(item, side)).map((match) => ({ change, side, match }));
    });

  const copies = new Map<string, Withheld>();
  for (const suspect of await withoutBoilerplate(around, suspects)) {
    if (!copies.has(suspect.change.path)) copies.set(suspect.change.path, ruleFor(suspect));
  }
  return copies;
}

/** Gives the origins that a file is much like, an exact copy first. */
function matcher(origins: Origin[]): (side: Side | undefined) => Match<Origin>[] {
  const byId = new Map(origins.toReversed().map((origin) => [origin.oid, origin]));
  const alike = similarityIndex(origins, ({ text }) => text ?? '');
  return (side) => {
    if (!side?.text?.trim()) return [];
    const same = byId.get(side.oid);
    const near = alike(side.text).filter(
      (match) => (match.item.role === 'deleted' ? match.ofItem : likeness(match)) >= 0.5,
    );
    return same ? [{ item: same, ofItem: 1, ofText: 1 }, ...near] : near;
  };
}

/** A file that resembled a withheld one before the change is no copy of it, unless half of their differences are gone. */
function isSibling(match: Match<Origin>, earlier: Match<Origin>[]): boolean {
  const known = earlier.filter(({ item }) => item.path === match.item.path);
  if (known.length === 0) return false;
  // The change may add the same lines to both.
  return match.item.role === 'written' || likeness(match) <= (1 + Math.max(...known.map(likeness))) / 2;
}

function isConvincing(origin: Origin, side: Side): boolean {
  const { role, oid, text = '' } = origin;
  if (role === 'deleted') return true;
  if (isTemplateOf(origin, side)) return role === 'kept' && oid === side.oid;
  return role === 'kept' || text.length > COINCIDENCE;
}

/** `.env.example` is meant to resemble `.env`. What `.brainignore` withholds has no templates: redaction cannot tell it. */
function isTemplateOf(origin: Origin, { path }: Side): boolean {
  return sensitiveKind(origin.path) !== undefined && isTemplate(path) && !isCodeName(path);
}

/** A likeness says nothing if every line in common already stands in committed files that may be shown. */
async function withoutBoilerplate(around: Surroundings, suspects: Suspect[]): Promise<Suspect[]> {
  const { repository, commit, base, policy } = around;
  const isRename = ({ change, match }: Suspect): boolean =>
    !change.after || (match.item.role === 'deleted' && likeness(match) >= 0.5);
  const doubtful = suspects.filter((suspect) => !isRename(suspect)).slice(0, MAX_SEARCHED);
  const shared = new Map(doubtful.map((suspect) => [suspect, sharedLines(suspect)]));
  const longest = [...shared.values()].flatMap((lines) => lines.slice(0, 1));
  if (longest.length === 0) return suspects;

  const holders = await filesWith(repository, commit, longest.join('\n')).catch(() => []);
  const ids = holders.flatMap((path) => (policy(path) || around.withheld.has(path) ? [] : (base.get(path)?.oid ?? [])));
  const open = new Set([...(await comparableTexts(repository, ids)).values()].flatMap(trimmedLines));
  return suspects.filter((suspect) => {
    const lines = shared.get(suspect) ?? [];
    return lines.length === 0 || lines.some((line) => !open.has(line));
  });
}

/** The longest first. */
function sharedLines({ side, match }: Suspect): string[] {
  const withheld = new Set(trimmedLines(match.item.text));
  return trimmedLines(side.text)
    .filter((line) => line !== '' && withheld.has(line))
    .sort((a, b) => b.length - a.length);
}

const trimmedLines = (text = ''): string[] => text.split('\n').map((line) => line.trim());

function ruleFor({ change: { before, after }, side, match: { item: origin } }: Suspect): Withheld {
  const relation = after ? 'renamed or copied from' : 'renamed to';
  // Any edit on the way is a part of the change that nobody saw, unless it only turns `.env` into its template.
  const isUnedited = origin.oid === side.oid && !(before && after);
  const excused = origin.excused && (isUnedited || isTemplateOf(origin, side));
  return { reason: `${relation} ${origin.path}, which is ${origin.reason}`, excused };
}
