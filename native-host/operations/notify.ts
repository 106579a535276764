import * as z from 'zod';
import { defineOperation } from './operation.ts';

export const notify = defineOperation({
  name: 'notify',
  description:
    "Wake an agent when its background job ends. `setup --notify` installs this as Claude Code's hook and Antigravity's sidecar.",
  input: { agent: z.enum(['claude', 'antigravity']).describe('Whom to wake') },
  cli: { positional: ['agent'], hidden: true },
  async run({ agent }, caller) {
    const { wakeAntigravity, wakeClaude } = await import('./wake-agent.ts');
    const exit =
      agent === 'claude'
        ? await wakeClaude(await caller.readInput({ limit: Infinity }), caller.signal)
        : await wakeAntigravity(caller.signal);
    return { json: null, text: '', exit };
  },
});
