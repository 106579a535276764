// The two agents that can be woken from outside. Every other one reads its notices on its next tool result.
import { once } from 'node:events';
import { watch } from 'node:fs';
import spawn from 'cross-spawn';
import { waitForJob } from '../jobs/client.ts';
import { type Notice, noticeFolder, owedNotices, oweNotice, takeNotice } from '../jobs/notices.ts';
import { JOB_ID } from '../jobs/store.ts';
import { timeoutSignal } from '../system/timer.ts';

type HookInput = { session_id?: string; tool_name?: string; tool_response?: unknown };

/** Claude Code's `asyncRewake` hook: exit status 2 starts a turn with what is on standard error. */
export async function wakeClaude(hookInput: string, signal: AbortSignal): Promise<number> {
  const { session_id: session, tool_name: tool = '', tool_response: response } = JSON.parse(hookInput) as HookInput;
  // A result names its own job first. A list has none of its own, and also names those of other agents.
  const id = tool.endsWith('list_jobs') ? undefined : JOB_ID.exec(JSON.stringify(response ?? ''))?.[0];
  const owed = id ? owedNotices(id).filter((notice) => !notice.antigravityConversation) : [];
  // A session can change its id while the server, which knows only the first, runs on.
  const notice = owed.find(({ claudeSession }) => claudeSession === session) ?? owed[0];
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
      // The job may have been resumed meanwhile, and be owed a notice again.
      const lookAgain = (): void => {
        followed.delete(name);
        if (!signal.aborted) scan();
      };
      deliver(notice, notice.antigravityConversation, signal).then(lookAgain).catch(console.error);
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
    signal: timeoutSignal(60_000),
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
