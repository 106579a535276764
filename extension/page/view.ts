import type { PageView } from '../../shared/page-messages.ts';
import { alertsIn, offersChoice, pageBlocker } from './blockers.ts';
import { readComposer } from './composer.ts';
import { within } from './dom.ts';
import { type Exchange, readExchanges } from './exchanges.ts';
import { type Page, shown } from './page.ts';
import { pickerLabel, triggerEffort } from './picker.ts';
import type { Selectors } from './selectors.ts';
import type { TurnWatcher } from './turn-watcher.ts';

export function readView(page: Page, watcher: TurnWatcher | undefined, changedAt: number): PageView {
  const { selectors } = page;
  const composer = readComposer(page);
  const exchanges = readExchanges(page);
  const last = exchanges.at(-1);
  const awaitsChoice = offersChoice(page);
  return {
    url: location.href,
    visible: !document.hidden,
    loaded: document.readyState === 'complete',
    changedAt,
    generation: page.generation,
    composer,
    history: history(selectors, last),
    // Another message would pick one of two answers in the person's name.
    blocker: pageBlocker(page) ?? (awaitsChoice ? { code: 'choice_needed' } : undefined),
    dialog: shown(selectors, selectors.dialog).length > 0,
    alert: alertsIn(selectors, document).some((alert) => !alert.closest(selectors.turn)),
    model: pickerLabel(page),
    effort: triggerEffort(page),
    turn: watcher?.read(selectors, exchanges, composer, awaitsChoice),
  };
}

function history({ unfinished, thinking, cancelled }: Selectors, last: Exchange | undefined): PageView['history'] {
  if (!last) return 'none';
  const holds = (selector: string): boolean => last.parts.some((part) => within(part, selector));
  return holds(`${unfinished}, ${thinking}`) && !holds(cancelled) ? 'unfinished' : 'finished';
}
