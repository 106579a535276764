import { exclusively } from '../jobs/tickets.ts';

/** Runs a change of settings, projects or providers. Each rewrites a whole file, so two at once would lose one. */
export function edit<T>(change: () => T): Promise<T> {
  return exclusively(['edit'], change);
}
