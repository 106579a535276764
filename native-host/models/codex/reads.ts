// The sandbox denies the withheld files on disk. Codex can still read what git holds of them, what git ignores, and what
// lies outside the workspace, and may repeat it in any words. So its words go on to ChatGPT only if it read none of that.
import { homedir, tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import picomatch from 'picomatch';
import { readCheckout, statIfReadable } from '../../context/git/worktree.ts';
import { readWithheldTexts } from '../../context/snapshot/withheld-texts.ts';
import { nestedRules, rulesOnDisk } from '../../guard/ignore-rules.ts';
import { relativePath } from '../../guard/paths.ts';
import type { Policy } from '../../guard/policy.ts';
import { redact } from '../../guard/redact.ts';
import { repositoryTop } from '../../guard/workspace.ts';
import { withoutWithheld } from '../../guard/printed-files.ts';
import { isWithin } from '../../system/paths.ts';
import { realPath } from './denied-paths.ts';
import { isRefusedCall, type Item } from './protocol.ts';

/** More output than this is not checked, and counts as withheld. */
const MOST_OUTPUT = 8_000_000;

/** git ignores these because they can be made again, and not because they are private. */
const BUILT = /(?:^|\/)(?:node_modules|\.?venv|vendor|dist|build|target|coverage)(?:\/|$)/;

type ReadWatch = { see(this: void, item: Item): void; keptToGuard(): Promise<boolean> };

export function watchReads(root: string, denied: string[]): ReadWatch {
  /** The words of the commands, by the folder in which they ran. */
  const words = new Map<string, Set<string>>();
  let output = '';
  let isUnknown = false;
  return {
    see(item) {
      // Another server's tool can read anything.
      isUnknown ||= (item.type === 'mcpToolCall' && !isRefusedCall(item)) || output.length > MOST_OUTPUT;
      if (item.type !== 'commandExecution' || isUnknown) return;
      const folder = item.cwd ?? root;
      words.set(folder, new Set([...(words.get(folder) ?? []), ...item.command.split(/[\s"'`=<>|;&()]+/)]));
      output += `${item.aggregatedOutput ?? ''}\n`;
    },
    async keptToGuard() {
      if (isUnknown || output.length > MOST_OUTPUT) return false;
      if (words.size === 0) return true;
      const withheld = await readWithheldTexts(root, await readCheckout(root));
      const isOffLimits = offLimits(root, withheld.policy, denied);
      const searched = filesWithHits(output);
      for (const [folder, own] of words) {
        if ([...own, ...searched].some((word) => isOffLimits(word, folder))) return false;
      }
      const printed = redact(output);
      return withoutWithheld(printed, withheld) === printed;
    },
  };
}

/** A search puts the file's name before each hit. Only plain, relative names count, since errors start with a path too. */
function filesWithHits(output: string): string[] {
  const names = new Set(output.match(/^[^\s:]{1,300}(?=:)/gm));
  return [...names].filter((name) => !/^[/~]|[*?[{]/.test(name));
}

/** Whether a word names what is withheld, what git ignores, or data outside the workspace. Most words are no path. */
function offLimits(root: string, policy: Policy, denied: string[]): (word: string, folder: string) => boolean {
  const top = repositoryTop(root) ?? root;
  const isIgnored = nestedRules(rulesOnDisk(top, '.gitignore'));

  function isPrivate(named: string): boolean {
    const path = realPath(named);
    const stats = path && statIfReadable(path);
    if (!path || !stats || denied.some((place) => isWithin(place, path))) return false;
    const isProgram = stats.isFile() && ((stats.mode & 0o111) !== 0 || /\.(?:exe|cmd|bat|com)$/i.test(path));
    if (!isWithin(root, path)) return stats.isDirectory() ? !isSystemFolder(path) : stats.isFile() && !isProgram;
    const inside = relativePath(top, path) ?? '';
    if (inside === '' || inside === '.git') return false;
    const asked = stats.isDirectory() ? `${inside}/` : inside;
    return policy(asked) !== undefined || (isIgnored(asked) && !isProgram && !BUILT.test(inside));
  }

  return (given, folder) => {
    const word = given.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir());
    if (word.length > 1000 || word.includes('\0')) return false;
    if (isPrivate(resolve(folder, word))) return true;
    const inGit = pathInGit(word, top, folder);
    if (inGit && policy(inGit)) return true;
    const { base, isGlob } = picomatch.scan(word);
    return isGlob && isPrivate(resolve(folder, base));
  };
}

/** The path in a word such as `main:PATH` or `:./PATH`, from the top folder. That file need not be on disk. */
function pathInGit(word: string, top: string, folder: string): string | undefined {
  const path = /^[^:]*:(?:\d:)?(?!\/)(.+)/.exec(word)?.[1];
  return path && relativePath(top, resolve(path.startsWith('./') ? folder : top, path));
}

const isSystemFolder = (path: string): boolean =>
  dirname(path) === path || path === realPath(tmpdir()) || /^\/(?:usr|s?bin|dev)(?:\/|$)/.test(path);
