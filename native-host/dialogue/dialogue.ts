// The course of every job: the opening in its parts, rounds of evidence, and one request to restate.
import type { Finding } from '../../shared/job.ts';
import type { Evidence } from '../context/evidence/evidence.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Conversation } from './conversation.ts';
import { closing, type Message, type Opening, roomBeside, withMarker } from './messages.ts';
import { EVIDENCE_HEADING, paragraphs, restate } from './prompts.ts';
import { readReply, type Reply } from './reply.ts';
import { serveEvidence } from './serve-evidence.ts';

/** With less of the evidence budget left, another round could serve nothing of use. */
const LEAST_EVIDENCE = 500;

type Terms = {
  opening: Opening;
  evidence: Evidence;
  /** Why a reply is no conclusion, if it is none. */
  objection(reply: Reply): SafeText | undefined;
  /** Findings that a reply may name by id alone. */
  open?: Finding[];
};

export type Dialogue = {
  /** To every message, in order. */
  replies: Reply[];
  /** The last reply, if it is a conclusion. It always comes after the last part. */
  conclusion?: Reply;
  /** What the model wrote around its conclusion, and before it was asked to restate. */
  prose: string;
};

export const STILL_ASKING = safe`it asks for evidence, and no more can be served`;

/** Sends each part whatever the model says to the one before. */
export async function sendOpening(conversation: Conversation, { messages }: Opening): Promise<Said[]> {
  const said: Said[] = [];
  for (const [index, message] of messages.entries())
    said.push(
      await conversation.say(
        messages.length > 1 ? [{ code: 'part', values: [index + 1, messages.length] }] : [],
        () => message,
      ),
    );
  return said;
}

type Said = Message & { answer: string };

export async function holdDialogue(conversation: Conversation, terms: Terms): Promise<Dialogue> {
  const { opening } = terms;
  const replies: Reply[] = [];
  const hear = ({ answer, marker }: Said): Reply => {
    const reply = readReply(answer, marker, terms.open);
    replies.push(reply);
    return reply;
  };

  let reply = (await sendOpening(conversation, opening)).map(hear).at(-1) as Reply;
  let left: Allowance = { rounds: opening.limits.evidence_rounds, characters: opening.limits.evidence_budget };
  for (let round = 1; reply.type === 'evidence' && left.rounds > 0; round++) {
    const { requests } = reply;
    const said = await conversation.say([{ code: 'evidence_round', values: [round] }], () =>
      evidenceMessage(terms, requests, left),
    );
    left = said.left;
    reply = hear(said);
  }

  const problem = terms.objection(reply);
  if (!problem) return { replies, conclusion: reply, prose: reply.prose };
  const restated = hear(
    await conversation.say([{ code: 'restating' }], () =>
      withMarker(paragraphs(restate(problem), opening.format), opening.limits),
    ),
  );
  const prose = [...new Set([reply.prose, restated.prose])].filter(Boolean).join('\n\n');
  return { replies, conclusion: terms.objection(restated) ? undefined : restated, prose };
}

type Allowance = { rounds: number; characters: number };

/** What is left travels with the message, so that a replay counts what was really served. */
async function evidenceMessage(
  { opening, evidence }: Terms,
  requests: unknown[],
  before: Allowance,
): Promise<Message & { left: Allowance }> {
  const { limits } = opening;
  const room = Math.min(
    roomBeside(paragraphs(EVIDENCE_HEADING, closing(opening, before.rounds)), limits),
    before.characters,
  );
  const served = await serveEvidence(evidence, requests, limits.evidence_requests, room);
  const characters = before.characters - served.length;
  const left = { rounds: characters < LEAST_EVIDENCE ? 0 : before.rounds - 1, characters };
  return { ...withMarker(paragraphs(EVIDENCE_HEADING, served, closing(opening, left.rounds)), limits), left };
}
