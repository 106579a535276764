import { describeError, ERRORS, type ErrorInfo } from '../../shared/errors/index.ts';
import type { Action, SetupPlan } from './addition.ts';

/** One line of what `setup` or `uninstall` did, or with `--dry-run` would do. */
export type SetupChange = { label: string; path: string; action: Action | 'refused'; error?: ErrorInfo };

/** What a command prints, and its exit status. */
export type SetupReply = { json: object; text: string; exit: number };

/** One step that fails, such as a config that cannot be parsed, does not hold up the others. */
export function attempt(
  { label, path }: { label: string; path: string },
  dryRun: boolean,
  makePlan: () => SetupPlan,
): SetupChange {
  try {
    const { action, carryOut } = makePlan();
    if (!dryRun) carryOut?.();
    return { label, path, action };
  } catch (error) {
    return { label, path, action: 'refused', error: describeError(error) };
  }
}

export const firstError = (steps: { error?: ErrorInfo }[]): ErrorInfo | null =>
  steps.find(({ error }) => error)?.error ?? null;

export const exitStatus = (error: ErrorInfo | null): number => (error ? ERRORS[error.code].exit : 0);

export function describeChanges(changes: SetupChange[]): string {
  const width = Math.max(...changes.map(({ label }) => label.length));
  const line = ({ action, label, path, error }: SetupChange): string => {
    const detail = error?.message ?? (action === 'kept' ? `${path} (left as you have it)` : path);
    return `  ${action.padEnd(9)}  ${label.padEnd(width)}  ${detail}`;
  };
  return changes.map(line).join('\n');
}
