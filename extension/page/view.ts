import { placeOf } from '../../shared/chat-url.ts';
import type { PageView } from '../../shared/page-messages.ts';
import { lacksChat, offersChoice, pageBlocker } from './blockers.ts';
import type { Composer } from './composer.ts';
import { candidateEditors } from './discovery.ts';
import { within } from './dom.ts';
import { type PageExchange, readExchanges } from './exchanges.ts';
import { alertsIn } from './notices.ts';
import { type Page, shown } from './page.ts';
import { leastShownEffort, pickerLabel } from './picker.ts';
import { findMarkers } from './markers.ts';
import type { TurnWatcher } from './turn-watcher.ts';

export function readView(page: Page, parts: Composer, watcher: TurnWatcher | undefined, changedAt: number): PageView {
  const { selectors } = page;
  const exchanges = readExchanges(page);
  const located = watcher?.locator.locate(page, exchanges);
  const composer = parts.read(page, located?.isAnswered ?? false);
  const awaitsChoice = offersChoice(page);
  const turn =
    located && watcher?.read(page, located, { composer, isStopInferred: parts.isStopInferred, awaitsChoice });
  const loaded = document.readyState === 'complete';
  const hasEditors = !composer && loaded && candidateEditors(page).length > 0;
  const history = turn && !located.known ? 'finished' : readHistory(page, parts, exchanges.at(-1));
  return {
    url: location.href,
    visible: !document.hidden,
    loaded,
    changedAt,
    generation: page.generation,
    composer,
    hasEditors,
    inferred: [...parts.inferred(page), ...(located?.missed ?? [])],
    learnt: parts.learnt,
    lacksChat: !composer && loaded && history === 'none' && lacksChat(page, hasEditors),
    history,
    // Another message would pick one of two answers in the person's name.
    blocker: pageBlocker(page) ?? (awaitsChoice ? { code: 'choice_needed' } : undefined),
    dialog: shown(selectors, selectors.dialog).length > 0,
    alert: alertsIn(selectors, document).some((alert) => !alert.closest(selectors.turn)),
    model: pickerLabel(page),
    effort: leastShownEffort(page),
    turn,
  };
}

function readHistory(page: Page, composer: Composer, last: PageExchange | undefined): PageView['history'] {
  const { selectors } = page;
  const { unfinished, thinking, cancelled } = selectors;
  if (last) {
    const holds = (selector: string): boolean => last.parts.some((part) => within(part, selector));
    return holds(`${unfinished}, ${thinking}`) && !holds(cancelled) ? 'unfinished' : 'finished';
  }
  const { chat, provisional, temporary } = placeOf(location.href);
  if (!chat && !provisional && !temporary && page.editor && !page.isEditorInferred) return 'none';
  // The probe `turn` misses, or the turns have yet to load.
  const hasMessages =
    shown(selectors, `${selectors.question}, ${selectors.answer}`).length > 0 || findMarkers(page.editor).length > 0;
  return !hasMessages ? 'none' : composer.showsNamedStop(page) ? 'unfinished' : 'finished';
}
