// Turns one reviewer's share of a round into messages that each stand alone.
import { isProvider } from '../../../shared/findings.ts';
import type { NotShown, ReviewerName } from '../../../shared/job.ts';
import { english, phrase } from '../../../shared/phrases.ts';
import { listOmissions } from '../../context/pack/omissions.ts';
import { sizeOf, totalSize } from '../../context/pack/pack.ts';
import type { ChangedFile } from '../../context/snapshot/changed-files.ts';
import { undecodedAmong } from '../../context/snapshot/undecoded.ts';
import { type Handover, notGiven } from '../../dialogue/handover.ts';
import { messageSize, tooLargeToAttach } from '../../dialogue/message-size.ts';
import { compose, type Frame, limitsFor, roomIn } from '../../dialogue/messages.ts';
import { safeParagraphs } from '../../dialogue/prompts.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { settingsFile } from '../../system/settings.ts';
import { doesNotFit, layOut, type Layout } from './layout.ts';
import { findingLine, shownTo } from './open-findings.ts';
import { changeItem, changeList, type ReviewItem, type RoundMaterial, withBackground } from './part-contents.ts';
import { type Extent, instructionsFor, verdictFormat } from './prompts.ts';
import { type Assignment, choiceFor } from '../review.ts';
import type { Tracked } from '../ledger/findings.ts';
import type { ReviewChat, ReviewTopic } from '../topic/topic.ts';

/** About 100,000 tokens, which leaves Codex room to work. */
const FOR_CODEX = 400_000;
/** With its evidence, that fits a window of 128,000 tokens. */
const FOR_PROVIDER = 200_000;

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

type PartTerms = { part?: [number: number, of: number]; hasFindings: boolean; given?: string[] };

function frameOf(
  { reviewer, extent }: Share,
  material: RoundMaterial,
  { part, hasFindings, given = [] }: PartTerms,
): Frame {
  const { review, snapshot, topic, plan } = material;
  const occasion = { scope: snapshot.scope, rounds: topic.rounds.length, extent, hasPlan: plan.length > 0, part };
  const { uploads } = review.attachments;
  if (isProvider(reviewer))
    return {
      instructions: instructionsFor(occasion),
      format: verdictFormat({ hasFindings }),
      limits: limitsFor(settingsFile.read().context_budget ?? FOR_PROVIDER),
      uploads: [],
    };
  if (reviewer === 'chatgpt')
    return {
      instructions: instructionsFor(occasion),
      format: verdictFormat({ hasFindings }),
      limits: limitsFor(messageSize(choiceFor(review, reviewer))),
      uploads: uploads.filter(({ hash }) => !given.includes(hash)),
      // Even a chat that has had it gets it again, as ChatGPT's sandbox forgets its files.
      archive: review.archive,
    };
  // Codex can open a picture itself.
  const onDisk = uploads.map(({ name, file }) => safe`Attached: ${safeName(name)}, at ${safeName(file)}`);
  return {
    instructions: safeParagraphs(instructionsFor(occasion), ...onDisk),
    format: verdictFormat({ hasSchema: true, hasFindings }),
    limits: { ...limitsFor(FOR_CODEX), evidence_rounds: 0, hasSchema: true },
    uploads: [],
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

export async function assign(share: Share, material: RoundMaterial): Promise<Omit<Assignment, 'number'>[]> {
  const { review, topic, plan, markers = [] } = material;
  const { reviewer } = share;
  const load = await loadOf(share, material);
  const { items, required, known } = load;
  const { max_parts } = settingsFile.read();
  const alone = share.isRemainder ? undefined : layOutAlone(share, load, material);
  const { room, listRoom, list, parts, unsent, shortened } =
    alone?.unsent.length === 0 ? alone : layOutIn(max_parts, share, load, material);
  if (unsent.length > 0 && !review.partial) throw doesNotFit(items, room, max_parts, unsent);

  const words = safeParagraphs(
    review.focus && safe`## The author's focus\n\n${review.focus}`,
    review.reply && safe`## The author's reply (a claim to check)\n\n${review.reply}`,
  );
  const isSplit = parts.length > 1 || share.isRemainder === true;
  const assignments: Omit<Assignment, 'number'>[] = [];
  for (const [index, part] of parts.entries()) {
    const isLast = index === parts.length - 1;
    const chat = isSplit ? undefined : bestChat(topic, reviewer, part);
    const given = (chat && !review.full && chat.given) || [];
    const ids = part.flatMap(({ finding }) => finding?.id ?? []);
    const minor = isLast ? share.files.filter(({ kind }) => kind === 'generated') : [];
    const needed = notGiven(required, given);
    const free = room - totalSize(part) + totalSize(required) - totalSize(needed);
    const keepsCode = share.extent !== 'whole';
    const contents = await withBackground(
      { reviewer, part, minor, commits: share.commits, given, keepsCode, free },
      material,
    );
    const omitted = [
      ...(index === 0 ? load.unshownFindings : []),
      ...(isLast ? unsent : []),
      ...shortened.filter(({ path }) => part.some(({ file }) => redact(file) === path)),
      ...contents.omitted,
      ...undecodedAmong(material.snapshot.files.filter(({ path }) => contents.paths.includes(path))),
    ];
    const frame = frameOf(share, material, {
      part: isSplit ? [index + 1, parts.length] : undefined,
      hasFindings: ids.length > 0,
      given,
    });
    const before = needed.map((item) => ({
      ...item,
      about: { role: plan.includes(item) ? 'background' : 'attachment' } as const,
    }));
    const notShown = [...known, ...omitted.filter((item) => !known.includes(item))];
    const opening = compose(frame, {
      words,
      sections: [...list, ...before, ...contents.sections],
      notShown,
      listRoom,
      marker: markers[index],
    });
    // The sizes above leave nothing to cut here. If they did, it would count as not shown.
    omitted.push(...opening.notShown.slice(notShown.length));
    const handed = [
      ...needed.map(({ id }) => id),
      ...contents.handed,
      ...(frame.uploads ?? []).map(({ hash }) => hash),
    ];
    assignments.push({ reviewer, opening, chat, paths: contents.paths, findings: ids, handed, omitted });
  }
  return assignments;
}

async function findingItems(
  { reviewer, findings }: Share,
  { review }: RoundMaterial,
): Promise<{ items: ReviewItem[]; omitted: NotShown[] }> {
  const shown = await shownTo(reviewer, review.workspace.root, findings);
  const items = [...shown.values()].map((finding) => ({
    path: phrase('finding', finding.id),
    file: finding.file,
    title: safe`Open finding`,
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
