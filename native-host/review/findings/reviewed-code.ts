// Reads the code that findings are about, so that recording them does no I/O.
import type { Finding } from '../../../shared/job.ts';
import type { RevisionView } from '../../context/evidence/revision-view.ts';
import { type Entry, SUBMODULE } from '../../context/git/objects.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { ABSENT, pathsMeantBy, type ReviewedCode } from './locate.ts';

const versionOf = (entry: Entry | undefined): string => (entry ? `${entry.mode} ${entry.oid}` : ABSENT);

/** A file in a submodule goes by that submodule's commit. */
function entryFor(path: string, view: RevisionView): Entry | undefined {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => view.entry(path.slice(0, index)));
  return view.entry(path) ?? folders.find((entry) => entry?.mode === SUBMODULE);
}

export async function readReviewedCode(snapshot: Snapshot, findings: Pick<Finding, 'file'>[]): Promise<ReviewedCode> {
  const changed = snapshot.files.map(({ path, oldPath, status }) => ({ path, oldPath, status }));
  const code: ReviewedCode = { changed, leftOut: snapshot.leftOut, files: new Map() };
  if (findings.length === 0) return code;

  const named = findings.flatMap(({ file }) => [file, ...pathsMeantBy(file, changed)]);
  const paths = [...new Set([...changed.map(({ path }) => path), ...named])];
  const [texts, view] = await Promise.all([snapshot.texts(paths), snapshot.view()]);
  return {
    ...code,
    files: new Map(paths.map((path, index) => [path, { ...texts[index], version: versionOf(entryFor(path, view)) }])),
  };
}
