// Saved links. The browser's host runs one `dualbrain lend NAME` for each, which ends when the host does.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import * as z from 'zod';
import { exclusively } from '../jobs/tickets.ts';
import { editableFile } from '../system/editable.ts';
import { workingNode } from '../system/node.ts';
import { programPath } from '../system/paths.ts';
import { watchState } from '../system/watch-state.ts';

const RESPAWN_MS = 2000;

const savedLink = z.strictObject({
  command: z.array(z.string()).min(1),
  env: z.record(z.string(), z.string()).optional(),
  /** Formats 1 and 2 stored only these two variables. */
  path: z.string().optional(),
  sshAgent: z.string().optional(),
  savedAt: z.number().default(0),
});

export const linksFile = editableFile(
  'links.json',
  z.strictObject({ links: z.record(z.string(), savedLink).default({}) }),
);

/** Starts and ends lenders as links are saved, changed and removed. */
export function keepSavedLinks(signal: AbortSignal): void {
  /** By name and content, so that a changed link starts anew. */
  const running = new Map<string, () => void>();

  function start(name: string, key: string): () => void {
    const child = spawn(workingNode(), [programPath(), 'lend', name], {
      cwd: homedir(),
      // So it has no terminal to ask on, and Windows does not kill it before it has tidied up.
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    child.on('error', () => {}).unref();
    child.on('close', () => setTimeout(() => (running.delete(key), update()), RESPAWN_MS).unref());
    return () => child.stdin.destroy();
  }

  function update(): void {
    let links: object = {};
    try {
      if (!signal.aborted) links = linksFile.read().links;
    } catch {
      // `link list` names the fault. The links that run go on meanwhile.
      return;
    }
    const wanted = new Map(Object.entries(links).map((entry) => [JSON.stringify(entry), entry[0]]));
    for (const [key, stop] of running) if (!wanted.has(key)) stop();
    try {
      for (const [key, name] of wanted) if (!running.has(key)) running.set(key, start(name, key));
    } catch {
      // No Node works now, and the host must go on relaying.
      setTimeout(update, RESPAWN_MS).unref();
    }
  }

  signal.addEventListener('abort', update);
  watchState(update, signal);
  update();
}

/** The life of `dualbrain lend NAME`. */
export async function serveSavedLink(name: string): Promise<void> {
  const stopped = new AbortController();
  process.stdin.on('end', () => stopped.abort()).resume();
  const link = linksFile.read().links[name];
  if (!link) return void process.stdin.destroy();
  const lending = {
    command: inBatchMode(link.command),
    env: variablesOf(link),
    saved: { name, savedAt: link.savedAt },
  };
  const { lend } = await import('./lend.ts');
  // Each browser profile has a host, and one of them is enough.
  const work = (): Promise<void> => lend(lending, stopped.signal);
  await exclusively(['saved-link', name], work, stopped.signal).catch(() => {});
}

/** With nobody to ask, ssh would send empty passwords. */
function inBatchMode([program = '', ...args]: string[]): string[] {
  const isSsh = /^ssh(\.exe)?$/i.test(basename(program));
  return isSsh ? [program, '-o', 'BatchMode=yes', ...args] : [program, ...args];
}

/** An SSH agent's socket changes with each login, and the browser may know the new one. */
function variablesOf({ env, path, sshAgent }: z.infer<typeof savedLink>): NodeJS.ProcessEnv {
  const { SSH_AUTH_SOCK = sshAgent, ...others } = env ?? {};
  const hasAgent = SSH_AUTH_SOCK !== undefined && existsSync(SSH_AUTH_SOCK);
  return { ...(path && { PATH: path }), ...others, ...(hasAgent && { SSH_AUTH_SOCK }) };
}
