// Leaving the page as a person would want to find it. Each step is a courtesy: none may fail a job.
import { samePlace } from '../../../shared/chat-url.ts';
import { keepDraft, leaveOnly } from './drafts.ts';
import { inTurn } from '../../browser/pacing.ts';
import type { Progress } from './progress.ts';
import { awaitReady } from './ready.ts';
import type { Seat } from './seat.ts';
import type { Tab } from '../../browser/tab.ts';
import type { ForeignDraft } from './types.ts';

const STOP_MS = 3000;

/** Runs `work` on time of its own, as the job's signal may be aborted already. */
export async function asCourtesy(seat: Seat, ms: number, work: () => Promise<unknown>): Promise<void> {
  const { signal, tab } = seat;
  seat.signal = AbortSignal.timeout(ms);
  if (tab) tab.signal = seat.signal;
  await work().catch(() => {});
  seat.signal = signal;
  if (tab) tab.signal = signal;
}

export async function pressStop(tab: Tab, progress: Progress, message: string): Promise<void> {
  // Text in the composer hides Stop, and just after the click Stop has yet to appear.
  const over = await keepDraft(tab, progress, message);
  if (over?.length) await tab.order('write', { text: '', method: 'html', over });
  const view = await tab.until(({ composer, turn }) => composer?.button === 'stop' || turn?.answer, STOP_MS);
  if (view?.composer?.button !== 'stop') return;
  await tab.order('stop', {});
  await tab.until(({ composer }) => composer?.button !== 'stop', STOP_MS);
  // The button changes before the page has told the server, and closing the tab would cut that short.
  await tab.until(() => false, 500);
}

/** Puts each draft back in the composer that it came from, which after a first message is no longer this tab's. */
export async function restoreDrafts(seat: Seat, drafts: ForeignDraft[]): Promise<void> {
  for (const url of new Set(drafts.map((draft) => draft.url))) {
    const texts = drafts.filter((draft) => draft.url === url).map(({ text }) => text);
    await inTurn(seat.profile, seat.signal, async (pacing) => {
      const isHere = seat.tab?.view !== undefined && samePlace(seat.tab.view.url, url);
      const tab = isHere ? seat.ownTab() : seat.otherTab(url);
      try {
        // A limit that stops sending does not stop typing.
        await awaitReady(tab, url, () => {}).catch(() => {});
        if (samePlace((await tab.current()).url, url)) await leaveOnly(tab, texts);
        pacing.record('changedAt');
      } finally {
        if (!isHere) tab.end('close');
      }
    });
  }
}
