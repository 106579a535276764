import type { TurnView } from '../../../shared/page-messages.ts';
import type { Tab } from '../../browser/tab.ts';
import type { ChatRef } from './types.ts';

export type Remedy = 'reveal' | 'unfold' | 'search';
export type ReloadCause = 'error' | 'silence' | 'doubt';

/** What has been seen and tried while waiting for one answer in one tab. */
export class WaitState {
  canReload = false;
  /** The chat should get a lasting URL, and has none yet. */
  awaitsAddress = false;
  /** The page that is loaded now has shown the stream running. */
  sawWork = false;
  /** Some load of the page has shown it running, so the page has a sign for that which dualbrain can read. */
  knowsWork = false;
  /** A freeze can cut the stream without the page noticing, and Stop then shows for ever. */
  wasFrozen = false;
  /** The stream broke off or died, so only the marker can show that the answer is whole. */
  broken: boolean;
  /** It broke off with an error, and is not merely silent. */
  failed: boolean;
  /** The answer as it stood before the last reload. */
  earlierText?: string;
  reloads = 0;
  readonly tried = new Set<Remedy>();
  #script?: number;

  /** `clickedIn` is the content script that clicked Send, which cannot have missed the stream. */
  constructor(broken: boolean, clickedIn?: number) {
    this.broken = this.failed = broken;
    this.sawWork = clickedIn !== undefined;
    this.#script = clickedIn;
  }

  see(
    turn: TurnView,
    { url, temporary }: ChatRef,
    { scripts: script, wasFrozen }: Pick<Tab, 'scripts' | 'wasFrozen'>,
  ): void {
    this.wasFrozen = wasFrozen;
    this.canReload = !temporary && url !== null;
    this.awaitsAddress = !temporary && url === null;
    if (script !== this.#script) this.sawWork = false;
    this.#script = script;
    if (!turn.working || turn.blocker || turn.stopped) return;
    this.sawWork = this.knowsWork = true;
    // A stream that runs again after a reload is no longer in doubt.
    this.broken = false;
  }

  noteReload(because: ReloadCause, text: string | undefined): void {
    this.reloads++;
    this.earlierText = text;
    this.broken ||= because !== 'doubt';
    this.failed ||= because === 'error';
    this.tried.delete('unfold');
  }
}
