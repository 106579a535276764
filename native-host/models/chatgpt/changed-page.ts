// When selectors miss, the content script finds the parts by behaviour. This asks it to, and keeps what it found for
// `doctor --report`.
import { Failure } from '../../../shared/errors/index.ts';
import { blocksSending, type Generation, type InsertionMethod, type PageView } from '../../../shared/page-messages.ts';
import { phrase, type Phrase } from '../../../shared/phrases.ts';
import type { Tab } from '../../browser/tab.ts';
import { statePath } from '../../system/paths.ts';
import { peekStored, writeStored } from '../../system/stored.ts';
import { bringIntoView, type OnStage } from './hidden.ts';

const DISCOVER_MS = 120_000;
export const INSERTIONS: InsertionMethod[] = ['html', 'text', 'paste'];

type FoundSelectors = { at: string; generation: Generation; selectors: Record<string, string> };

const foundPath = (profile: string): string => statePath('chatgpt', `${profile}-selectors.json`);

/**
 * Returns once the composer and Send are known, or there is reason to look again. It types, so it must be this job's
 * turn to. Gives false if nothing behaves as Send, and throws if two things do.
 */
export async function discover(tab: Tab, onStage: OnStage, methods = INSERTIONS): Promise<boolean> {
  for (;;) {
    const { visible, composer } = await tab.current();
    const fits = (await tab.order('discover', { methods }, DISCOVER_MS))?.value ?? 1;
    if (fits > 1) throw pageChanged(`${fits} controls behave as Send, and dualbrain does not guess`);
    // The known editor may have mounted meanwhile.
    if (fits === 1 || blocksSending(tab.view?.blocker) || (!composer && tab.view?.composer)) return true;
    if (visible) return false;
    await bringIntoView(tab, () => false, onStage);
  }
}

export function pageChanged(how: string): Failure {
  return new Failure('page_changed', `The ChatGPT page has changed: ${how}. Nothing was sent.`);
}

export function changedNote({ inferred }: Pick<PageView, 'inferred'>): Phrase {
  const probes = inferred.map((probe) => `\`${probe}\``).join(', ');
  return phrase('page_changed', probes);
}

/** Adds the selectors that this tab has found to those of earlier jobs, which may have seen other parts. */
export async function recordSelectors(tab: Tab): Promise<void> {
  const found = (await tab.order('found', {}))?.value ?? {};
  if (Object.keys(found).length === 0) return;
  const selectors = { ...foundSelectors(tab.profile)?.selectors, ...found };
  const generation = tab.view?.generation ?? 'shell';
  writeStored(foundPath(tab.profile), { at: new Date().toISOString(), generation, selectors } satisfies FoundSelectors);
}

/** The lines of a report that give them as a setting, if any were found. */
export function foundSetting(profile: string): string[] {
  const found = foundSelectors(profile);
  if (!found) return [];
  const setting = JSON.stringify({ selectors: { [found.generation]: found.selectors } }, null, 2);
  return [`Found by behaviour, last at ${found.at}. For settings.json:`, setting, ''];
}

function foundSelectors(profile: string): FoundSelectors | undefined {
  return peekStored<FoundSelectors>(foundPath(profile));
}
