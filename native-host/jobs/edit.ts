import { exclusively } from './tickets.ts';

/** Runs a change of settings, projects, providers or links. Each rewrites a whole file, so two at once would lose one. */
export function edit<T>(change: () => T): Promise<T> {
  return exclusively(['edit'], change);
}
