// What the person has typed, each under the project, job or finding that it is for. The popup and its tabs share it.
import { signal } from '@preact/signals';
import { recall, remember, withLatest } from './storage.ts';

export type ReviewDraft = {
  scope: 'uncommitted' | 'staged' | 'base' | 'commit' | 'audit' | 'document';
  base: string;
  head: string;
  /** A branch is reviewed with its uncommitted work. */
  withEdits: boolean;
  commit: string;
  /** Paths, one a line. */
  audit: string;
  /** A file, or the text itself. */
  document: string;
  focus: string;
  reply: string;
  topic: string;
  isNewTopic: boolean;
  /** One a line. */
  paths: string;
  /** As `--reviewer` names them. */
  reviewer: string;
  model: string;
  effort: string;
  full: boolean;
  partial: boolean;
};

type Drafts = {
  /** By project, or for a next round by job. */
  reviews: Record<string, Partial<ReviewDraft>>;
  /** Pasted answers, by job. */
  answers: Record<string, string>;
  /** Why a finding is to be dismissed. */
  reasons: Record<string, string>;
  fields: Record<string, string>;
};

type DraftInFormat1 = Pick<ReviewDraft, 'scope' | 'base' | 'commit' | 'focus'> &
  Pick<Drafts, 'answers'> & { workspace: string; newProject: string };

function read(): Drafts {
  const blank = { reviews: {}, answers: {}, reasons: {}, fields: {} };
  const stored = recall<{ format: 1; draft: DraftInFormat1 } | { format: 2; draft: Drafts }>('draft');
  if (stored?.format !== 1) return stored?.format === 2 ? stored.draft : blank;
  const { workspace, newProject, answers, scope, base, commit, focus } = stored.draft;
  return {
    ...blank,
    reviews: { [workspace]: { scope, base, commit, focus } },
    answers,
    fields: { workspace, newProject },
  };
}

const drafts = signal(read());
addEventListener('storage', ({ key }) => key === 'draft' && (drafts.value = read()));

type DraftOf<Kind extends keyof Drafts> = Drafts[Kind][string] | undefined;

/** A draft, and the function that replaces it. `undefined` deletes it. */
export function draft<Kind extends keyof Drafts>(
  kind: Kind,
  key: string,
): [DraftOf<Kind>, (value: DraftOf<Kind>) => void] {
  function replace(value: DraftOf<Kind>): void {
    drafts.value = { ...drafts.value, [kind]: withLatest<unknown>(drafts.value[kind], key, value) };
    remember('draft', { format: 2, draft: drafts.value });
  }
  return [drafts.value[kind][key] as DraftOf<Kind>, replace];
}
