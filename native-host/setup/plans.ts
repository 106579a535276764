import { chmodSync, rmSync, statSync } from 'node:fs';
import { readText, writeAtomically } from '../system/files.ts';
import type { Added, Addition, FileAddition, SetupPlan } from './addition.ts';
import { planEntry, planEntryRemoval } from './config-entries.ts';
import { planRegistry, planRegistryRemoval } from './registry.ts';

/** `earlier` is what an earlier `setup` put in the same place. */
export function planAddition(addition: Addition, earlier?: Added): SetupPlan {
  if (addition.kind === 'file') return planFile(addition, earlier?.kind === 'file' ? earlier.content : undefined);
  return addition.kind === 'registry' ? planRegistry(addition) : planEntry(addition);
}

export function planRemoval(added: Added): SetupPlan {
  if (added.kind === 'file') return planFileRemoval(added);
  return added.kind === 'registry' ? planRegistryRemoval(added) : planEntryRemoval(added, added.made);
}

function planFile({ path, content, executable, editable }: FileAddition, earlier: string | undefined): SetupPlan {
  const found = readText(path);
  if (found === content && (!executable || canRun(path))) return { action: 'unchanged' };
  if (editable && found !== undefined && found !== earlier) return { action: 'kept' };
  return {
    action: found === undefined ? 'added' : 'updated',
    carryOut() {
      writeAtomically(path, content);
      if (executable) chmodSync(path, 0o700);
    },
  };
}

function planFileRemoval({ path, content }: FileAddition): SetupPlan {
  const found = readText(path);
  if (found === content) return { action: 'removed', carryOut: () => rmSync(path) };
  return { action: found === undefined ? 'unchanged' : 'kept' };
}

export const canRun = (path: string): boolean => process.platform === 'win32' || (statSync(path).mode & 0o100) !== 0;
