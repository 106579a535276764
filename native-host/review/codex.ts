// Codex as the reviewer. It reads the workspace itself, and answers in a schema.
import { findCodex } from '../models/codex/launcher.ts';
import { askCodexReviewer } from '../models/codex/reviewer.ts';
import type { RunningJob } from '../jobs/runner.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import type { Model } from '../models/model.ts';

type CodexThread = { threadId?: string };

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
});

export function codexReviewer({ scope, head }: Snapshot, job: RunningJob): Model {
  const revision =
    scope.type === 'uncommitted' || scope.type === 'staged' || head === null
      ? ({ type: scope.type === 'staged' ? 'index' : 'worktree' } as const)
      : ({ type: 'commit', commit: head } as const);
  return {
    isLocal: true,
    check: async () => void findCodex(),
    lasts: ({ threadId }: CodexThread) => threadId !== undefined,
    open({ model, effort, continue: earlier = {} }) {
      const choice = { model, effort };
      let chat: CodexThread = earlier;
      const title = `Review: ${job.record.topic ?? job.record.title}`;
      return {
        async turn({ message, save }) {
          // Codex's own checkpoint goes by the message, so from here on that must stay the same.
          save({ delivery: 'sent', link: null, chat });
          const { text, threadId } = await askCodexReviewer(job, {
            message,
            schema: VERDICT,
            revision,
            title,
            ...choice,
            ...chat,
          });
          chat = { threadId };
          return { text, chat, link: null, notes: [] };
        },
        pause() {},
        async close() {},
      };
    },
  };
}
