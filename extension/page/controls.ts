// The controls around an editor, and how they change. Nothing here presses one.
import { fingerprint } from '../../shared/fingerprint.ts';
import { ANY_MARKER } from '../../shared/marker.ts';
import { isConcealed, isControl, isLive } from './appearance.ts';
import { SEND, STOP } from './phrases.ts';
import { ancestors, childrenOf, descendants, encloses, isNonText, wordsOf } from './tree.ts';

/** A control at one instant. A page may replace an element or give it another meaning, so hashes stand for it. */
export type Control = {
  element: HTMLElement;
  /** What it means to a person: its label and icon. */
  face: number;
  /** Its face and attributes. */
  look: number;
  /** Its look and colours. */
  paint: number;
  isLive: boolean;
  /** It is an icon or a word, with no sign that it can be pressed. */
  isBare: boolean;
};

/** How far above or below the editor a control may be, and how much taller than it a toolbar. */
const NEAR_PX = 160;
const MAX_BARE_LABEL = 20;
/** These come and go with a tooltip, or with each redraw. */
const VOLATILE = /^(?:id|style|aria-describedby|aria-labelledby|aria-controls)$/;

/** The editor's form holds all its known controls, and reading no further needs no layout. */
export function controlsInForm(editor: HTMLElement): Control[] | undefined {
  const form = editor.closest('form');
  return form ? branchesAround(editor, form).flatMap(controlsIn) : undefined;
}

export function controlsNear(editor: HTMLElement): Control[] {
  const { top: above, bottom: below } = editor.getBoundingClientRect();
  const frame = frameOf(editor);
  const isNear = ({ element }: Control): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    return encloses(frame, element) || Math.max(top - below, above - bottom) <= NEAR_PX;
  };
  return partsNear(editor).flatMap(controlsIn).filter(isNear);
}

/** What lies beside an editor and is neither a sidebar nor the transcript. */
export function partsNear(editor: HTMLElement): Element[] {
  const room = editor.getBoundingClientRect().height + NEAR_PX;
  const frame = frameOf(editor);
  return branchesAround(editor, document.body).filter(
    (branch) => encloses(frame, branch) || (branch.getBoundingClientRect().height <= room && !holdsMessages(branch)),
  );
}

/** Its form, or else its closest wrappers while they are a small part of the window. All that they hold is near it. */
function frameOf(editor: HTMLElement): Element {
  const isSmall = (one: Element): boolean =>
    one !== document.body &&
    one.getBoundingClientRect().height < innerHeight / 2 &&
    !branchesAround(editor, one).some(holdsMessages);
  return editor.closest('form') ?? ancestors(editor).slice(1, 3).findLast(isSmall) ?? editor;
}

/** The live controls that were not there before, or not as they are now. */
export function activated(before: Control[], now: Control[]): Control[] {
  const changed = (key: 'look' | 'paint', isBare: boolean): Control[] => {
    const old = before.filter(({ isLive: wasLive }) => wasLive).map((control) => control[key]);
    return now.filter((one) => one.isLive && one.isBare === isBare && !takeOut(old, one[key]));
  };
  // A word that appears, such as "Typing", is more likely a remark than a control.
  const isPressable = ({ element, face }: Control): boolean =>
    !/\p{L}/u.test(wordsOf(element)) || SEND.test(labelOf(element)) || before.some((old) => old.face === face);
  const tiers = [changed('look', false), changed('paint', false), changed('paint', true).filter(isPressable)];
  return tiers.find((tier) => tier.length > 0) ?? [];
}

export function labelOf(control: Element): string {
  return (
    control.ariaLabel ||
    control.getAttribute('title') ||
    wordsOf(control) ||
    control.getAttribute('value') ||
    control.getAttribute('alt') ||
    ''
  );
}

export const isNamedStop = ({ element, isLive: live, isBare }: Control): boolean =>
  live && !isBare && STOP.test(labelOf(element));

export function readControl(element: HTMLElement, isBare = false): Control {
  const icons = descendants(element).map(
    (one) => one.getAttribute('d') ?? one.getAttribute('href') ?? one.getAttribute('src') ?? one.localName,
  );
  // A counter or a timer in the label does not change its meaning.
  const label = `${labelOf(element)} ${wordsOf(element)}`.replaceAll(/[\d\s]/g, '');
  const drawn = icons.filter((icon) => icon !== 'span' && icon !== 'div').join();
  const face = label + drawn || [element, ...descendants(element)].map((one) => one.getAttribute('class')).join();
  const attributes = [...element.attributes].filter(({ name }) => !VOLATILE.test(name));
  const look = face + attributes.map(({ name, value }) => `${name}=${value.replaceAll(/\d/g, '')}`).join();
  const live = isLive(element);
  const { color, backgroundColor, cursor } = getComputedStyle(element);
  const paint = [
    look,
    color,
    backgroundColor,
    cursor,
    ...ancestors(element).map((one) => getComputedStyle(one).opacity),
  ].join();
  const hash = (text: string): number => fingerprint(text).hash;
  return { element, face: hash(face), look: hash(look), paint: hash(paint), isLive: live, isBare };
}

/** Everything in `top` but the editor and its wrappers. */
function branchesAround(editor: HTMLElement, top: Element): Element[] {
  const path = ancestors(editor);
  const wrappers = path.slice(1, path.indexOf(top) + 1);
  return wrappers.flatMap(childrenOf).filter((node) => node instanceof Element && !path.includes(node)) as Element[];
}

/** The innermost ones, since a press there reaches every listener around it. */
function controlsIn(element: Element): Control[] {
  if (!(element instanceof HTMLElement || element instanceof SVGSVGElement)) return [];
  if (element.matches('script, style, textarea, select, [contenteditable]') || isConcealed(element)) return [];
  const children = element instanceof SVGSVGElement ? [] : childrenOf(element);
  const inner = children.flatMap((node) => (node instanceof Element ? controlsIn(node) : []));
  if (inner.some(({ isBare }) => !isBare)) return inner;
  if (isControl(element)) return [readControl(element as HTMLElement)];
  if (inner.length > 0 || isNonText(element)) return inner;
  const words = wordsOf(element);
  const isBare = words
    ? words.length <= MAX_BARE_LABEL && !/\d/.test(words)
    : element.matches('img, :has(> svg), [aria-label], [title]');
  return isBare ? [readControl(element as HTMLElement, true)] : [];
}

function holdsMessages(branch: Element): boolean {
  return ANY_MARKER.test(wordsOf(branch, isConcealed));
}

function takeOut(values: number[], value: number): boolean {
  const at = values.indexOf(value);
  return at >= 0 && values.splice(at, 1).length > 0;
}

/** One press of a control that may act on any event of it. It ends once the control `hasActed`, as it may then be another. */
export function press(control: HTMLElement, hasActed: () => boolean): void {
  const init = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    control.dispatchEvent(new PointerEvent(type, init));
    if (hasActed()) return;
  }
}
