// Saved links. The browser's host runs one `dualbrain lend NAME` for each, which ends when the host does.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as z from 'zod';
import { exclusively } from '../jobs/tickets.ts';
import { editableFile } from '../system/editable.ts';
import { workingNode } from '../system/node.ts';
import { programPath } from '../system/paths.ts';
import { watchState } from '../system/watch-state.ts';

const RESPAWN_MS = 2000;

const savedLink = z.strictObject({
  command: z.array(z.string()).min(1),
  /** These are the terminal's that saved it, since a browser has a bare PATH and may know of no SSH agent. */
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
      // With no terminal, ssh fails where it would ask. And Windows does not kill it before it has tidied up.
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
    for (const [key, name] of wanted) if (!running.has(key)) running.set(key, start(name, key));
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
  const { command, path, sshAgent, savedAt } = link;
  const env = { ...(path && { PATH: path }), ...(sshAgent && existsSync(sshAgent) && { SSH_AUTH_SOCK: sshAgent }) };
  const { lend } = await import('./lend.ts');
  // Each browser profile has a host, and one of them is enough.
  const work = (): Promise<void> => lend({ command, env, saved: { name, savedAt } }, stopped.signal);
  await exclusively(['saved-link', name], work, stopped.signal).catch(() => {});
}
