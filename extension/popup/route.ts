// Which page shows. The popup opens where it was closed. A tab starts from there, and then has its own history.
import { effect, signal } from '@preact/signals';
import browser from 'webextension-polyfill';
import { needsAttention } from '../../shared/popup-messages.ts';
import { overview } from './background-link.ts';
import { recall, remember } from './storage.ts';

export const SECTIONS = ['jobs', 'review', 'projects'] as const;

export type PopupRoute = {
  section: (typeof SECTIONS)[number];
  job?: string;
  /** The form for the job's next round shows. */
  isNextRound?: boolean;
  showsMessage?: boolean;
  // Which jobs the list shows.
  search?: string;
  project?: string;
  page?: number;
};

/** This is a tab, and not the toolbar's popup. */
export const isRoomy = location.search === '?tab';

/** A notification's address ends in `#` and the id of its job, if it has one. */
const notified: PopupRoute | undefined = location.href.includes('#')
  ? { section: 'jobs', job: location.hash.slice(1) || undefined }
  : undefined;

export const route = signal<PopupRoute>(
  (history.state as PopupRoute | null) ?? notified ?? recall('route') ?? { section: 'jobs' },
);
if (isRoomy) history.replaceState(route.value, '');
addEventListener('popstate', ({ state }) => (route.value = state as PopupRoute));

let focusTarget: string | undefined;

/** Moves to another page, on which `focus` selects what takes the focus. */
export function go(next: Omit<PopupRoute, 'search' | 'project' | 'page'>, focus?: string): void {
  const { search, project, page } = route.peek();
  focusTarget = focus;
  // A double click on a section must not cost two steps back.
  const isSame = JSON.stringify({ ...next, search, project, page }) === JSON.stringify(route.peek());
  if (isRoomy && !isSame) history.pushState(null, '');
  store({ ...next, search, project, page });
}

export const openJob = (job: string): void => go({ section: 'jobs', job }, '.back button');

export function filterJobs(change: Pick<PopupRoute, 'search' | 'project' | 'page'>): void {
  store({ ...route.peek(), page: 0, ...change });
}

function store(next: PopupRoute): void {
  route.value = next;
  if (isRoomy) history.replaceState(next, '');
  else remember('route', next);
}

/** For a page that has just been drawn. */
export function takeFocusTarget(): string | undefined {
  const target = focusTarget;
  focusTarget = undefined;
  return target;
}

export function openInTab(): void {
  remember('route', route.peek());
  void browser.tabs.create({ url: `${location.pathname}?tab` }).then(() => close());
}

/** A click on the "!" leads to its cause. What was typed elsewhere stays in its draft. */
export function openOnAttention(): void {
  let isDone = false;
  effect(() => {
    const { jobs, requests = [] } = overview.value ?? {};
    if (!jobs || isDone) return;
    isDone = true;
    const waiting = jobs.filter(needsAttention);
    if (waiting.some(({ id }) => id === route.peek().job)) return;
    const first = waiting.find(({ unseen }) => !unseen) ?? waiting[0];
    if (requests.length > 0) store({ section: 'jobs' });
    else if (first) store({ section: 'jobs', job: first.id });
  });
}
