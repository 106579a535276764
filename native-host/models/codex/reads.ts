// Codex reads outside the guard, and may repeat what it read in any words. So its words go on to ChatGPT only if none
// of its commands named or printed anything that the guard withholds.
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { readCheckout } from '../../context/git/worktree.ts';
import { readWithheldTexts } from '../../context/snapshot/withheld-texts.ts';
import { relativePath } from '../../guard/paths.ts';
import type { Policy } from '../../guard/policy.ts';
import { redact } from '../../guard/redact.ts';
import { repositoryTop } from '../../guard/workspace.ts';
import { withoutWithheld } from '../../runs/printed-files.ts';
import { isWithin } from '../../system/paths.ts';
import type { Item } from './protocol.ts';

/** More output than this is not checked, and counts as withheld. */
const MOST_OUTPUT = 8_000_000;

export function watchReads(root: string): { see(this: void, item: Item): void; keptToGuard(): Promise<boolean> } {
  const named = new Set<string>();
  let output = '';
  let isUnknown = false;
  return {
    see(item) {
      // Another server's tool can read anything.
      isUnknown ||= item.type === 'mcpToolCall' || output.length > MOST_OUTPUT;
      if (item.type !== 'commandExecution' || isUnknown) return;
      for (const word of item.command.split(/[\s"'`=<>|;&()]+/))
        named.add(
          resolve(
            item.cwd ?? root,
            word.replace(/^(?:~|\$HOME)(?=\/)/, () => homedir()),
          ),
        );
      output += `${item.aggregatedOutput ?? ''}\n`;
    },
    async keptToGuard() {
      if (isUnknown || output.length > MOST_OUTPUT) return false;
      if (named.size === 0) return true;
      const withheld = await readWithheldTexts(root, await readCheckout(root));
      if ([...named].some((path) => isOffLimits(path, root, withheld.policy))) return false;
      const printed = redact(output);
      return withoutWithheld(printed, withheld) === printed;
    },
  };
}

/** A withheld file or folder, or a file outside the workspace that is no program. */
function isOffLimits(named: string, root: string, policy: Policy): boolean {
  try {
    const [path, stats] = [realpathSync.native(named), statSync(named)];
    if (!isWithin(root, path))
      return stats.isFile() && (stats.mode & 0o111) === 0 && !/\.(?:exe|cmd|bat|com)$/i.test(path);
    const inside = relativePath(repositoryTop(root) ?? root, path) ?? '';
    return inside !== '' && inside !== '.git' && policy(stats.isDirectory() ? `${inside}/` : inside) !== undefined;
  } catch {
    // Most words of a command are no path.
    return false;
  }
}
