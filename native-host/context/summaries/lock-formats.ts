// Lists the packages of a lock file. Whatever else the file holds comes under the name of the file's own settings.
import { parse as parseJsonc, type ParseError } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parseOutline } from './outline.ts';
import { isRecord } from './summary.ts';

type Fields = Record<string, unknown>;

export type LockedPackage = { name: string; version: string; fields: Fields };

const SETTINGS = '(the lock file itself)';

function fieldsOf(value: unknown): Fields {
  if (isRecord(value)) return value;
  return value === '{}' ? {} : { value };
}

function entriesOf(value: unknown = {}): [string, Fields][] {
  if (!isRecord(value)) throw new SyntaxError('Not a list of packages');
  return Object.entries(value).map(([key, fields]) => [key, fieldsOf(fields)]);
}

function locked(name: unknown, { version = '', ...fields }: Fields): LockedPackage {
  return { name: String(name), version: String(version), fields };
}

const selfNamed = (list: unknown): LockedPackage[] =>
  entriesOf(list).map(([, { name, ...fields }]) => locked(name, fields));

const settings = (fields: Fields): LockedPackage => ({ name: SETTINGS, version: '', fields });

/** `@scope/name@1.0.0` */
function splitAtVersion(id: string): [name: string, version: string] {
  const at = id.indexOf('@', 1);
  return at < 0 ? [id, ''] : [id.slice(0, at), id.slice(at + 1)];
}

function npm(text: string): LockedPackage[] {
  const { packages, dependencies, ...rest } = JSON.parse(text) as Fields;
  // Before version 3 of the format, a package holds those that are installed inside it.
  const nested = (list: unknown): LockedPackage[] =>
    entriesOf(list).flatMap(([name, { dependencies: inner, ...fields }]) => [locked(name, fields), ...nested(inner)]);
  const byFolder = entriesOf(packages).map(([folder, fields]) =>
    locked(folder.replace(/^.*node_modules\//, '') || '(the project)', fields),
  );
  return [...byFolder, ...nested(dependencies), settings(rest)];
}

function yarn(text: string): LockedPackage[] {
  // An entry's key lists ranges, each of which may be quoted.
  const plain = text.replaceAll(/^\S.*:$/gm, (key) => key.replaceAll('"', ''));
  return entriesOf(parseOutline(plain)).flatMap(([ranges, fields]) => {
    const names = new Set(ranges.split(', ').map((range) => splitAtVersion(range)[0]));
    return [...names].map((name) => locked(name, fields));
  });
}

function pnpm(text: string): LockedPackage[] {
  const { packages, snapshots, importers, ...rest } = parseOutline(text);
  const installed = [...entriesOf(packages), ...entriesOf(snapshots)].map(([key, fields]) => {
    // Peers follow in brackets. Version 5 of the format wrote `/name/1.0.0_peers`.
    const id = key.replace(/\(.*/, '').replace(/^\/((?:@[^/]+\/)?[^/@]+)\/(\d[^_]*).*/, '$1@$2');
    const [name, version] = splitAtVersion(id.replace(/^\//, ''));
    return { name, version, fields };
  });
  const projects = entriesOf(importers).map(([folder, fields]) => locked(`(the project at ${folder})`, fields));
  return [...installed, ...projects, settings(rest)];
}

function bun(text: string): LockedPackage[] {
  const errors: ParseError[] = [];
  const { packages, workspaces, ...rest } = parseJsonc(text, errors, { allowTrailingComma: true }) as Fields;
  if (errors.length > 0) throw new SyntaxError('Not JSON');
  const installed = entriesOf(packages).map(([, row]) => {
    const [id, ...others] = Object.values(row);
    const [name, version] = splitAtVersion(String(id));
    const source = others.filter((item) => !isRecord(item) && item !== '');
    return { name, version, fields: Object.assign({ source }, ...others.filter(isRecord)) as Fields };
  });
  const projects = entriesOf(workspaces).map(([folder, fields]) => locked(`(the project at ./${folder})`, fields));
  return [...installed, ...projects, settings(rest)];
}

function toml(text: string): LockedPackage[] {
  const { package: packages, ...rest } = parseToml(text);
  return [...selfNamed(packages), settings(rest)];
}

function composer(text: string): LockedPackage[] {
  const { packages, 'packages-dev': forDevelopment, ...rest } = JSON.parse(text) as Fields;
  return [...selfNamed(packages), ...selfNamed(forDevelopment), settings(rest)];
}

function pipenv(text: string): LockedPackage[] {
  const { _meta, ...groups } = JSON.parse(text) as Fields;
  const packages = Object.values(groups).flatMap((group) => entriesOf(group));
  return [...packages.map(([name, fields]) => locked(name, fields)), settings({ _meta })];
}

function goSum(text: string): LockedPackage[] {
  return text.split('\n').flatMap((line) => {
    const [name, version = '', ...hash] = line.trim().split(/\s+/);
    return name ? locked(name, { version: version.replace(/\/go\.mod$/, ''), hash }) : [];
  });
}

const READERS: Record<string, (text: string) => LockedPackage[]> = {
  'package-lock.json': npm,
  'npm-shrinkwrap.json': npm,
  'yarn.lock': yarn,
  'pnpm-lock.yaml': pnpm,
  'bun.lock': bun,
  'Cargo.lock': toml,
  'poetry.lock': toml,
  'uv.lock': toml,
  'pdm.lock': toml,
  'composer.lock': composer,
  'Pipfile.lock': pipenv,
  'go.sum': goSum,
  'go.work.sum': goSum,
};

/** Nothing, if the file is of another format, or does not keep to its own. */
export function packagesIn(path: string, text: string): LockedPackage[] | undefined {
  const read = READERS[path.slice(path.lastIndexOf('/') + 1)];
  try {
    return read && (text === '' ? [] : read(text));
  } catch {
    return undefined;
  }
}
