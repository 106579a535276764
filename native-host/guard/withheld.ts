// What the guard says of a path. Files are read under a policy, and a policy is read from files, so both import this.
import type { Phrase } from '../../shared/phrases.ts';

export type Withheld = {
  reason: Phrase;
  /** The rule is older than the change, so the change did not hide this path itself. */
  excused: boolean;
};

/** Decides for diffs, attached files, searches and listings alike. Takes a path from the top folder, `/` between names. */
export type Policy = (path: string) => Withheld | undefined;
