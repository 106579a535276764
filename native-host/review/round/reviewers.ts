// The models that review. Codex reads the workspace itself, and answers in a schema.
import { isProvider } from '../../../shared/findings.ts';
import type { ReviewerName } from '../../../shared/job.ts';
import { english } from '../../../shared/phrases.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import type { RunningJob } from '../../jobs/runner.ts';
import { chatgpt } from '../../models/chatgpt/model.ts';
import type { Model } from '../../models/model.ts';

/** Structured output wants every property required and no others allowed. */
const strict = (properties: Record<string, object>): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

const TEXT = { type: 'string' };
const FINDING = strict({
  id: { type: ['string', 'null'] },
  severity: { ...TEXT, enum: ['P0', 'P1', 'P2', 'P3'] },
  file: TEXT,
  line: { type: ['integer', 'null'] },
  quote: TEXT,
  title: TEXT,
  detail: TEXT,
});
const VERDICT = strict({
  marker: TEXT,
  verdict: { ...TEXT, enum: ['APPROVED', 'CHANGES_REQUESTED'] },
  findings: { type: 'array', items: FINDING },
  fixed: { type: 'array', items: TEXT },
  withdrawn: { type: 'array', items: TEXT },
});

export async function modelFor(reviewer: ReviewerName, { scope, head }: Snapshot, job: RunningJob): Promise<Model> {
  if (reviewer === 'chatgpt') return chatgpt;
  if (isProvider(reviewer)) return (await import('../../models/provider/model.ts')).providerModel(reviewer);
  const revision =
    scope.type === 'uncommitted' || scope.type === 'staged' || head === null
      ? ({ type: scope.type === 'staged' ? 'index' : 'worktree' } as const)
      : ({ type: 'commit', commit: head } as const);
  const title = `Review: ${job.record.topic ?? english(job.record.title)}`;
  return (await import('../../models/codex/model.ts')).codexReviewer(job, { schema: VERDICT, revision, title });
}
