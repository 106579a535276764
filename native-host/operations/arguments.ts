// Arguments that several operations share. Every word here is repeated in each agent's tool list, so keep them short.
import * as z from 'zod';

const MAX_PROMPT = 500_000;

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

/** A person's or an agent's own words. */
export const words = (description: string): z.ZodString =>
  z
    .string()
    .refine((text) => text.trim() !== '', 'It is empty')
    .refine((text) => text.length <= MAX_PROMPT, `It is longer than the limit of ${MAX_PROMPT} characters`)
    .describe(description);

/** A short name on one line. */
export const label = (description: string): z.ZodString =>
  z
    .string()
    .refine(
      (text) => /^[^\p{Cc}]{1,200}$/u.test(text) && text.trim() !== '',
      'Expected one line of 1 to 200 characters',
    )
    .describe(description);

/** Agents and scripts pass "" for "none". */
export const optional = (text: z.ZodString): z.ZodOptional<z.ZodType<string | undefined>> =>
  z
    .preprocess((value) => (typeof value === 'string' && value.trim() === '' ? undefined : value), text.optional())
    .optional();

export const workspace = optional(z.string().describe('Project folder'));
export const jobId = z.string().describe('Job id');
export const detach = flag('Return at once, with the job id');

/** For `ask`, `review` and `codex`. */
export const conversation = {
  topic: optional(label('Continue this conversation')),
  model: optional(label('Model name')),
  effort: optional(label('Reasoning effort')),
  key: optional(label('Same key, same job')),
  detach,
  workspace,
};
