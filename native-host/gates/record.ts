// Which gates are installed for which repository. All worktrees of a repository share its gates.
import { statePath } from '../system/paths.ts';
import { readStored, writeStored } from '../system/stored.ts';

export const GATE_NAMES = ['pre-push', 'stop'] as const;
export type GateName = (typeof GATE_NAMES)[number];

export type Gate = {
  name: GateName;
  /** The git folder that the worktrees share. */
  repository: string;
  /** The worktree in which it was installed. */
  top: string;
  /** For `pre-push`, the folder that git took its hooks from. */
  hooks?: string;
};

const path = (): string => statePath('gates.json');

export const readGates = (): Gate[] => readStored<{ gates: Gate[] }>(path())?.gates ?? [];

export const isSameGate = (a: Gate, b: Gate): boolean => a.name === b.name && a.repository === b.repository;

export const gatesBesides = (gate: Gate): Gate[] => readGates().filter((other) => !isSameGate(gate, other));

export const writeGates = (gates: Gate[]): void => writeStored(path(), { gates }, { durable: true });
