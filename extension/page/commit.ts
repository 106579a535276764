import { samePlace } from '../../shared/chat-url.ts';
import { fingerprint, sameFingerprint } from '../../shared/fingerprint.ts';
import { holdsMarker } from '../../shared/marker.ts';
import { blocksSending, type OrderOf, type PageView, type Refusal } from '../../shared/page-messages.ts';
import { composerText } from './composer.ts';
import { press } from './controls.ts';
import type { Page } from './page.ts';

/** The one place that clicks Send. It must stay synchronous, so that the page cannot change between check and click. */
export function commit(
  page: Page,
  view: PageView,
  send: HTMLElement | undefined,
  order: OrderOf<'commit'>,
): 'clicked' | Refusal {
  const text = composerText(page);
  // A frozen tab runs its orders when it thaws, which can be long after the worker gave up.
  if (Date.now() > order.expiresAt) return 'expired';
  if (view.turn) return 'repeated';
  if (!samePlace(view.url, order.url)) return 'moved';
  if (blocksSending(view.blocker)) return 'blocked';
  if (!sameFingerprint(fingerprint(text), order.print) || !holdsMarker(text, order.marker)) return 'altered';
  const { formatted, attachments = [] } = view.composer ?? {};
  if (formatted || attachments.length !== order.attachments) return 'altered';
  if (attachments.some((state) => state !== 'ready')) return 'altered';
  if (order.model !== undefined && view.model !== order.model) return 'other-model';
  if (!send || view.composer?.button !== 'send') return 'no-send';
  if (view.inferred.includes('send')) press(send, () => composerText(page) !== text);
  else send.click();
  return 'clicked';
}
