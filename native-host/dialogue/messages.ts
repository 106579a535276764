// Puts a message together from dualbrain's instructions, the user's words and the context.
import { Failure } from '../../shared/errors/index.ts';
import { canonical } from '../../shared/fingerprint.ts';
import type { Enclosure, NotShown } from '../../shared/job.ts';
import { openingMarker } from '../../shared/marker.ts';
import { english, type Phrase, type Wording } from '../../shared/phrases.ts';
import type { Archive } from '../context/archive/archive.ts';
import { pack, type Section } from '../context/pack/pack.ts';
import { redactWords } from '../guard/printed-files.ts';
import { countMasks, redactWording } from '../guard/redact.ts';
import { restoreSafe } from '../guard/restore.ts';
import { joinSafe, safe, type SafeText } from '../guard/safe-text.ts';
import { safeName, showControls } from '../guard/text.ts';
import { newMarker } from '../models/chatgpt/marker.ts';
import type { Upload } from '../models/model.ts';
import { holdsUndecoded } from '../system/decode.ts';
import { type Settings, settingsFile } from '../system/settings.ts';
import { archiveOffer, askForMarkers, CONCLUDE, evidenceOffer, NAME_MARKER, safeParagraphs } from './prompts.ts';

export type Message = {
  text: SafeText;
  marker: string;
  uploads?: Upload[];
  /** What it holds and leaves out, for the person who approves it. */
  files?: Enclosure[];
  notShown?: NotShown[];
  /** For a dialogue's first message: its characters without the user's own words, which no budget counts. */
  size?: number;
};

/** Fixed when a message is planned, so that a change of settings cannot make `resume` take another path. */
export type Limits = Pick<Settings, 'evidence_rounds' | 'evidence_requests' | 'evidence_budget'> & {
  context_budget: number;
  /** The reply is held to a schema, so it cannot end with the marker. */
  hasSchema?: boolean;
};

/** How a dialogue begins, and the terms for what follows. Plain JSON. */
export type Opening = {
  /** One. A job that was stored in format 1 may have several, which go to the same chat in turn. */
  messages: Message[];
  files: Enclosure[];
  notShown: NotShown[];
  limits: Limits;
  /** How to conclude. It is repeated in each later message. */
  format?: SafeText;
  /** It is among the first message's uploads. */
  archive?: Archive;
};

/** `about` is what a preview says of it. */
export type Enclosed = Section & { about?: Partial<Enclosure> };

export type Frame = {
  instructions: SafeText;
  format?: SafeText;
  limits: Limits;
  uploads?: Upload[];
  archive?: Archive;
};

type Contents = {
  words: SafeText;
  sections: Enclosed[];
  notShown: NotShown[];
  /** The most that the list of what is not shown may take from the sections. */
  listRoom?: number;
  /** A preview's, so that its very bytes are sent. */
  marker?: string;
};

/** Room for the headings of the user's words, the line that asks for the markers, and the gaps between paragraphs. */
const MARGIN = 230;
/** Less holds neither a few lines of code nor the list of what is left out. */
const LEAST_ROOM = 200;
/** Below this, the offer of evidence would take the room of the code. */
const LEAST_FOR_EVIDENCE = 3000;

export function limitsFor(context_budget: number): Limits {
  const { evidence_rounds, evidence_requests, evidence_budget } = settingsFile.read();
  return {
    context_budget,
    evidence_rounds: context_budget < LEAST_FOR_EVIDENCE ? 0 : evidence_rounds,
    evidence_requests,
    evidence_budget,
  };
}

/** A person's or an agent's text, as it may be stored and sent. */
export function ownWords(text: string): SafeText {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  // Those lines would be left out, and the message wasted.
  if (lines.filter(holdsUndecoded).length > lines.length / 2)
    throw new Failure(
      'usage',
      'The piped text is not UTF-8.',
      'Name its encoding, as in `dualbrain config output_encoding GBK`.',
    );
  return redactWords(canonical(text));
}

export function withMarker(body: SafeText, { hasSchema }: Limits, marker = newMarker()): Message {
  const request = hasSchema ? NAME_MARKER : askForMarkers(restoreSafe(openingMarker(marker)));
  const lastLine = safe`${request} ${restoreSafe(marker)}`;
  return { text: showControls(safeParagraphs(body, lastLine)), marker };
}

/** What a message ends with while the model has `rounds` more chances to ask for evidence. */
export function closing({ format, limits }: Pick<Opening, 'format' | 'limits'>, rounds: number): SafeText {
  return safeParagraphs(format, rounds > 0 ? evidenceOffer(rounds, limits.evidence_requests) : CONCLUDE);
}

/** What the budget leaves for context beside dualbrain's own words. */
export function roomBeside(own: SafeText, { context_budget }: Limits): number {
  const room = context_budget - own.length - MARGIN;
  if (room < LEAST_ROOM) throw new Failure('budget_too_small');
  return room;
}

function endOf(frame: Frame): SafeText {
  const { limits, format, uploads = [], archive } = frame;
  const names = joinSafe(
    uploads.map(({ name }) => safeName(name)),
    safe`, `,
  );
  return safeParagraphs(
    uploads.length > 0 && safe`Attached to this message: ${names}`,
    archive && archiveOffer(safeName(archive.name)),
    limits.evidence_rounds > 0 ? closing(frame, limits.evidence_rounds) : format,
  );
}

export const roomIn = (frame: Frame): number =>
  roomBeside(safeParagraphs(frame.instructions, endOf(frame)), frame.limits);

export function compose(frame: Frame, { words, sections, notShown, listRoom, marker }: Contents): Opening {
  const { instructions, format, limits, archive } = frame;
  const uploads = [...(frame.uploads ?? []), ...(archive ? [archive] : [])];
  const packed = pack(sections, roomIn(frame), notShown, listRoom);
  const message = withMarker(safeParagraphs(instructions, words, packed.text, endOf(frame)), limits, marker);
  const uploaded = uploads.map((upload): Enclosure => ({
    path: upload.path ?? upload.name,
    role: upload === archive ? 'archive' : 'upload',
    characters: upload.bytes,
    masks: upload === archive ? archive.masks : 0,
  }));
  return {
    messages: [{ ...message, size: message.text.length - words.length, ...(uploads.length > 0 && { uploads }) }],
    files: [...packed.sections.map(enclosureOf), ...uploaded],
    notShown: [...notShown, ...packed.omitted],
    limits,
    format,
    archive,
  };
}

export function enclosureOf({ path, body, isCut, about }: Enclosed): Enclosure {
  return {
    path: redactWording(path),
    role: 'background',
    characters: body.length,
    masks: countMasks(body),
    isCut,
    ...about,
  };
}

/** One short line for lists of jobs. */
export function titleOf(words: SafeText | Phrase): Wording {
  const [line = ''] = english(words).split('\n', 1);
  if (line.length > 80) return `${line.slice(0, 79)}…`;
  return typeof words === 'string' ? line : words;
}
