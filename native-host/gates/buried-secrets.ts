// A review sees where commits end up. A push also publishes the versions on the way, such as one with a token that a
// later commit has removed.
import { Failure } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';
import type { Repository } from '../context/git/git.ts';
import { filesWith, listCommitChanges, listTree, readAvailableBlobs } from '../context/git/objects.ts';
import { isTest } from '../context/related/paths.ts';

const MOST_BYTES = 64_000_000;

/** `base` is what `commit` is approved against. What the remote has already is not looked at. */
export async function refuseBuriedSecrets(
  repository: Repository,
  { base, commit, remote }: { base: string; commit: string; remote: string },
): Promise<void> {
  const { git } = repository;
  const [changes, tree] = await Promise.all([
    listCommitChanges(git, [commit, '--not', base, `--remotes=${remote}`]),
    listTree(git, commit),
  ]);
  const onTheWay = changes.flatMap(({ path, after }) =>
    after && after.oid !== tree.get(path)?.oid && !isTest(path) ? [{ path, oid: after.oid }] : [],
  );
  if (onTheWay.length === 0) return;

  const { sureSecretsIn } = await import('../guard/sure-secrets.ts');
  const ids = onTheWay.map(({ oid }) => oid);
  const blobs = await readAvailableBlobs(git, ids, MOST_BYTES);
  const known = new Set<string>();
  for (const { path, oid } of onTheWay) {
    for (const { kind, value } of sureSecretsIn(blobs.get(oid)?.toString() ?? '')) {
      if (known.has(value)) continue;
      // One that stays was judged by the review, and one in the base is not new.
      const holders = await Promise.all([commit, base].map((end) => filesWith(repository, end, value)));
      if (holders.flat().length === 0) throw buried(kind === 'token' ? 'a token' : 'a private key', path);
      known.add(value);
    }
  }
}

function buried(secret: string, path: string): Failure {
  const cause = `An earlier commit of this push has ${secret} in ${shellQuote(path)}, though a later one removes it.`;
  return new Failure('secret_in_history', cause);
}
