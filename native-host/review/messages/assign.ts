// Turns one reviewer's share of a round into messages that each stand alone.
import type { Finding, NotShown, ReviewerName } from '../../../shared/job.ts';
import { english, phrase } from '../../../shared/phrases.ts';
import { listOmissions } from '../../context/pack/omissions.ts';
import { sizeOf, totalSize } from '../../context/pack/pack.ts';
import type { ChangedFile } from '../../context/snapshot/changed-files.ts';
import { undecodedAmong } from '../../context/snapshot/undecoded.ts';
import { type Handover, notGiven } from '../../dialogue/handover.ts';
import { tooLargeToAttach } from '../../dialogue/message-size.ts';
import { compose, roomIn } from '../../dialogue/messages.ts';
import { safeParagraphs } from '../../dialogue/prompts.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { settingsFile } from '../../system/settings.ts';
import { frameOf } from './frame.ts';
import { doesNotFit, layOut, type Layout } from './layout.ts';
import { findingLine, shownTo } from './open-findings.ts';
import { changeItem, changeList, type ReviewItem } from './items.ts';
import { type RoundMaterial, withBackground } from './part-contents.ts';
import type { Extent } from './prompts.ts';
import type { Assignment, Review } from '../review.ts';
import type { Tracked } from '../ledger/findings.ts';
import type { ReviewChat, ReviewTopic } from '../topic/topic.ts';

/** An assignment that has yet to get its number. */
export type Part = Omit<Assignment, 'number'>;

/** What one reviewer must judge in a round. */
export type Share = {
  reviewer: ReviewerName;
  files: ChangedFile[];
  extent: Extent;
  /** Other assignments of this round have the rest. */
  isRemainder?: boolean;
  findings: Tracked[];
  commits: SafeText[];
};

type Room = { room: number; listRoom: number; list: ReviewItem[] };

/** A share's items, and what stands beside them in every part. */
type Load = { items: ReviewItem[]; required: Handover[]; known: NotShown[]; unshownFindings: NotShown[] };

async function loadOf(share: Share, material: RoundMaterial): Promise<Load> {
  const { review, snapshot, plan, attached } = material;
  const findings = await findingItems(share, material);
  return {
    items: [...findings.items, ...share.files.filter(({ kind }) => kind !== 'generated').map(changeItem)],
    required: [...plan, ...attached.filter(({ excused }) => !excused)],
    known: [...snapshot.notShown, ...review.attachments.notShown, ...findings.omitted],
    unshownFindings: findings.omitted,
  };
}

function layOutIn(mostParts: number | undefined, share: Share, load: Load, material: RoundMaterial): Room & Layout {
  const { items, required, known } = load;
  const { files } = material.snapshot;
  const hasFindings = items.some(({ finding }) => finding);
  const whole = roomIn(frameOf(share, material, { part: mostParts ? [10, 10] : undefined, hasFindings }));
  const list = mostParts || files.length > share.files.length ? [changeList(files, whole / 12)] : [];
  const listRoom = Math.floor(Math.min(listOmissions(known, whole).length + 200, whole / 6));
  const room = whole - listRoom - totalSize([...list, ...required]);
  const largest = required.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0];
  if (largest && room < whole / 4)
    throw tooLargeToAttach(english(largest.path), 'it leaves too little room for the change');
  return { room, listRoom, list, ...layOut(items, room, mostParts ?? 1) };
}

/** As one message that does not call itself a part. */
const layOutAlone = (share: Share, load: Load, material: RoundMaterial): Room & Layout =>
  layOutIn(undefined, share, load, material);

export async function fitsOneMessage(share: Share, material: RoundMaterial): Promise<boolean> {
  return layOutAlone(share, await loadOf(share, material), material).unsent.length === 0;
}

/** A share that has been laid out in parts. It `isSplit` if no one message holds all that the reviewer must judge. */
type Spread = Load & Room & Layout & { share: Share; isSplit: boolean };

export async function assign(share: Share, material: RoundMaterial): Promise<Part[]> {
  const load = await loadOf(share, material);
  const { max_parts } = settingsFile.read();
  const alone = share.isRemainder ? undefined : layOutAlone(share, load, material);
  const layout = alone?.unsent.length === 0 ? alone : layOutIn(max_parts, share, load, material);
  if (layout.unsent.length > 0 && !material.review.partial)
    throw doesNotFit(load.items, layout.room, max_parts, layout.unsent);

  const spread = { ...load, ...layout, share, isSplit: layout.parts.length > 1 || share.isRemainder === true };
  const parts: Part[] = [];
  for (const index of layout.parts.keys()) parts.push(await composePart(index, spread, material));
  return parts;
}

