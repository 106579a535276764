// The page saves unsent text and restores it in every new tab. A person's must be neither sent nor lost, and ours
// must not be left for them to find.
import { setTimeout as sleep } from 'node:timers/promises';
import { canonical, type Fingerprint } from '../../../shared/fingerprint.ts';
import { ANY_MARKER } from '../../../shared/marker.ts';
import { phrase } from '../../../shared/phrases.ts';
import { forgetDraft, storeDraft, type StoredDraft, waitingDrafts } from './draft-store.ts';
import type { TurnProgress } from './progress.ts';
import type { Tab } from '../../browser/tab.ts';

/** The page saves a draft a moment after it changes, by a timer that a hidden tab slows. */
const SAVE_MS = 1500;
const ENDS_WITH_MARKER = new RegExp(`${ANY_MARKER.source}\\W*$`);
const squash = (text: string): string => text.replaceAll(/\s/g, '');

/** What a person wrote, of the composer's text. `message` is what this job has typed, if anything. */
function foreignPart(draft: string, message = ''): string {
  const fold = (text: string): string => text.replaceAll('\u00a0', ' ');
  const at = message ? fold(draft).indexOf(fold(message)) : -1;
  const rest = canonical(at < 0 ? draft : draft.slice(0, at) + draft.slice(at + message.length));
  // A composer that has a size limit cuts the marker off.
  const isCutShort = at < 0 && squash(message).startsWith(squash(rest));
  return isCutShort || ENDS_WITH_MARKER.test(rest) ? '' : rest;
}

/** Stores a person's draft. Gives the fingerprint of the text that may now be replaced, unless the page went away. */
export async function keepDraft(tab: Tab, progress: TurnProgress, message: string): Promise<Fingerprint | undefined> {
  const { composer } = await tab.current();
  if (!composer?.print.length) return composer?.print;
  const draft = await tab.order('readDraft', {});
  if (!draft) return undefined;
  const text = foreignPart(draft.value.text, message);
  if (text) {
    storeDraft(tab.profile, { text, url: progress.typedAt });
    progress.drafts.add(text);
    progress.note(phrase('draft_kept'));
  }
  return composer.print;
}

/**
 * A trial empties an editor for a moment, and the page saves that. So what the editors hold is stored meanwhile, and
 * stays stored if the trial is cut short.
 */
export async function withEditorsStored<T>(tab: Tab, url: string, trial: () => Promise<T>): Promise<T> {
  const { profile, pageId } = tab;
  const texts = (await tab.order('readEditors', {}))?.value.flatMap((text) => foreignPart(text) || []) ?? [];
  const waiting = waitingDrafts(profile);
  const isNew = (text: string): boolean => !waiting.some((draft) => draft.url === url && draft.text === text);
  const copies = texts.filter(isNew).map((text) => ({ text, url, isGuess: true }));
  for (const copy of copies) storeDraft(profile, copy);

  const result = await trial();
  if (copies.length === 0) return result;
  await sleep(SAVE_MS);
  await tab.confirmed();
  if (tab.pageId === pageId) for (const copy of copies) forgetDraft(profile, copy);
  return result;
}

/** Forgets what was no draft after all: a text that is still in another editor than the composer. Gives the rest. */
export async function withoutStrays(tab: Tab, drafts: StoredDraft[]): Promise<StoredDraft[]> {
  const elsewhere = (await tab.order('readEditors', {}))?.value.map(canonical) ?? [];
  const strays = drafts.filter(({ text, isGuess }) => isGuess && elsewhere.includes(text));
  for (const stray of strays) forgetDraft(tab.profile, stray);
  return drafts.filter((draft) => !strays.includes(draft));
}

/** Call this while it is this job's turn to type, or another job could put the draft back and forget it meanwhile. */
export async function emptyComposer(tab: Tab, progress: TurnProgress, message: string): Promise<void> {
  const over = await keepDraft(tab, progress, message);
  if (over?.length) await tab.order('write', { text: '', method: 'html', over });
}

export const holdsDraft = (composerText: string, draft: string): boolean =>
  squash(composerText).includes(squash(draft));

/**
 * Adds `texts` to what a person has in the composer, and takes out whatever is ours. False if the composer could not be
 * written to.
 */
export async function leaveOnly(tab: Tab, texts: string[], message?: string): Promise<boolean> {
  const before = (await tab.order('readDraft', {}))?.value.text;
  const over = tab.view?.composer?.print;
  if (before === undefined || !over) return false;
  const theirs = foreignPart(before, message);
  const text = [theirs, ...texts.filter((one) => !holdsDraft(theirs, one))].filter(Boolean).join('\n\n');
  if (text === before) return true;
  const method = tab.view?.learnt?.method ?? 'html';
  if (!(await tab.order('write', { text, method, over }))?.value) return false;
  await sleep(SAVE_MS);
  return (await tab.order('readDraft', {}))?.value.text !== before;
}
