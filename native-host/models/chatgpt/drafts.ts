// The page saves unsent text and restores it in every new tab. A person's must be neither sent nor lost, and ours
// must not be left for them to find.
import { setTimeout as sleep } from 'node:timers/promises';
import { canonical, type Fingerprint } from '../../../shared/fingerprint.ts';
import { ANY_MARKER } from '../../../shared/marker.ts';
import type { Progress } from './progress.ts';
import type { Tab } from '../../browser/tab.ts';

/** The page saves a draft a moment after it changes, by a timer that a hidden tab slows. */
const SAVE_MS = 1500;
const ENDS_WITH_MARKER = new RegExp(`${ANY_MARKER.source}\\W*$`);
const DRAFT_NOTE =
  'An unsent draft was in the composer. It was not sent, and is kept with this job as well as put back.';

/** What a person wrote, of the composer's text. `message` is what this job has typed, if anything. */
function foreignPart(draft: string, message = ''): string {
  const fold = (text: string): string => text.replaceAll('\u00a0', ' ');
  const squash = (text: string): string => text.replaceAll(/\s/g, '');
  const at = message ? fold(draft).indexOf(fold(message)) : -1;
  const rest = canonical(at < 0 ? draft : draft.slice(0, at) + draft.slice(at + message.length));
  // A composer that has a size limit cuts the marker off.
  const isCutShort = at < 0 && squash(message).startsWith(squash(rest));
  return isCutShort || ENDS_WITH_MARKER.test(rest) ? '' : rest;
}

/** Saves a person's draft in the job. Gives the fingerprint of the text that may now be replaced, unless the page went away. */
export async function keepDraft(tab: Tab, progress: Progress, message: string): Promise<Fingerprint | undefined> {
  const { composer } = await tab.current();
  if (!composer?.print.length) return composer?.print;
  const draft = await tab.order('readDraft', {});
  if (!draft) return undefined;
  const text = foreignPart(draft.value.text, message);
  const { drafts } = progress.state;
  if (text && !drafts.some((kept) => kept.text === text)) {
    progress.update({ drafts: [...drafts, { text, url: progress.typedAt }] });
    progress.note(DRAFT_NOTE);
  }
  return composer.print;
}

/** Adds `texts` to what a person has in the composer, and takes out whatever is ours. */
export async function leaveOnly(tab: Tab, texts: string[], message?: string): Promise<void> {
  const over = (await tab.current()).composer?.print;
  if (!over || (over.length === 0 && texts.length === 0)) return;
  const draft = await tab.order('readDraft', {});
  if (!draft) return;
  const theirs = foreignPart(draft.value.text, message);
  const text = [theirs, ...texts.filter((one) => !theirs.includes(one))].filter(Boolean).join('\n\n');
  if (text === draft.value.text) return;
  await tab.order('write', { text, method: 'html', over });
  await sleep(SAVE_MS);
}
