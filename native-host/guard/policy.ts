import { realpathSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { phrase, type Phrase } from '../../shared/phrases.ts';
import { ifPresent } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { readRules } from './brainignore.ts';
import { decodeAt } from './encodings.ts';
import { folderOf, type Matcher, nestedRules, rulesOnDisk } from './ignore-rules.ts';
import { listsVariables } from './languages.ts';
import { relativePath } from './paths.ts';
import { readRegularFile } from './read-file.ts';
import type { Policy, Withheld } from './withheld.ts';
import { mayBeEnvironment, mayBeScript, sensitiveKind } from './withheld-names.ts';

export const RULES_FILE = '.brainignore';

/** The text of rule files, by the folder that each lies in. */
export type RuleTexts = Map<string, string>;

export type { Policy, Withheld };

const BY_OLD_RULE: Withheld = { reason: phrase('by_rule'), excused: true };
const BY_NEW_RULE: Withheld = { reason: phrase('by_new_rule'), excused: false };

/** The policy is asked about every path of a repository, so the usual case is kept short. */
const NO_RULES: Matcher = () => false;

/** The `.brainignore` files in the base commit and as the change writes them, the time of that commit, and its files whose name does not tell what they are. */
type RuleHistory = { before?: RuleTexts; after?: RuleTexts; baseTime?: number; committed?: Map<string, Buffer> };

/** `.brainignore` as it is on disk, as it was before the change and as it is after. */
export function usersPolicy(top: string, history: RuleHistory = {}): Policy {
  const { before = new Map<string, string>(), after = new Map<string, string>(), baseTime = 0 } = history;
  const old = before.size > 0 ? nestedRules((folder) => before.get(folder)) : NO_RULES;
  const changed = after.size > 0 ? nestedRules((folder) => after.get(folder) ?? before.get(folder)) : NO_RULES;
  const onDisk = nestedRules(rulesOnDisk(top, RULES_FILE, Infinity, readRules));
  // People keep rules of their own that they never commit.
  const longOnDisk = nestedRules(rulesOnDisk(top, RULES_FILE, baseTime, readRules));
  const above = rulesAbove(top);
  return (path) => {
    if (old(path) || above(path)) return BY_OLD_RULE;
    if (!onDisk(path) && !changed(path)) return undefined;
    return longOnDisk(path) ? BY_OLD_RULE : BY_NEW_RULE;
  };
}

/** The built-in names, and the user's rules. */
export function createPolicy(top: string, history: RuleHistory = {}, byUser = usersPolicy(top, history)): Policy {
  const state = stateFolderIn(top);
  const topName = basename(top);

  function versionsOf(path: string): string[] {
    const onDisk = readRegularFile(join(top, path));
    const versions = [history.committed?.get(path), 'refused' in onDisk ? undefined : onDisk];
    return versions.flatMap((bytes) => (bytes ? (decodeAt(join(top, path), bytes)?.text ?? '') : []));
  }

  /** Where a name fits both a program and a file of secrets, the content decides. */
  function kindOf(path: string): Phrase | undefined {
    const kind = sensitiveKind(path, topName);
    if (!kind)
      return mayBeEnvironment(path) && versionsOf(path).some(listsVariables) ? phrase('environment_file') : undefined;
    const versions = mayBeScript(path) ? versionsOf(path) : [];
    return versions.length > 0 && versions.every((text) => text.startsWith('#!')) ? undefined : kind;
  }

  return (path) => {
    const kind = state && path.startsWith(state) ? phrase('own_data') : kindOf(path);
    return kind ? { reason: phrase('withheld', kind), excused: true } : byUser(path);
  };
}

function rulesAbove(top: string): Matcher {
  const drive = parse(top).root;
  const prefix = `${relativePath(drive, top)}/`;
  const source = rulesOnDisk(drive, RULES_FILE, Infinity, readRules);
  const texts = new Map<string, string | undefined>();
  for (let folder = prefix; folder !== '';) {
    folder = folderOf(folder);
    texts.set(folder, source(folder));
  }
  if (![...texts.values()].some(Boolean)) return NO_RULES;
  const matches = nestedRules((folder) => texts.get(folder));
  return (path) => matches(prefix + path);
}

export function stateFolderIn(top: string): string | undefined {
  const path = relativePath(top, ifPresent(() => realpathSync.native(statePath())) ?? statePath());
  return path ? `${path}/` : undefined;
}
