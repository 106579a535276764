// Arguments that several operations share. Every word here is repeated in each agent's tool list, so keep them short.
import * as z from 'zod';
import { EFFORTS } from '../../shared/efforts.ts';

export const MAX_PROMPT = 500_000;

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
export const jobId = z.string().describe('Job id, or "last"');
export const detach = flag('Return the job id at once');
export const limit = z.int().min(1).max(100_000).default(20).describe('How many to list');

export const commandLine = z.array(z.string()).refine(([program]) => Boolean(program), 'It is empty');
export const dryRun = flag('Preview, and send nothing');
export const file = z.array(z.string()).optional().describe('Attach PATH, PATH:FROM-TO, a folder or a glob');
export const format = z.enum(['sarif', 'markdown']).optional().describe("For a review's findings");

/** For `ask`, `review` and `codex`. */
export const jobOptions = {
  dry_run: dryRun,
  topic: optional(label('Names this work, from plan to approval')),
  model: optional(label('Model name')),
  effort: optional(label('Reasoning effort')),
  key: optional(label('Makes a retry return the same job')),
  detach,
  workspace,
};

/** `--help` has more room than a tool list. */
export const JOB_HELP = {
  dry_run: 'Show what would be sent and how many messages it takes. Send nothing',
  topic: 'A name for this piece of work. Jobs on one topic share its plan and findings, and continue its chats',
  model: "A model's name, as ChatGPT's picker shows it (default: the `model` setting, or what the page is set to)",
  effort: `How hard ChatGPT thinks: ${EFFORTS.join(', ')} (default: the \`effort\` setting, or what the page is set to)`,
  key: "Makes a retry safe. A second call with this key returns the first call's job",
  detach: "Print the job's id at once, and do not wait for the result",
  workspace: 'The project folder (default: the current one)',
  file: 'Attach a file, a range such as src/a.ts:10-80, a folder, a quoted glob, or - for standard input. Pictures and PDFs need your approval. Can be repeated',
  format: "Print a review's current findings as SARIF 2.1.0, or as Markdown for a pull request",
  id: "A job's id, its first few characters, or `last`",
};
