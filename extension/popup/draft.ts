// Where the person is and what they have typed. Chrome destroys a popup without warning, so each change is stored at
// once. Unlike `storage.local`, this page's localStorage is synchronous and closed to content scripts.
import { redraw } from './screen.ts';

const STORAGE_FORMAT = 1;

export type Tab = 'jobs' | 'review' | 'projects';
export type Scope = 'uncommitted' | 'staged' | 'base' | 'commit';

const blank = {
  tab: 'jobs' as Tab,
  openJob: null as string | null,
  workspace: '',
  scope: 'uncommitted' as Scope,
  base: '',
  commit: '',
  focus: '',
  showsMessage: false,
  isSending: false,
  newProject: '',
  /** Pasted answers, by job. */
  answers: {} as Record<string, string>,
};

type Draft = typeof blank;

const stored = JSON.parse(localStorage.getItem('draft') ?? '{}') as { format?: number; draft?: Draft };

export const draft: Readonly<Draft> = { ...blank, ...(stored.format === STORAGE_FORMAT && stored.draft) };

// The popup closed before it heard of the job. A form that is ready to send would invite a second one.
if (draft.isSending) Object.assign(draft, { isSending: false, showsMessage: false, tab: 'jobs', openJob: null });

export function edit(change: Partial<Draft>, focus?: string): void {
  Object.assign(draft, change);
  redraw(focus);
  localStorage.setItem('draft', JSON.stringify({ format: STORAGE_FORMAT, draft }));
}

/** The properties that tie a text control to a field of the draft. */
export function boundTo(field: 'workspace' | 'base' | 'commit' | 'focus' | 'newProject'): {
  id: string;
  value: string;
  oninput: (event: Event) => void;
} {
  return { id: field, value: draft[field], oninput: (event) => edit({ [field]: typedIn(event) }) };
}

export function typedIn(event: Event): string {
  return (event.target as HTMLInputElement).value;
}
