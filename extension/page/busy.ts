// Whether an answer is under way, where no selector finds Stop. Stop is a control that comes with the message and goes
// with the end of its answer.
import type { Learnt } from '../../shared/page-messages.ts';
import { type Control, isNamedStop, readControl } from './controls.ts';
import { only } from './dom.ts';

type KnownControls = NonNullable<Learnt['controls']>;

/** `sure` is false if the controls may only belong to another layout. */
export type Busy = { sure: boolean; stop?: HTMLElement };

/** A control that is switched off counts as another one. */
const stateOf = ({ face, isLive }: Control): number => (isLive ? face : -face);

const isPressable = ({ isLive, isBare }: Control): boolean => isLive && !isBare;

/** How the controls stand with the message typed, so that Stop can be told from them after the click. */
export function controlsBeforeClick(
  send: HTMLElement,
  { idle, now, isSendKnown }: { idle: Control[]; now: Control[]; isSendKnown: boolean },
): KnownControls {
  const { face } = readControl(send);
  const isSendBare = now.some((one) => one.element === send && one.isBare);
  const isDisplaced = (old: Control): boolean =>
    (isSendBare || !old.isBare) && !now.some(({ look }) => look === old.look);
  return {
    // The known Send may stay for a moment after the click. One that is not known may double as Stop.
    idle: [...idle.map(stateOf), ...(isSendKnown ? [face, -face] : [])],
    displaced: idle.filter(isDisplaced).map((old) => old.face),
    added: [],
  };
}

/**
 * Other controls may come with the message too, as the composer of a chat differs from the home page's. So this notes
 * them all in `known`, and the work has ended once any of them has gone.
 */
export function inferBusy(
  known: KnownControls,
  now: Control[],
  { isAnswered, isLocked }: { isAnswered: boolean; isLocked: boolean },
): Busy | undefined {
  // The picker's label changes when the person's choice is put back.
  const added = now.filter((one) => !known.idle.includes(stateOf(one)) && !one.element.ariaHasPopup);
  const states = added.map(stateOf);
  if (!isAnswered && states.length >= known.added.length) known.added = states;

  const areStillThere = known.added.length > 0 && known.added.every((state) => states.includes(state));
  const isDisplaced = known.displaced.length > 0 && !now.some(({ face }) => known.displaced.includes(face));
  const isInSendsPlace = isDisplaced && (areStillThere || (!isAnswered && added.length > 0));
  const stop = added.find(isNamedStop) ?? (isInSendsPlace ? only(added.filter(isPressable)) : undefined);
  if (stop || isInSendsPlace || isLocked) return { sure: true, stop: stop?.element };
  return areStillThere ? { sure: false } : undefined;
}
