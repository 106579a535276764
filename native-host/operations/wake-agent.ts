// The two agents that can be woken from outside. Every other one reads its notices on its next tool result.
import { once } from 'node:events';
import { watch } from 'node:fs';
import spawn from 'cross-spawn';
import { waitForJob } from '../jobs/client.ts';
import { type Notice, noticeFolder, owedNotices, oweNotice, takeNotice } from '../jobs/notices.ts';
import { JOB_ID } from '../jobs/store.ts';

/** Claude Code's `asyncRewake` hook: exit status 2 starts a turn with what is on standard error. */
export async function wakeClaude(hookInput: string, signal: AbortSignal): Promise<number> {
  const { tool_response: response } = JSON.parse(hookInput) as { tool_response?: unknown };
  // A result names its own job first.
  const id = JOB_ID.exec(JSON.stringify(response ?? ''))?.[0];
  const notice = id && owedNotices(id).find((owed) => !owed.antigravityConversation);
  const text = notice && (await noticeOnceEnded(notice, signal));
  if (!text) return 0;
  console.error(text);
  return 2;
}

/** Antigravity's sidecar: runs until it is stopped, and sends each notice to the conversation that started the job. */
export async function wakeAntigravity(signal: AbortSignal): Promise<number> {
  const followed = new Set<string>();
  const scan = (): void => {
    for (const notice of owedNotices()) {
      const name = notice.id + notice.audience;
      if (!notice.antigravityConversation || followed.has(name)) continue;
      followed.add(name);
      deliver(notice, notice.antigravityConversation, signal).then(() => followed.delete(name), console.error);
    }
  };
  watch(noticeFolder(), { signal }, scan);
  scan();
  await once(signal, 'abort');
  return 0;
}

async function deliver(notice: Notice, conversation: string, signal: AbortSignal): Promise<void> {
  const text = await noticeOnceEnded(notice, signal);
  if (!text) return;
  const program = process.env.ANTIGRAVITY_AGENTAPI_EXE || 'agentapi';
  const child = spawn(program, ['send-message', conversation, text], {
    stdio: ['ignore', 'ignore', 'inherit'],
    timeout: 60_000,
  });
  const [status] = await once(child, 'close').catch(() => [undefined]);
  // It is never tried again, but the agent still hears on its next tool result.
  if (status !== 0) oweNotice({ id: notice.id, audience: notice.audience });
}

async function noticeOnceEnded(notice: Notice, signal: AbortSignal): Promise<string | undefined> {
  // A job that was pruned meanwhile cannot be waited for, and `takeNotice` drops its notice.
  await waitForJob(notice.id, { signal }).catch(() => {});
  return takeNotice(notice);
}
