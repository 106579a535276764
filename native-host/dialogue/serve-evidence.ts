// Answers one round of a model's requests.
import type { Enclosure } from '../../shared/job.ts';
import { english } from '../../shared/phrases.ts';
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

/** In at most `room` characters, refusals included. */
export async function serveEvidence(
  source: EvidenceSource,
  asked: unknown[],
  most: number,
  room: number,
): Promise<{ text: SafeText; files: Enclosure[] }> {
  const answers: (Section[] | SafeText)[] = [];
  for (const [index, item] of asked.slice(0, most).entries()) {
    const request = parseRequest(item);
    const found = 'refused' in request ? request : await answer(source, request);
    answers.push(
      'refused' in found ? refusalText('type' in request ? subjectOf(request) : `request ${index + 1}`, found) : found,
    );
  }

  let free = room - NOTICE_ROOM;
  const texts: SafeText[] = [];
  const sections: Section[] = [];
  const sizeOf = (each: (typeof answers)[number]): number => (typeof each === 'string' ? each.length : totalSize(each));
  // Shortest first, so that each long answer gets an equal share of what the short ones leave.
  const bySize = [...answers.entries()].sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  for (const [done, [index, each]] of bySize.entries()) {
    const share = Math.max(Math.floor(free / (answers.length - done)) - GAP, 0);
    const packed =
      typeof each === 'string' ? { text: each.length <= share ? each : safe``, sections: [] } : pack(each, share);
    texts[index] = packed.text;
    free -= packed.text.length + GAP;
    sections.push(...packed.sections);
  }

  const [surplus, crowdedOut] = [asked.length - answers.length, texts.filter((text) => text === '').length];
  const text = safeParagraphs(
    ...texts,
    crowdedOut > 0 && safe`Refused ${crowdedOut} of the requests: over the evidence budget`,
    surplus > 0 && safe`Refused the last ${surplus} of the requests: over the limit of ${most} in one round`,
  );
  const files = sections.map((section) => enclosureOf({ ...section, about: { role: 'attachment' } }));
  return { text, files };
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
  const subject =
    'text' in request ? request.text : 'name' in request ? request.name : 'id' in request ? request.id : request.path;
  return `${request.type} ${subject}`;
}
