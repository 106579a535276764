// Chrome destroys a popup without warning, so each change is stored at once. Unlike `storage.local`, this page's
// localStorage is synchronous and closed to content scripts.
import { parseJson } from '../../shared/text.ts';

export const recall = <T>(name: string): T | undefined => parseJson(localStorage.getItem(name) ?? '') as T | undefined;

export function remember(name: string, value: unknown): void {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // A paste of several megabytes is over the quota. It still works while the page is open.
  }
}

const MOST_ENTRIES = 30;

/** The entries with this one as the latest. The oldest go, since nothing says when a job or a project is done with. */
export function withLatest<T>(entries: Record<string, T>, key: string, value: T | undefined): Record<string, T> {
  const others = Object.entries(entries).filter(([other]) => other !== key);
  return { ...Object.fromEntries(others.slice(1 - MOST_ENTRIES)), ...(value !== undefined && { [key]: value }) };
}
