// The course of a dialogue: the opening, rounds of evidence, and one request to restate.
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Answered, Dialogue } from './dialogue.ts';
import { closing, type Message, type Opening, roomBeside, withMarker } from './messages.ts';
import { EVIDENCE_HEADING, restate, safeParagraphs } from './prompts.ts';
import { type ModelReply, parseReply } from './reply.ts';
import { type EvidenceSource, serveEvidence } from './serve-evidence.ts';

/** With less of the evidence budget left, another round could serve nothing of use. */
const LEAST_EVIDENCE = 500;

type ConclusionTerms = {
  opening: Opening;
  source: EvidenceSource;
  /** Why a reply is no conclusion, if it is none. */
  objection(reply: ModelReply): SafeText | undefined;
  /** The ids of findings that a reply may name by id alone. */
  openIds?: string[];
  /** Gets the replies so far after each one, before any further message goes. Nothing follows one that `isLast`. */
  onReply?(replies: ModelReply[], isLast: boolean): Promise<void>;
};

export type Conclusion = {
  /** To every message, in order. */
  replies: ModelReply[];
  /** The last reply, if it is a conclusion. */
  final?: ModelReply;
  /** What the model wrote around its conclusion. Without one, all that it last wrote. */
  text: string;
  /** If one went with the first message: whether a reply has shown its token. */
  archive?: 'opened' | 'unopened';
};

export const STILL_ASKING = safe`it asks for evidence, and no more can be served`;

export async function sendOpening(dialogue: Dialogue, { messages, files, notShown }: Opening): Promise<Answered[]> {
  const answered: Answered[] = [];
  for (const message of messages) answered.push(await dialogue.say([], () => ({ ...message, files, notShown })));
  return answered;
}

export async function reachConclusion(dialogue: Dialogue, terms: ConclusionTerms): Promise<Conclusion> {
  const { opening } = terms;
  const transcript = new Transcript(terms);
  const { replies } = transcript;

  for (const answered of await sendOpening(dialogue, opening)) transcript.add(answered);
  await serveRequests(dialogue, transcript, terms);

  const reply = transcript.last;
  const problem = terms.objection(reply);
  await terms.onReply?.(replies, !problem);
  if (!problem) return { replies, final: reply, text: reply.prose, archive: transcript.archive };

  const again = (): Message => withMarker(safeParagraphs(restate(problem), opening.format), opening.limits);
  transcript.add(await dialogue.say([{ code: 'restating' }], again));
  await terms.onReply?.(replies, true);
  const restated = transcript.last;
  const final = terms.objection(restated) ? undefined : restated;
  const texts = [reply, restated].map((each) => (final ? each.prose : each.text));
  return { replies, final, text: [...new Set(texts)].filter(Boolean).join('\n\n'), archive: transcript.archive };
}

/** Sends evidence for as long as the model asks for it, and any may be served. */
async function serveRequests(dialogue: Dialogue, transcript: Transcript, terms: ConclusionTerms): Promise<void> {
  const { limits } = terms.opening;
  let left: Allowance = { rounds: limits.evidence_rounds, characters: limits.evidence_budget };
  for (let round = 1; left.rounds > 0; round++) {
    const reply = transcript.last;
    if (reply.type !== 'evidence') return;
    await terms.onReply?.(transcript.replies, false);
    const answered = await dialogue.say([{ code: 'evidence_round', values: [round] }], () =>
      evidenceMessage(terms, reply.requests, left),
    );
    left = answered.left;
    transcript.add(answered);
  }
}

/** A dialogue's replies so far, each read against the messages that went before it. */
class Transcript {
  readonly replies: ModelReply[] = [];
  archive: Conclusion['archive'];
  readonly #sent: string[] = [];
  readonly #token?: string;
  readonly #openIds?: string[];

  constructor({ opening, openIds }: ConclusionTerms) {
    this.#token = opening.archive?.token;
    this.#openIds = openIds;
    if (this.#token) this.archive = 'unopened';
  }

  get last(): ModelReply {
    return this.replies.at(-1) as ModelReply;
  }

  add({ text: message, marker, answer }: Answered): void {
    const token = this.#token;
    if (token && answer.text.includes(token)) this.archive = 'opened';
    const text = token ? withoutToken(answer.text, token) : answer.text;
    this.#sent.push(message);
    this.replies.push(parseReply({ ...answer, text }, { marker, sent: this.#sent, openIds: this.#openIds }));
  }
}

/** The token is no part of the answer. Its line may have a label or emphasis. */
function withoutToken(text: string, token: string): string {
  return text.replaceAll(new RegExp(`^[^\\n{}"]{0,30}${token}[*_\`.]*[ \\t]*$|${token}`, 'gm'), '').trim();
}

type Allowance = { rounds: number; characters: number };

/** What is left travels with the message, so that a replay counts what was really served. */
async function evidenceMessage(
  { opening, source }: ConclusionTerms,
  requests: unknown[],
  before: Allowance,
): Promise<Message & { left: Allowance }> {
  const { limits } = opening;
  const room = Math.min(
    roomBeside(safeParagraphs(EVIDENCE_HEADING, closing(opening, before.rounds)), limits),
    before.characters,
  );
  const { text, files } = await serveEvidence(source, requests, limits.evidence_requests, room);
  const characters = before.characters - text.length;
  const left = { rounds: characters < LEAST_EVIDENCE ? 0 : before.rounds - 1, characters };
  return {
    ...withMarker(safeParagraphs(EVIDENCE_HEADING, text, closing(opening, left.rounds)), limits),
    left,
    files,
  };
}
