// Reads all that `settle` needs to know of a snapshot, so that settling does no I/O.
import type { Finding } from '../../shared/job.ts';
import type { Entry } from '../context/git/objects.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import { ABSENT, pathsMeantBy, type ReviewedCode } from './locate.ts';

const versionOf = (entry: Entry | undefined): string => (entry ? `${entry.mode} ${entry.oid}` : ABSENT);

export function changedVersions({ comparable }: Snapshot): Map<string, string> {
  return new Map(comparable.changes.map(({ path, after }) => [path, versionOf(after)]));
}

export async function readReviewedCode(snapshot: Snapshot, findings: Pick<Finding, 'file'>[]): Promise<ReviewedCode> {
  const versions = changedVersions(snapshot);
  const changed = snapshot.files.map(({ path, oldPath, kind, status }) => ({
    path,
    oldPath,
    kind,
    status,
    version: versions.get(path) ?? '',
  }));
  const code: ReviewedCode = {
    fingerprint: snapshot.fingerprint,
    changed,
    hidden: snapshot.notShown,
    leftOut: snapshot.leftOut,
    outside: snapshot.outside,
    files: new Map(),
  };
  if (findings.length === 0) return code;

  const named = findings.flatMap(({ file }) => [file, ...pathsMeantBy(file, changed)]);
  const paths = [...new Set([...changed.map(({ path }) => path), ...named])];
  const [texts, view] = await Promise.all([snapshot.texts(paths), snapshot.view()]);
  return {
    ...code,
    files: new Map(paths.map((path, index) => [path, { ...texts[index], version: versionOf(view.entry(path)) }])),
  };
}
