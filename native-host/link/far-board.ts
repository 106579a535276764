// A borrower's jobs, on their way to this machine's popup. Nothing that it sends is taken on trust: each job gets an id
// that no job of this machine or of another link can have, and only a call that was made can get a result.
import * as z from 'zod';
import { ERRORS, type ErrorCode } from '../../shared/errors/index.ts';
import { FINAL_STATES, JOB_KINDS, LIVE_STATES, VERDICTS } from '../../shared/job.ts';
import { type PhraseCode, SCOPE_PHRASES } from '../../shared/phrases.ts';
import {
  type Board,
  type Call,
  type CallResult,
  farId,
  type JobSummary,
  splitFarId,
} from '../../shared/popup-messages.ts';
import { type Stage, type StageCode, STAGES } from '../../shared/stages.ts';

const MAX_JOBS = 100;

const text = z.string().max(2000);
const time = z.iso.datetime();
const errorCode = z.enum(Object.keys(ERRORS) as ErrorCode[]).catch('internal');
const error = z.object({ code: errorCode, message: z.string() });
const step = z.object({ code: z.enum(Object.keys(STAGES) as StageCode[]), values: z.array(z.number()).optional() });
const stage: z.ZodType<Stage> = step.extend({ about: z.array(step).optional() });
const scopeCode = z.enum(Object.keys(SCOPE_PHRASES) as PhraseCode[]);
const range = z.object({ code: scopeCode, values: z.array(text).max(2) });
const title = text.or(range.extend({ values: z.array(text.or(range)).max(2) }));

const summary = z.object({
  id: z.string().regex(/^[\da-z-]{1,40}$/),
  kind: z.enum(JOB_KINDS),
  state: z.enum([...LIVE_STATES, ...FINAL_STATES]),
  topic: text.nullable(),
  title,
  workspace: text,
  stageInfo: stage.optional().catch(undefined),
  verdict: z.enum(VERDICTS).nullable(),
  round: z.int().optional(),
  link: text.nullable(),
  createdAt: time,
  updatedAt: time,
  findingCount: z.int(),
  errorCode: errorCode.nullable(),
  incomplete: z.boolean(),
  unseen: z.boolean().default(false),
}) satisfies z.ZodType<JobSummary>;

const fromFarPopupFace = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('jobs'),
    jobs: z.array(summary.optional().catch(undefined)),
    requests: z.array(z.object({ root: text, client: text.optional() })).max(10),
  }),
  z.object({ type: z.literal('result'), id: z.string(), value: z.unknown().optional(), error: error.optional() }),
]);

export type FarBoard = {
  receive(message: unknown): void;
  call(call: Call): void;
};

type FarBoardEnds = { toBorrower(call: Call): void; onResult(result: CallResult): void; onBoard(board: Board): void };

/** `key` is the link's, and `machine` is what the person knows it by. */
export function openFarBoard(key: string, machine: string, ends: FarBoardEnds): FarBoard {
  const open = new Set<string>();
  const mark = <T extends { id: string }>(job: T): T => ({ ...job, id: farId(key, job.id), machine });

  return {
    receive(given) {
      const message = fromFarPopupFace.safeParse(given).data;
      if (message?.type === 'jobs') {
        const jobs = message.jobs.filter((job) => job !== undefined).slice(0, MAX_JOBS);
        const requests = message.requests.map((request) => ({ ...request, id: farId(key, 'request'), machine }));
        ends.onBoard({ jobs: jobs.map(mark), requests });
      } else if (message && open.delete(message.id)) {
        const { type, id, value, error } = message;
        const job = z.looseObject({ id: z.string() }).safeParse(value).data;
        ends.onResult(error ? { type, id, error } : { type, id, value: job ? mark(job) : value });
      }
    },
    call(call) {
      const { id, ...rest } = call.input as { id: string };
      open.add(call.id);
      const input = call.operation === 'project answer' ? rest : { ...rest, id: splitFarId(id).id };
      ends.toBorrower({ ...call, input });
    },
  };
}
