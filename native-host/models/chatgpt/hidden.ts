// The page may not mount, enable Send or paint in a hidden tab. The remedies, least intrusive first: wait,
// move the tab to an unfocused window, ask the person.
import { Failure } from '../../../shared/errors/index.ts';
import type { PageView } from '../../../shared/page-messages.ts';
import type { StageCode } from '../../../shared/stages.ts';
import type { Tab } from '../../browser/tab.ts';
import { rememberOwnWindow } from '../../browser/window-memory.ts';

const HIDDEN_MS = 4000;
const VISIBLE_MS = 5000;
/** A page that is still loading or changing gets this many times as long. */
const PATIENCE = 5;
const APPEAR_MS = 4000;
const CATCH_UP_MS = 1000;
const PERSON_MS = 90_000;

export type OnStage = (stage: StageCode) => void;
type ViewTest = (view: PageView) => unknown;

/** Moves the tab to its own window, and gives the page a moment to catch up. If it does, later tabs start there. */
export async function reveal(tab: Tab, caughtUp: ViewTest): Promise<void> {
  tab.show();
  const view = await tab.until((next) => next.visible || caughtUp(next), APPEAR_MS);
  if (view?.visible && (await tab.until(caughtUp, CATCH_UP_MS))) rememberOwnWindow(tab.profile);
}

/** Waits for something that a working page does within seconds. Gives nothing if it does not happen even in view. */
export async function waitOrReveal(tab: Tab, test: ViewTest, onStage: OnStage): Promise<PageView | undefined> {
  const unaided = await whileChanging(tab, test, HIDDEN_MS);
  if (unaided) return unaided;
  await bringIntoView(tab, test, onStage);
  return whileChanging(tab, test, VISIBLE_MS);
}

/** Returns once the tab paints, or has caught up all the same. */
export async function bringIntoView(tab: Tab, caughtUp: ViewTest, onStage: OnStage): Promise<void> {
  if (!(await tab.current()).visible) await reveal(tab, caughtUp);
  const isDone: ViewTest = (view) => view.visible || caughtUp(view);
  if (isDone(await tab.current())) return;
  onStage('window_hidden');
  if (!(await tab.until(isDone, PERSON_MS))) throw new Failure('tab_hidden');
}

async function whileChanging(tab: Tab, test: ViewTest, ms: number): Promise<PageView | undefined> {
  for (let round = 0; round < PATIENCE; round++) {
    const found = await tab.until(test, ms);
    const { loaded, changedAt } = await tab.current();
    if (found || (loaded && Date.now() - changedAt * 1000 > ms / 2 + 1000)) return found;
  }
  return undefined;
}
