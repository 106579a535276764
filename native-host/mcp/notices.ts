import { isLive } from '../../shared/job.ts';
import { claimNotice, keepForResume, type Notice, owedNotices, oweNotice, takeNotice } from '../jobs/notices.ts';
import type { JobRecord } from '../jobs/store.ts';
import type { Operation } from '../operations/operation.ts';
import { digest } from '../system/digest.ts';

export type Audience = Omit<Notice, 'id'>;

/** The conversation where the client names it; else this client in this folder, which survives a restart. */
export function identifyAudience(
  client: string | undefined,
  workspace: string | undefined,
  meta: Record<string, unknown> = {},
): Audience {
  const antigravity = meta['antigravity.google/conversation_id'];
  const claudeSession = process.env.CLAUDE_CODE_SESSION_ID || undefined;
  const conversation = antigravity ?? meta.threadId ?? meta['vscode.conversationId'] ?? claudeSession;
  return {
    audience: digest(client, conversation ?? workspace ?? process.cwd()).slice(0, 16),
    claudeSession,
    // It becomes an argument of `agentapi`, so it must not look like an option.
    antigravityConversation:
      typeof antigravity === 'string' && /^\w[\w.:-]*$/.test(antigravity) ? antigravity : undefined,
  };
}

/**
 * Books what this result leaves owing or settles, and gives the lines to add to it for other jobs that have ended.
 * The result of a call that the client has `dropped` is never read, so it settles nothing.
 */
export async function settleNotices(
  audience: Audience,
  operation: Operation,
  job: JobRecord | undefined,
  dropped: boolean,
): Promise<string[]> {
  try {
    const startedHere = !operation.tool?.readOnly;
    if (job && startedHere && (isLive(job.state) || dropped)) oweNotice({ ...audience, id: job.id });
    if (dropped) return [];
    if (job && !isLive(job.state) && (claimNotice({ ...audience, id: job.id }) || startedHere))
      keepForResume({ ...audience, id: job.id }, job);
    const others = owedNotices(audience.audience).filter(({ id }) => id !== job?.id);
    return (await Promise.all(others.map(takeNotice))).filter((text) => text !== undefined);
  } catch (error) {
    // The result matters more than the notices.
    console.error(error);
    return [];
  }
}
