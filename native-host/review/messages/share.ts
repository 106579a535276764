// The code that one reviewer is sent in a round.
import type { ReviewerName } from '../../../shared/job.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { type ChangedFile, namesOf, type Version } from '../../context/snapshot/changed-files.ts';
import { openSnapshot, type Snapshot } from '../../context/snapshot/snapshot.ts';
import { jobPath } from '../../jobs/store.ts';
import { unlessDamaged } from '../../system/stored.ts';
import { type Due, pathsToSend } from '../plan/due.ts';
import type { Change } from '../ledger/change.ts';
import type { Known } from '../ledger/reads.ts';
import { blobOf } from '../subject/change-of.ts';
import { fitsOneMessage, type Share } from './assign.ts';
import type { RoundMaterial } from './part-contents.ts';

/**
 * A chat that saw the nearest change last gets only what differs. Any other gets the whole change, unless that takes
 * several messages: then it gets the files that differ.
 */
export async function shareOf(
  reviewer: ReviewerName,
  due: Due,
  change: Change,
  material: RoundMaterial,
): Promise<Share> {
  const { review, snapshot, topic } = material;
  const { reads, reading, findings } = due;
  const whole: Share = { reviewer, findings, extent: 'whole', files: snapshot.files, commits: snapshot.commits };
  const nearest = reading.reads.at(-1);
  if (review.full || !nearest || change.kind === 'document') return whole;

  const last = nearest.job;
  const sentLast = reads.find(({ job }) => job === topic.lastSent[reviewer]);
  const hasChat = sentLast?.change === nearest.change && topic.chats.some((chat) => chat.reviewer === reviewer);
  const paths = pathsToSend(due, change);
  if (!hasChat && (paths.length === 0 || (await fitsOneMessage(whole, material)))) return whole;

  // A file that is left out can only be shown as a difference.
  const isRemembered = (path: string, known: Known): boolean =>
    !change.edits.has(path) || (hasChat && jobOf(known) === last && !known.isOutdated && !known.excuse);
  const remembered = [...reading.known].filter(
    ([path, known]) => due.unread.includes(path) && isRemembered(path, known),
  );
  const earlier = await versionsRead(remembered);
  const files = await filesFor(paths, earlier, change, snapshot);
  if (!files) return whole;
  if (!hasChat) return { ...whole, extent: 'rest', files };
  const sent = new Set(opened(last)?.commits.map(withoutId));
  const commits = snapshot.commits.filter((commit) => !sent.has(withoutId(commit)));
  const hasNews = files.length > 0 || (change.kind === 'audit' && nearest.change !== change.id);
  return { ...whole, extent: hasNews ? 'news' : 'none', files, commits };
}

const jobOf = ({ reads }: Known): string => reads.at(-1)?.job ?? '';

/** A rebase gives a commit a new id. */
const withoutId = (commit: string): string => commit.slice(commit.indexOf(' '));

/** Nothing, if a file that is left out cannot be shown. */
async function filesFor(
  paths: string[],
  earlier: Map<string, Version | undefined>,
  { edits }: Change,
  snapshot: Snapshot,
): Promise<ChangedFile[] | undefined> {
  const view = await snapshot.view();
  if (paths.some((path) => !edits.has(path) && !(earlier.has(path) && view.allows(path)))) return undefined;
  const fromBase = new Set(paths.filter((path) => !earlier.has(path)));
  // An added source file may be one that the reviewer knows by another name.
  const mayBeMoved = ({ status, kind, submodule }: ChangedFile): boolean =>
    status === 'added' && kind !== 'summary' && submodule === undefined;
  const own = snapshot.files.filter((file) => !mayBeMoved(file) && namesOf(file).some((name) => fromBase.has(name)));
  const covered = new Set(own.flatMap(namesOf));
  const others = paths.filter((path) => !covered.has(path));
  return [...own, ...(await snapshot.diffFrom(new Map(others.map((path) => [path, earlier.get(path)]))))];
}

/** The versions that the reviewer read, as far as their jobs still hold them. A deleted file has none. */
async function versionsRead(known: [string, Known][]): Promise<Map<string, Version | undefined>> {
  const found = new Map<string, Version | undefined>();
  for (const [job, own] of groupBy(known, ([, each]) => jobOf(each))) {
    const versions = await opened(job)
      ?.versions(own.map(([path]) => path))
      .catch(unlessDamaged);
    for (const [index, [path, { to }]] of own.entries()) {
      const version = versions?.[index];
      if (blobOf(version) === to && (to === null || version?.text !== undefined)) found.set(path, version);
    }
  }
  return found;
}

function opened(job: string): Snapshot | undefined {
  try {
    return openSnapshot(jobPath(job));
  } catch (error) {
    return unlessDamaged(error);
  }
}