async function composePart(index: number, spread: Spread, material: RoundMaterial): Promise<Part> {
  const { review, topic, plan, markers = [] } = material;
  const { share, parts, isSplit, required, known } = spread;
  const items = parts[index] as ReviewItem[];
  const chat = isSplit ? undefined : bestChat(topic, share.reviewer, items);
  const given = chat && !review.full ? chat.given : [];
  const needed = notGiven(required, given);
  const contents = await withBackground(
    {
      reviewer: share.reviewer,
      part: items,
      minor: index === parts.length - 1 ? share.files.filter(({ kind }) => kind === 'generated') : [],
      commits: share.commits,
      given,
      keepsCode: share.extent !== 'whole',
      free: spread.room - totalSize(items) + totalSize(required) - totalSize(needed),
    },
    material,
  );
  const sent = material.snapshot.files.filter(({ path }) => contents.paths.includes(path));
  const omitted = [...leftOutOf(index, spread), ...contents.omitted, ...undecodedAmong(sent)];
  const notShown = [...known, ...omitted.filter((item) => !known.includes(item))];

  const findings = items.flatMap(({ finding }) => finding?.id ?? []);
  const frame = frameOf(share, material, {
    part: isSplit ? [index + 1, parts.length] : undefined,
    hasFindings: findings.length > 0,
    given,
  });
  const handovers = needed.map((item) => ({
    ...item,
    about: { role: plan.includes(item) ? 'background' : 'attachment' } as const,
  }));
  const opening = compose(frame, {
    words: authorsWords(review),
    sections: [...spread.list, ...handovers, ...contents.sections],
    notShown,
    listRoom: spread.listRoom,
    marker: markers[index],
  });
  // The sizes above leave nothing to cut here. If they did, it would count as not shown.
  omitted.push(...opening.notShown.slice(notShown.length));
  const handed = [...needed.map(({ id }) => id), ...contents.handed, ...(frame.uploads ?? []).map(({ hash }) => hash)];
  return { reviewer: share.reviewer, opening, chat, paths: contents.paths, findings, handed, omitted };
}

/** What no part holds is put down to the first or the last one, so that the result lists it once. */
function leftOutOf(index: number, { parts, unshownFindings, unsent, shortened }: Spread): NotShown[] {
  return [
    ...(index === 0 ? unshownFindings : []),
    ...(index === parts.length - 1 ? unsent : []),
    ...shortened.filter(({ path }) => parts[index]?.some(({ file }) => redact(file) === path)),
  ];
}

function authorsWords({ focus, reply }: Review): SafeText {
  return safeParagraphs(
    focus && safe`## The author's focus\n\n${focus}`,
    reply && safe`## The author's reply (a claim to check)\n\n${reply}`,
  );
}

async function findingItems(
  { reviewer, findings }: Share,
  { review, snapshot }: RoundMaterial,
): Promise<{ items: ReviewItem[]; omitted: NotShown[] }> {
  const shown = await shownTo(reviewer, review.workspace.root, findings);
  // An audit has no diff that would show a deletion.
  const view = snapshot.scope.audit && (await snapshot.view());
  const isDeleted = ({ file }: Finding): boolean =>
    view !== undefined && file !== '' && view.allows(file) && !view.entry(file);
  const items = [...shown.values()].map((finding) => ({
    path: phrase('finding', finding.id),
    file: finding.file,
    title: isDeleted(finding) ? safe`Open finding, in a file that no longer exists` : safe`Open finding`,
    body: findingLine(finding),
    finding,
  }));
  const omitted = findings
    .filter((known) => !shown.has(known))
    .map(({ finding }) => ({
      path: finding.file,
      reason: phrase('codex_only', finding.id),
      excused: true,
    }));
  return { items, omitted };
}

/** The chat that has seen the most of a part's files. After a round that never ended, what Codex read in its thread is unknown. */
function bestChat(
  { chats, rounds, lastSent }: ReviewTopic,
  reviewer: ReviewerName,
  part: ReviewItem[],
): ReviewChat | undefined {
  if (reviewer === 'codex' && !rounds.some(({ job }) => job === lastSent.codex)) return undefined;
  const own = chats.filter((chat) => chat.reviewer === reviewer);
  const seen = ({ paths }: ReviewChat): number => part.filter(({ file }) => paths.includes(file)).length;
  return own.toSorted((a, b) => seen(b) - seen(a))[0];
}
