import * as z from 'zod';
import { effortNamed, EFFORTS } from '../../shared/efforts.ts';
import { isEncoding } from './decode.ts';
import { editableFile } from './editable.ts';

const count = (min: number, max: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(min).max(max).default(usual);
const amount = (min: number, max: number, usual: number): z.ZodDefault<z.ZodNumber> =>
  z.number().min(min).max(max).default(usual);

/** Every setting. The settings page is generated from this. */
export const settingsSchema = z.strictObject({
  reviewer: z
    .string()
    .regex(/^[^,\s]+(, ?[^,\s]+)*$/, 'Expected names with commas between them')
    .default('chatgpt')
    .describe("Who reviews on a new topic: `chatgpt`, `codex`, a provider's name, or a list such as `chatgpt,gemini`."),
  model: z
    .string()
    .min(1)
    .optional()
    .describe('The default ChatGPT model. If unset, jobs use what the page is set to.'),
  effort: z
    .string()
    .refine((name) => effortNamed(name) !== undefined, `Expected one of ${EFFORTS.join(', ')}`)
    .optional()
    .describe(`The default ChatGPT effort: ${EFFORTS.join(', ')}. If unset, jobs use what the page is set to.`),
  daily_message_limit: count(0, 1_000_000, 0).describe('The most messages to ChatGPT in one day. 0 means no limit.'),
  weekly_pro_limit: count(0, 1_000_000, 0).describe('The most messages at the Pro effort in 7 days. 0 means no limit.'),
  by_hand: z
    .boolean('Expected true or false')
    .default(false)
    .describe('Never operate the ChatGPT page. You copy each message from the popup, and paste its answer back.'),
  context_budget: z
    .int()
    .min(2000)
    .max(1_000_000)
    .optional()
    .describe('The most characters in one message, not counting your prompt. If unset, it depends on the effort.'),
  max_parts: count(1, 50, 8).describe('The most parts that a change may be split into. A larger change is refused.'),
  evidence_rounds: count(0, 20, 4).describe('How often a model may ask to see more in one job.'),
  evidence_requests: count(1, 50, 12).describe('How many things it may ask for at once.'),
  evidence_budget: count(1000, 2_000_000, 120_000).describe('The most characters that it gets that way in one job.'),
  output_encoding: z
    .string()
    .refine((name) => isEncoding(name), 'Expected the name of an encoding, such as GBK or cp850')
    .optional()
    .describe('The encoding of recorded and piped output that is not UTF-8. If unset, such lines are left out.'),

  chats_at_once: count(1, 5, 2).describe('How many chats run at once in one browser profile.'),
  send_gap_seconds: amount(0, 600, 3).describe('The least time between two sends in one browser profile.'),
  answer_timeout_minutes: amount(0.01, 600, 90).describe(
    'How long to wait for one ChatGPT answer. `resume` can look again later.',
  ),
  temporary_chat: z
    .boolean('Expected true or false')
    .default(false)
    .describe('Use temporary chats, which stay out of history and memory, and cannot be continued once closed.'),
  chatgpt_project: z
    .string()
    .regex(
      /^https:\/\/chatgpt\.com\/g\/[\w-]+(\/project)?\/?$/,
      'Expected a URL like https://chatgpt.com/g/g-p-…/project',
    )
    .optional()
    .describe('The URL of a ChatGPT project to start new chats in.'),
  notifications: z
    .boolean('Expected true or false')
    .default(true)
    .describe(
      "Show a desktop notification, and ring a waiting terminal's bell, when a long job ends or a job needs you.",
    ),
  browser_profile: z
    .string()
    .optional()
    .describe('Which connected browser profile to use, by its id in `dualbrain status`.'),
  insertion: z
    .enum(['auto', 'html', 'text'])
    .default('auto')
    .describe('How text is put into the message box. Change it only if messages arrive altered.'),
  selectors: z
    .record(z.string(), z.record(z.string(), z.string()))
    .default({})
    .describe('CSS selectors that replace the built-in ones, by page generation and probe name.'),

  git_path: z
    .string()
    .optional()
    .describe('The path of git. `setup` records it, since a browser may not have it on its PATH.'),
  codex_path: z.string().optional().describe('The path of Codex, for when it is not on PATH. `setup` records it too.'),
  codex_timeout_minutes: amount(0.01, 1440, 120).describe('The longest that one Codex job may run.'),
  codex_idle_minutes: amount(0.01, 1440, 15).describe('How long Codex may go without progress before its job fails.'),
  codex_retry_seconds: amount(0, 600, 15).describe(
    'The first wait after "model at capacity". Each later wait doubles it.',
  ),

  search_timeout_seconds: amount(0.1, 600, 180).describe('The longest that one search may take.'),
  search_idle_seconds: amount(0.1, 300, 45).describe('How long a search gateway may stay silent.'),
  search_daily_limit: count(0, 1_000_000, 0).describe('The most searches in one day. 0 means no limit.'),
});

export type Settings = z.infer<typeof settingsSchema>;

export const settingsFile = editableFile('settings.json', settingsSchema);
