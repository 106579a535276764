// dualbrain's entries in other programs' config files.
import { lstatSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../shared/errors/index.ts';
import type { Keys } from '../system/jsonc.ts';
import type { ConfigAddition, Made, SetupPlan } from './addition.ts';
import { type AgentConfig, openConfig, valueAt } from './config-file.ts';
import { isOurServer, mentionsDualbrain, mergeServer } from './server-entry.ts';

/** The wake-up, and the stop gate's two. */
const OUR_HOOKS = [/[\\/]program[\\/]bin[\\/]dualbrain(\.bat'|\.cjs|') notify /, / hook run turn-(start|end)\b/];

export function planEntry(addition: ConfigAddition): SetupPlan {
  const config = openConfig(addition.path);
  const keys = entryKeys(config, addition);
  const existing = config.get(keys);
  if (existing === undefined) {
    const levels = config.missingLevels(keys);
    config.set(keys, addition.value);
    return { action: 'added', made: { levels, insertion: config.insertion() }, carryOut: config.prepareSave() };
  }
  if (!isOurs(addition, existing)) {
    if (addition.kind !== 'server' || mentionsDualbrain(existing)) return { action: 'kept' };
    const cause = `${addition.path} already has a server named dualbrain, which runs another program.`;
    throw new Failure('config_refused', cause, 'Rename or remove that entry, then run `dualbrain setup` again.');
  }
  const wanted = addition.kind === 'server' ? mergeServer(existing, addition.value) : addition.value;
  if (isDeepStrictEqual(existing, wanted)) return { action: 'unchanged' };
  config.set(keys, wanted);
  return { action: 'updated', carryOut: config.prepareSave() };
}

export function planEntryRemoval(addition: ConfigAddition, made?: Made): SetupPlan {
  const config = openConfig(addition.path);
  const keys = entryKeys(config, addition);
  const existing = config.get(keys);
  if (existing === undefined) return { action: 'unchanged' };
  if (!isOurs(addition, existing) || !servesSameState(addition, existing)) return { action: 'kept' };
  const levels = made?.levels ?? 0;
  if (!made || !config.takeBack(made.insertion)) {
    config.set(keys, undefined);
    for (let level = 1; level <= levels && level < keys.length; level++) config.removeIfEmpty(keys.slice(0, -level));
  }
  const isSpare = levels >= keys.length && config.isBlank() && !lstatSync(addition.path).isSymbolicLink();
  return { action: 'removed', carryOut: isSpare ? () => rmSync(addition.path) : config.prepareSave() };
}

function entryKeys(config: AgentConfig, addition: ConfigAddition): Keys {
  if (addition.kind !== 'hook') return addition.keys;
  const list = config.get(addition.keys);
  return [...addition.keys, Array.isArray(list) ? list.findIndex((item) => isOurs(addition, item)) : -1];
}

function isOurs(addition: ConfigAddition, entry: unknown): boolean {
  if (addition.kind === 'server') return isOurServer(entry);
  if (addition.kind === 'switch') return isDeepStrictEqual(entry, addition.value);
  // A group to which the user has added a hook is theirs.
  const isAlone = valueAt(entry, ['hooks', 'length']) === 1;
  return isAlone && OUR_HOOKS.some((pattern) => pattern.test(hookWords(entry)));
}

const hookWords = (group: unknown): string =>
  ['command', 'args']
    .flatMap((key) => valueAt(group, ['hooks', 0, key]) ?? [])
    .map(String)
    .join(' ');

/** A later `setup` with another DUALBRAIN_HOME takes an entry over. */
function servesSameState(addition: ConfigAddition, entry: unknown): boolean {
  if (addition.kind === 'switch') return true;
  if (addition.kind === 'hook') return hookWords(entry) === hookWords(addition.value);
  return valueAt(entry, ['env', 'DUALBRAIN_HOME']) === addition.value.env.DUALBRAIN_HOME;
}
