import * as z from 'zod';
import { phrase } from '../../shared/phrases.ts';
import { parseJson } from '../../shared/text.ts';
import type { Outcome } from '../jobs/runner.ts';

const reply = z.object({ status: z.enum(['completed', 'needs_input', 'blocked']), message: z.string() });

export const REPLY_SCHEMA = {
  type: 'object',
  properties: { status: { type: 'string', enum: reply.shape.status.options }, message: { type: 'string' } },
  required: ['status', 'message'],
  additionalProperties: false,
};

export const REPLY_INSTRUCTIONS =
  'You are working in the background, and nobody can answer you during a turn. End with one JSON object, ' +
  '{"status", "message"}. The status is "completed" when the task is done, "needs_input" when you need an answer to ' +
  'go on, and "blocked" when something that you cannot change stops you. The message says, in the language of the ' +
  'task, what you did and checked and what is left, or asks your question.';

const NOT_VERIFIED = phrase('not_verified');

export type TaskOutcome = Required<Pick<Outcome, 'state' | 'answer' | 'notes'>> & Outcome;

/** Codex does not check a reply against the schema, and not every provider enforces one. */
export function readReply(text: string): TaskOutcome {
  if (text.trim() === '') {
    return {
      state: 'completed',
      answer: null,
      incomplete: true,
      notes: [phrase('no_final_message'), NOT_VERIFIED],
    };
  }
  const unfenced = /^```\w*\n(.*)```$/s.exec(text.trim())?.[1] ?? text;
  const { data } = reply.safeParse(parseJson(unfenced));
  if (!data) {
    return { state: 'completed', answer: text, notes: [phrase('unstructured'), NOT_VERIFIED] };
  }
  return { state: data.status, answer: data.message, notes: data.status === 'completed' ? [NOT_VERIFIED] : [] };
}
