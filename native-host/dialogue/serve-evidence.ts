// Answers one round of a model's requests.
import type { Enclosure } from '../../shared/job.ts';
import { type Evidence, linesSection, refusalText } from '../context/evidence/evidence.ts';
import { type EvidenceRequest, parseRequest } from '../context/evidence/requests.ts';
import { pack, type Section, totalSize } from '../context/pack/pack.ts';
import type { Refused } from '../guard/read-file.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import { readRunLog } from '../runs/runs.ts';
import { enclosureOf } from './messages.ts';
import { safeParagraphs } from './prompts.ts';

const GAP = 2;
/** Kept for the lines that say how many requests went unserved. */
const NOTICE_ROOM = 160;

export type EvidenceSource = { evidence: Evidence; workspace: Workspace };

/** What one request gets: its evidence, or the line that refuses it. */
type Served = Section[] | SafeText;

/** In at most `room` characters, refusals included. */
export async function serveEvidence(
  source: EvidenceSource,
  asked: unknown[],
  most: number,
  room: number,
): Promise<{ text: SafeText; files: Enclosure[] }> {
  const answers: Served[] = [];
  for (const [index, item] of asked.slice(0, most).entries()) answers.push(await serveOne(source, item, index + 1));
  const { texts, sections } = shareRoom(answers, room - NOTICE_ROOM);

  const surplus = asked.length - answers.length;
  const crowdedOut = texts.filter((text) => text === '').length;
  const text = safeParagraphs(
    ...texts,
    crowdedOut > 0 && safe`Refused ${crowdedOut} of the requests: over the evidence budget`,
    surplus > 0 && safe`Refused the last ${surplus} of the requests: over the limit of ${most} in one round`,
  );
  const files = sections.map((section) => enclosureOf({ ...section, about: { role: 'attachment' } }));
  return { text, files };
}

async function serveOne(source: EvidenceSource, item: unknown, number: number): Promise<Served> {
  const request = parseRequest(item);
  if ('refused' in request) return refusalText(`request ${number}`, request);
  const found = await answer(source, request);
  return 'refused' in found ? refusalText(subjectOf(request), found) : found;
}

/** Packs the shortest first, so that each long answer gets an equal share of what the short ones leave. */
function shareRoom(answers: Served[], room: number): { texts: SafeText[]; sections: Section[] } {
  const texts: SafeText[] = [];
  const sections: Section[] = [];
  const sizeOf = (each: Served): number => (typeof each === 'string' ? each.length : totalSize(each));
  const bySize = [...answers.entries()].sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  let free = room;
  for (const [done, [index, each]] of bySize.entries()) {
    const share = Math.max(Math.floor(free / (answers.length - done)) - GAP, 0);
    const packed = packInto(each, share);
    texts[index] = packed.text;
    sections.push(...packed.sections);
    free -= packed.text.length + GAP;
  }
  return { texts, sections };
}

function packInto(served: Served, room: number): { text: SafeText; sections: Section[] } {
  if (typeof served !== 'string') return pack(served, room);
  return { text: served.length <= room ? served : safe``, sections: [] };
}

async function answer({ evidence, workspace }: EvidenceSource, request: EvidenceRequest): Promise<Section[] | Refused> {
  if (request.type !== 'run_output') return evidence(request);
  const log = await readRunLog(workspace, request.id);
  const section =
    log === undefined
      ? { refused: 'no recorded run has this id' }
      : linesSection(`log ${request.id}`, { text: log }, request.from, request.to);
  return 'refused' in section ? section : [section];
}

function subjectOf(request: EvidenceRequest): string {
  if ('text' in request) return `${request.type} ${request.text}`;
  if ('name' in request) return `${request.type} ${request.name}`;
  return `${request.type} ${'id' in request ? request.id : request.path}`;
}
