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
  const replies: ModelReply[] = [];
  const sent: string[] = [];
  const token = opening.archive?.token;
  let archive: Conclusion['archive'] = token ? 'unopened' : undefined;
  const read = ({ text, marker, answer }: Answered): ModelReply => {
    sent.push(text);
    if (token && answer.text.includes(token)) archive = 'opened';
    const reply = parseReply(
      { ...answer, text: token ? withoutToken(answer.text, token) : answer.text },
      { marker, sent, openIds: terms.openIds },
    );
    replies.push(reply);
    return reply;
  };

  let reply = (await sendOpening(dialogue, opening)).map(read).at(-1) as ModelReply;
  let left: Allowance = { rounds: opening.limits.evidence_rounds, characters: opening.limits.evidence_budget };
  for (let round = 1; reply.type === 'evidence' && left.rounds > 0; round++) {
    const { requests } = reply;
    await terms.onReply?.(replies, false);
    const answered = await dialogue.say([{ code: 'evidence_round', values: [round] }], () =>
      evidenceMessage(terms, requests, left),
    );
    left = answered.left;
    reply = read(answered);
  }

  const problem = terms.objection(reply);
  await terms.onReply?.(replies, !problem);
  if (!problem) return { replies, final: reply, text: reply.prose, archive };
  const again = (): Message => withMarker(safeParagraphs(restate(problem), opening.format), opening.limits);
  const restated = read(await dialogue.say([{ code: 'restating' }], again));
  await terms.onReply?.(replies, true);
  const final = terms.objection(restated) ? undefined : restated;
  const texts = [reply, restated].map((each) => (final ? each.prose : each.text));
  return { replies, final, text: [...new Set(texts)].filter(Boolean).join('\n\n'), archive };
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
