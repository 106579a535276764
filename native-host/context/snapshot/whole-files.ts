// An audit and a document are read whole. They stand as added files beside the uncommitted work, which is only evidence.
import { join } from 'node:path';
import type { HiddenFile } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { isCodeName } from '../../guard/languages.ts';
import { isWithin } from '../../system/paths.ts';
import type { Displayed } from '../display/display.ts';
import { revisionView } from '../evidence/revision-view.ts';
import type { Content } from '../evidence/view.ts';
import type { Repository } from '../git/git.ts';
import { checkPairedCount } from '../git/limits.ts';
import type { Entry } from '../git/objects.ts';
import { checkPathspecs, matchingPaths, type Pathspecs } from '../git/pathspecs.ts';
import type { Version } from './changed-files.ts';
import type { Collected } from './collect.ts';
import { kindOf } from './file-kinds.ts';

export type WholeFiles = { versions: Version[]; hidden: HiddenFile[] };

/** The files in `paths` as they are on disk, read through the same guard as evidence. */
export async function auditedFiles(repository: Repository, work: Collected, paths: Pathspecs): Promise<WholeFiles> {
  const edited = new Map(work.shown.map(({ path, after }) => [path, after]));
  const displayed = (version: Version | undefined): Displayed | undefined =>
    version?.text === undefined ? undefined : { ...version, text: version.text };
  const newTexts = async (wanted: string[]): Promise<(Displayed | undefined)[]> =>
    wanted.map((path) => displayed(edited.get(path)));
  const [view, matching] = await Promise.all([
    revisionView(repository, { ...work, newTexts }),
    matchingPaths(repository, paths, [work.head]),
    checkPathspecs(repository, paths, [work.head]),
  ]);
  const present = [...matching].filter(
    (path) => view.entry(path) && isWithin(repository.root, join(repository.top, path)),
  );
  checkPairedCount(present.length);

  const allowed = present.filter((path) => view.allows(path));
  const contents = await view.read(allowed);
  const withheld = present.filter((path) => !view.allows(path));
  const found: WholeFiles = {
    versions: [],
    hidden: withheld.map((path) => ({ path, reason: phrase('audit_withheld'), excused: true })),
  };
  for (const [index, path] of allowed.entries()) {
    const content = contents[index] as Content;
    if ('refused' in content) found.hidden.push({ path, reason: content.refused, excused: !isCodeName(path) });
    else if (kindOf(path, content.text) === 'source')
      found.versions.push({ ...content, ...(view.entry(path) as Entry), path });
    else found.hidden.push({ path, reason: phrase('audit_generated'), excused: true });
  }
  return found;
}

/** `outside` is all of the uncommitted work that is not among the whole files. */
export function withWholeFiles(work: Collected, { versions, hidden }: WholeFiles): Collected & { outside: string[] } {
  const added = new Set(versions.map(({ path }) => path));
  const named = new Set([...added, ...hidden.map(({ path }) => path)]);
  const shownAround = work.shown.filter(({ path }) => !named.has(path));
  const hiddenAround = work.hidden.filter(({ path }) => !named.has(path));
  return {
    ...work,
    staged: [],
    findings: [],
    changes: [
      ...work.changes.filter(({ path }) => !added.has(path)),
      ...versions.map(({ path, mode, oid }) => ({ path, after: { mode, oid } })),
    ],
    shown: [...shownAround, ...versions.map((after) => ({ path: after.path, kind: 'source' as const, after }))],
    hidden: [...hiddenAround, ...hidden],
    outside: [...shownAround, ...hiddenAround].map(({ path }) => path),
  };
}
