// `review --path`. git does the matching, so that pathspecs mean what they mean everywhere else.
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import { fields, type Repository } from './git.ts';

/** `from` is the folder in which the user gave them. */
export type Pathspecs = { specs: string[]; from: string };

const EXCLUDING = /^:(?:[/]*[!^]|\([^)]*exclude)/;

/** The paths that match, on disk, in the index or in one of the commits. */
export async function matchingPaths(
  { git }: Repository,
  { specs, from }: Pathspecs,
  commits: (string | null)[],
  { withIgnored = false } = {},
): Promise<Set<string>> {
  const list = [
    'ls-files',
    '-z',
    '--full-name',
    '--cached',
    '--others',
    ...(withIgnored ? [] : ['--exclude-standard']),
  ];
  const outputs = await Promise.all(
    [...new Set(commits)].map((commit) =>
      git([...list, ...(commit ? [`--with-tree=${commit}`] : []), '--', ...specs], { pathspecsFrom: from }),
    ),
  ).catch((error: unknown) => {
    if (systemCode(error) !== 'git_failed') throw error;
    throw new Failure(
      'usage',
      (error as Failure).message.split('\n')[0]?.replace(/\. Check that.*/, '.'),
      'Correct `--path`.',
    );
  });
  return new Set(outputs.flatMap(fields).map((path) => path.replace(/\/$/, '')));
}

/** A mistyped path among several would otherwise be approved without a line of it being seen. */
export async function checkPathspecs(
  repository: Repository,
  paths: Pathspecs,
  commits: (string | null)[],
): Promise<void> {
  for (const spec of paths.specs.filter((each) => !EXCLUDING.test(each))) {
    if ((await matchingPaths(repository, { ...paths, specs: [spec] }, commits)).size === 0)
      throw new Failure('usage', `The path ${JSON.stringify(spec)} matches no file.`, `Paths start at ${paths.from}.`);
  }
}
