// What a model may ask to see. A field that is not known is refused: passing over it would answer another question.
import * as z from 'zod';
import type { Refused } from '../../guard/read-file.ts';

const name = z.string().max(1000);
/** Models also count from 0, and write numbers as strings. */
const line = z.coerce
  .number<number>()
  .int()
  .transform((number) => number || undefined)
  .optional();

const REQUESTS = {
  read_file: { path: name, from: line, to: line },
  search: { text: name, regex: z.boolean().optional(), ignore_case: z.boolean().optional(), path: name.optional() },
  definition: { name, path: name.optional() },
  list: { path: name.default('') },
  diff: { path: name.default('') },
  log: { path: name },
  run_output: { id: z.coerce.string<string>(), from: line, to: line },
};

export type EvidenceRequest = {
  [Type in keyof typeof REQUESTS]: { type: Type } & z.infer<z.ZodObject<(typeof REQUESTS)[Type]>>;
}[keyof typeof REQUESTS];

/** These only say why the model asks. */
const REMARKS = ['reason', 'why'];

export function parseRequest(asked: unknown): EvidenceRequest | Refused {
  const { type, ...rest } = (typeof asked === 'object' ? { ...asked } : {}) as Record<string, unknown>;
  if (typeof type !== 'string' || !Object.hasOwn(REQUESTS, type))
    return { refused: `its "type" is not one of ${Object.keys(REQUESTS).join(', ')}` };
  const shape = REQUESTS[type as keyof typeof REQUESTS];
  const fields = Object.entries(rest).filter(([key, value]) => value !== null && !REMARKS.includes(key));
  const { data, error } = z.strictObject(shape).safeParse(Object.fromEntries(fields));
  if (data) return { type, ...data } as EvidenceRequest;
  const problems = error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `unknown field "${issue.keys.join('", "')}"`
      : `"${issue.path.join('.')}" is missing or not valid`,
  );
  return { refused: `${problems.join('; ')}. The fields of ${type} are ${Object.keys(shape).join(', ')}` };
}
