// What a change does to a lock file's packages. Only what is known to be harmless is left out, so a field that nobody
// has thought of is shown.
import { groupBy } from '../../../shared/group-by.ts';
import { type LockedPackage, packagesIn } from './lock-formats.ts';
import { type Leaf, leavesOf, lineFinder, type SummaryLine } from './summary.ts';

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join('|')})$`);

/** These describe a package, or say on which machines it is wanted. */
const DESCRIBES = anyOf(`
  license funding description homepage keywords authors support deprecated time notification-url summary
  engines os cpu libc python-versions requires_python markers? resolution-markers languageName conditions
  dev optional devOptional peer inBundle bundled extraneous category groups peerDependenciesMeta optionalPeers content-hash`);

/** These name other packages, each of which has an entry of its own. */
const NEEDS = anyOf(`
  (?:dev|optional|peer|transitivePeer|bundled?)Dependencies (?:dev-|optional-)?dependencies specifiers
  requires? requires?-dev requires-dist suggest conflict (?:provides-)?extras`);
const NAMES_SOURCE = /^(?!npm:[\d^~<>=*]|workspace:|catalog:)[a-z+]+:|:\/\//;

const CHECKSUM = /^(?:\{integrity: )?(?:sha\d+[-:]|h1:|\w+\/)?[A-Za-z\d+/]{27,}=*\}?$/;
const CHECKSUM_KEY = /integrity|checksum|hash|shasum|^sha256$|^resolution$/;
const ABOUT_DOWNLOAD = anyOf('size upload[-_]time file');

const SOURCE = /:\/\/|^(?:resolved|resolution|source|link|name)\b/;
const RUNS_AT_INSTALL = /^(?:hasInstallScript|requiresBuild|trustedDependencies|scripts)\b|composer-plugin/;

/** All that the lock file says of one version of a package. */
type Release = { details: Set<string>; needs: Set<string>; checksums: Set<string> };

/** By version. */
type Releases = Map<string, Release>;

/** The lower its rank, the sooner it stands. */
type Entry = { rank: number; text: string; name: string };

/** Nothing, if either side cannot be read as a lock file. */
export function summariseLock(path: string, before = '', after = ''): SummaryLine[] | undefined {
  const [oldList, newList] = [packagesIn(path, before), packagesIn(path, after)];
  if (!oldList || !newList) return undefined;
  const [was, is] = [releasesByName(oldList), releasesByName(newList)];
  const names = [...new Set([...was.keys(), ...is.keys()])].sort();
  const entries = names.flatMap((name) => compare(name, was.get(name) ?? new Map(), is.get(name) ?? new Map()));
  if (entries.length === 0) return [{ text: 'No package, source or checksum has changed.', line: 1 }];
  const lineOf = lineFinder(after || before);
  return entries.sort((a, b) => a.rank - b.rank).map(({ text, name }) => ({ text, line: lineOf(name) }));
}

function releasesByName(packages: LockedPackage[]): Map<string, Releases> {
  const byVersion = (own: LockedPackage[]): Releases =>
    new Map([...groupBy(own, ({ version }) => version)].map(([version, copies]) => [version, releaseOf(copies)]));
  return new Map([...groupBy(packages, ({ name }) => name)].map(([name, own]) => [name, byVersion(own)]));
}

/** One version may be installed in several places. */
function releaseOf(copies: LockedPackage[]): Release {
  const release: Release = { details: new Set(), needs: new Set(), checksums: new Set() };
  for (const copy of copies) for (const leaf of leavesOf(copy.fields)) note(leaf, copy, release);
  return release;
}

function note({ keys, value }: Leaf, locked: LockedPackage, { details, needs, checksums }: Release): void {
  const names = keys.filter((key) => typeof key === 'string');
  // uv and poetry keep some fields one level down.
  if (names[0] === 'metadata') names.shift();
  const [first = '', last = ''] = [names[0], names.at(-1)];
  if (DESCRIBES.test(first)) return;
  if (NEEDS.test(first) && !NAMES_SOURCE.test(value)) needs.add(needed(names.slice(1), value));
  else if (CHECKSUM.test(value) && (CHECKSUM_KEY.test(last) || /^sha\d+-/.test(value))) checksums.add(value);
  else if (!ABOUT_DOWNLOAD.test(last) && !isUsualSource(value, locked)) details.add(`${names.join('.')}=${value}`);
}

/** A package's name without its range, be that name a key or a value. */
function needed([key]: string[], value: string): string {
  if (key === 'marker' || key === 'specifier') return '';
  return key === undefined || key === 'name' ? (/^@?[^\s<>=~!;[]*/.exec(value)?.[0] ?? '') : key;
}

/** The public registry's address for this very package. Another package's address there is not usual. */
function isUsualSource(value: string, { name, version }: LockedPackage): boolean {
  const tarball = `${name}/-/${name.replace(/^@[^/]*\//, '')}-${version}.tgz`;
  const usual = [
    `https://registry.npmjs.org/${tarball}`,
    `https://registry.yarnpkg.com/${tarball}`,
    `${name}@npm:${version}`,
    'registry+https://github.com/rust-lang/crates.io-index',
    'https://pypi.org/simple',
    'hard',
  ];
  if (usual.includes(value.replace(/#[\da-f]{40}$/, ''))) return true;
  const download = /^https:\/\/files\.pythonhosted\.org\/packages\/[\da-f/]+\/([\w.+!-]+)$/.exec(value)?.[1] ?? '';
  const plain = (words: string): string => words.toLowerCase().replaceAll(/[-_.]+/g, '-');
  return plain(download).startsWith(plain(`${name}-${version}.`));
}

const without = (all: Iterable<string>, others: { has(item: string): boolean }): string[] =>
  [...all].filter((item) => item !== '' && !others.has(item));

function compare(name: string, was: Releases, is: Releases): Entry[] {
  const [gone, come] = [without(was.keys(), is), without(is.keys(), was)];
  const entries = [...is].flatMap(([version, release]): Entry[] => {
    const earlier = was.get(version);
    const remarks = earlier ? editsTo(earlier, release) : newsIn(release, was);
    if (earlier && remarks.length === 0) return [];
    const from = !earlier && gone.length > 0 ? `${gone.join(', ')} → ` : '';
    const heading = `${earlier || from ? 'changed' : 'added'} ${name} ${from}${version}`.trimEnd();
    const text = remarks.length > 0 ? `${heading}: ${remarks.join('; ')}` : heading;
    return [{ name, text, rank: rankOf(remarks) }];
  });
  const isRemoved = is.size === 0 || (gone.length > 0 && come.length === 0);
  return isRemoved ? [...entries, { name, text: `removed ${name} ${gone.join(', ')}`.trimEnd(), rank: 4 }] : entries;
}

const OTHER_CHECKSUM = 'a new checksum for the same version';

/** What differs, though the version is the same. */
function editsTo(was: Release, is: Release): string[] {
  const hasLostChecksum = was.checksums.size > 0 && is.checksums.size === 0;
  const needs = without(is.needs, was.needs);
  return [
    ...without(is.details, was.details),
    ...without(was.details, is.details).map((detail) => `no longer ${detail}`),
    ...(without(is.checksums, was.checksums).length > 0 ? [OTHER_CHECKSUM] : []),
    ...(hasLostChecksum ? ['no longer has a checksum'] : []),
    ...(needs.length > 0 ? [`now needs ${needs.join(', ')}`] : []),
  ];
}

/** What a new version has that the earlier ones did not. Its install script is new code, so that is always named. */
function newsIn({ details }: Release, earlier: Releases): string[] {
  const known = new Set([...earlier.values()].flatMap((release) => [...release.details]));
  return [...details].filter((detail) => !known.has(detail) || RUNS_AT_INSTALL.test(detail));
}

function rankOf(remarks: string[]): number {
  if (remarks.some((remark) => SOURCE.test(remark))) return 0;
  if (remarks.some((remark) => RUNS_AT_INSTALL.test(remark))) return 1;
  return remarks.includes(OTHER_CHECKSUM) ? 2 : 3;
}
