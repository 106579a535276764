import { mkdirSync, promises, statSync, writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { Failure } from '../../../shared/errors/index.ts';
import { restoreSafe } from '../../guard/restore.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { type Git, gitIn } from '../git/git.ts';
import { blobId, blobHeader, readBlobs } from '../git/objects.ts';

// A bare repository that holds redacted text only. Diffs are made here and never in the user's repository, so that no
// secret can surface in a hunk's context or header.

type StoredPair = { before: string; after: string; hunks: SafeText };

/** Hundreds of small writes take longer to pass through the thread pool than to do. */
const fs = {
  promises: {
    ...promises,
    stat: async (path: string) => statSync(path),
    mkdir: async (path: string) => mkdirSync(path, { recursive: true }),
    writeFile: async (path: string, content: Uint8Array | string) => writeFileSync(path, content),
  },
};

const open = (gitdir: string): Git => gitIn(gitdir, `--git-dir=${gitdir}`);

/** Creates the repository at `gitdir`, and gives for each pair of texts their ids and the diff between them. */
export async function storeAndDiff(
  gitdir: string,
  pairs: [before: SafeText, after: SafeText][],
): Promise<StoredPair[]> {
  const { init, writeObject, writeTree } = await import('isomorphic-git');
  await init({ fs, gitdir, bare: true });

  // `writeBlob` hashes and compresses through web streams, which takes ten times as long.
  function write(text: SafeText): Promise<string> {
    const bytes = Buffer.from(text);
    const object = deflateSync(Buffer.concat([blobHeader(bytes), bytes]), { level: 1 });
    return writeObject({ fs, gitdir, format: 'deflated', object, oid: blobId(bytes, null) });
  }

  async function writeSide(side: 0 | 1): Promise<{ tree: string; ids: string[] }> {
    const ids: string[] = [];
    for (const pair of pairs) ids.push(await write(pair[side]));
    // Entries are named by number: file names would need encoding, and could forge a header in the diff.
    const tree = ids.map((oid, index) => ({ mode: '100644', path: `${index}`, oid, type: 'blob' as const }));
    return { tree: await writeTree({ fs, gitdir, tree }), ids };
  }

  const [before, after] = await Promise.all([writeSide(0), writeSide(1)]);
  const options = ['--patch', '--text', '--no-ext-diff', '--no-textconv', '--no-color', '--no-renames', '--no-prefix'];
  const patch = (await open(gitdir)(['diff-tree', ...options, before.tree, after.tree])).toString();
  const hunks = new Map(
    `\n${patch.slice(0, -1)}`
      .split('\ndiff --git ')
      .slice(1)
      .map((file) => [Number.parseInt(file), restoreSafe(file.slice(file.indexOf('\n@@ ') + 1))]),
  );
  return pairs.map((_, index) => ({
    before: before.ids[index] as string,
    after: after.ids[index] as string,
    hunks: hunks.get(index) ?? safe``,
  }));
}

export async function readStoredTexts(gitdir: string, ids: string[]): Promise<Map<string, SafeText>> {
  const blobs = await readBlobs(open(gitdir), ids, Infinity).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.code === 'git_missing') throw error;
    throw new Failure(
      'damaged_record',
      `The copy of the reviewed files in ${gitdir} is damaged.`,
      'Run the review again.',
    );
  });
  return new Map([...blobs].map(([id, bytes]) => [id, restoreSafe(bytes.toString())]));
}
