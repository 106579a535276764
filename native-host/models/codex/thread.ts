import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import { VERSION } from '../../../shared/identity.ts';
import type { AppServer } from './app-server.ts';
import { ThreadArchived } from './failures.ts';
import type { Profile, Sandbox } from './permissions.ts';
import type { OpenedThread, Results } from './protocol.ts';
import { requireVersion } from './version.ts';

/** Each sandbox as Codex reports it. */
const REPORTED: Record<Sandbox, string> = {
  'read-only': 'readOnly',
  'workspace-write': 'workspaceWrite',
  'full-access': 'dangerFullAccess',
};

const BUSY_TRIES = 10;
const BUSY_WAIT_MS = 300;

/** Codex stores a thread only once it has taken a message, so one that is not `used` may never have existed. */
export type ThreadRef = { id: string; used: boolean };

/** Overrides for this thread. They are never written to the user's config. */
export type ThreadSetup = { config: object; developerInstructions: string; cwd?: string };

/** Only full access has no `profile`. */
type ThreadSpec = ThreadSetup & { root: string; title: string; sandbox: Sandbox; profile?: Profile; model?: string };

export async function greet(server: AppServer): Promise<void> {
  const { userAgent } = await server.request('initialize', { clientInfo: { name: 'dualbrain', version: VERSION } });
  requireVersion(userAgent);
  server.notify('initialized');
}

export async function openThread(server: AppServer, spec: ThreadSpec, earlier?: ThreadRef): Promise<OpenedThread> {
  const { root, title, sandbox, profile, config, ...overrides } = spec;
  // A resume that names no access can keep an earlier full access.
  const access = profile
    ? { config: { ...config, default_permissions: profile.name, permissions: { [profile.name]: profile.rules } } }
    : { config, sandbox: 'danger-full-access' };
  const params = { ...overrides, ...access, approvalPolicy: 'never' };
  const resumed = earlier && (await resume(server, { ...params, cwd: root, excludeTurns: true }, earlier));
  const opened = resumed ?? (await server.request('thread/start', params));
  if (process.platform === 'win32' && opened.sandbox.type !== REPORTED[sandbox]) await requireWindowsSandbox(server);
  expectSame('sandbox', REPORTED[sandbox], opened.sandbox.type);
  if (profile) expectSame('permission profile', profile.name, opened.activePermissionProfile?.id ?? 'none');
  expectSame('model', spec.model ?? opened.model, opened.model);
  if (!resumed) await server.request('thread/name/set', { threadId: opened.thread.id, name: title });
  return opened;
}

/** Until that sandbox is set up, Codex turns workspace-write into read-only. */
export async function requireWindowsSandbox(server: AppServer): Promise<void> {
  const { status } = await server.request('windowsSandbox/readiness');
  if (status !== 'ready') throw new Failure('codex_sandbox_missing');
}

async function resume(server: AppServer, params: object, { id, used }: ThreadRef): Promise<OpenedThread | undefined> {
  for (let tries = 1; ; tries++) {
    try {
      return await server.request('thread/resume', { ...params, threadId: id });
    } catch (error) {
      if (systemCode(error) === 'codex_thread_missing' && !used) return undefined;
      if (tries === BUSY_TRIES) throw error;
      if (error instanceof ThreadArchived) await server.request('thread/unarchive', { threadId: id });
      // The Codex of a worker that was killed holds the thread for a moment longer.
      else if (systemCode(error) === 'codex_thread_busy') await sleep(BUSY_WAIT_MS);
      else throw error;
    }
  }
}

function expectSame(setting: string, asked: string, applied: string): void {
  if (asked === applied) return;
  throw new Failure(
    'codex_settings_differ',
    `Codex applied the ${setting} ${applied} in place of ${asked}, so nothing was run.`,
  );
}

/** The ids that clients gave to the messages in a thread's history. */
export async function messagesIn(server: AppServer, threadId: string): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | null = null;
  do {
    const page: Results['thread/items/list'] = await server.request('thread/items/list', {
      threadId,
      cursor,
      limit: 100,
    });
    for (const { item } of page.data) if (item.type === 'userMessage' && item.clientId) ids.push(item.clientId);
    cursor = page.nextCursor;
  } while (cursor);
  return ids;
}
