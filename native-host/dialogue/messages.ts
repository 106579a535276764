import { Failure } from '../../shared/errors/index.ts';
import { canonical } from '../../shared/fingerprint.ts';
import type { NotShown } from '../../shared/job.ts';
import { newMarker } from '../models/chatgpt/marker.ts';
import { pack, type Section } from '../context/pack/pack.ts';
import { countMasks, redact } from '../guard/redact.ts';
import { restoreSafe } from '../guard/restore.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { showControls } from '../guard/text.ts';
import { type Settings, settingsFile } from '../system/settings.ts';
import {
  AWAIT_PARTS,
  CONCLUDE,
  evidenceOffer,
  END_WITH_MARKER,
  NAME_MARKER,
  paragraphs,
  partHeading,
} from './prompts.ts';

export type Message = { text: SafeText; marker: string };

/** Fixed when a job is prepared, so that a change of settings cannot make `resume` take another path. */
export type Limits = Pick<
  Settings,
  'context_budget' | 'max_parts' | 'evidence_rounds' | 'evidence_requests' | 'evidence_budget'
> & {
  /** The reply is held to a schema, so it cannot end with the marker. */
  hasSchema?: boolean;
};

/** A diff, an attachment or a log, with its size before any cut. Only a diff has `added` and `removed` lines. */
export type Enclosure = { path: string; characters: number; masks: number; added?: number; removed?: number };

/** All that is sent whatever the model says, and the terms for what follows. Plain JSON. */
export type Opening = {
  messages: Message[];
  files: Enclosure[];
  notShown: NotShown[];
  limits: Limits;
  /** How to conclude. It is repeated in each later message. */
  format?: SafeText;
};

type Material = {
  instructions: SafeText;
  /** The user's own words, which the budget does not count. */
  words: SafeText;
  sections: Section[];
  notShown: NotShown[];
  format?: SafeText;
  limits: Limits;
  /** A preview's, so that its very bytes are sent. */
  markers?: string[];
};

/** Room for headings, the line that asks for the marker, and the gaps between paragraphs. */
const FRAME = 180;
/** Less holds neither a few lines of code nor the list of what is left out. */
const LEAST_ROOM = 200;

export function currentLimits(): Limits {
  const { context_budget, max_parts, evidence_rounds, evidence_requests, evidence_budget } = settingsFile.read();
  return { context_budget, max_parts, evidence_rounds, evidence_requests, evidence_budget };
}

/** A person's or an agent's text, as it may be stored and sent. */
export function ownWords(text: string): SafeText {
  return redact(canonical(text));
}

export function withMarker(body: SafeText, { hasSchema }: Limits, marker = newMarker()): Message {
  const lastLine = safe`${hasSchema ? NAME_MARKER : END_WITH_MARKER} ${restoreSafe(marker)}`;
  return { text: showControls(paragraphs(body, lastLine)), marker };
}

/** What a message ends with while the model has `rounds` more chances to ask for evidence. */
export function closing({ format, limits }: Pick<Opening, 'format' | 'limits'>, rounds: number): SafeText {
  return paragraphs(format, rounds > 0 ? evidenceOffer(rounds, limits.evidence_requests) : CONCLUDE);
}

/** What the budget leaves for context beside dualbrain's own words. */
export function roomBeside(own: SafeText, { context_budget }: Limits): number {
  const room = context_budget - own.length - FRAME;
  if (room < LEAST_ROOM) throw new Failure('budget_too_small');
  return room;
}

export function compose(material: Material): Opening {
  const { instructions, words, sections, format, limits, markers = [] } = material;
  const end = limits.evidence_rounds > 0 ? closing(material, limits.evidence_rounds) : format;
  const { parts, notShown } = pack(sections, {
    budget: roomBeside(paragraphs(instructions, (end?.length ?? 0) > AWAIT_PARTS.length ? end : AWAIT_PARTS), limits),
    maxParts: limits.max_parts,
    notShown: material.notShown,
  });
  const messages = (parts.length > 0 ? parts : [safe``]).map((part, index, { length }) => {
    const start = index === 0 && paragraphs(instructions, words);
    const heading = length > 1 && partHeading(index + 1, length);
    return withMarker(
      paragraphs(start, heading, part, index === length - 1 ? end : AWAIT_PARTS),
      limits,
      markers[index],
    );
  });
  return { messages, files: sections.map(enclosureOf), notShown, limits, format };
}

function enclosureOf({ path, body, format }: Section): Enclosure {
  const count = (sign: RegExp): number | undefined => format && (body.match(sign)?.length ?? 0);
  return {
    path: redact(path),
    characters: body.length,
    masks: countMasks(body),
    added: count(/\n\+/g),
    removed: count(/\n-/g),
  };
}

/** One short line for lists of jobs. */
export function titleOf(words: SafeText): string {
  const [line = ''] = words.split('\n', 1);
  return line.length > 80 ? `${line.slice(0, 79)}…` : line;
}
