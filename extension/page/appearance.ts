// How an element is laid out, and whether it shows or can be pressed, whatever its tag and attributes are called.
import { isDisplayed, isEnabled } from './dom.ts';
import { ancestors, type ElementTest, parentOf } from './tree.ts';

const CONTROL = 'button, [role="button"], input:is([type="submit"], [type="button"], [type="image"], [type="reset"])';
const PRESSABLE = 'a, [onclick], [tabindex]:not([tabindex^="-"]), [aria-disabled], [disabled]';

/** What Markdown's blocks are drawn with. */
export const PROSE = 'p, ul, ol, li, blockquote, h1, h2, h3, h4, h5, h6';

const styleOf = getComputedStyle.bind(window);

export function isButton(element: Element): boolean {
  return element.matches(CONTROL);
}

/** A script's listeners cannot be seen, so a control is known by its markup or by the pointer that it shows. */
export function isControl(element: Element): boolean {
  if (element.matches(`${CONTROL}, ${PRESSABLE}`)) return true;
  const [{ cursor }, parent] = [styleOf(element), parentOf(element)];
  return /^(?:pointer|not-allowed)$/.test(cursor) && (!parent || styleOf(parent).cursor !== cursor);
}

/** Whether it starts a line of its own. A cell or an item of a row does not. */
export function isBlock(element: Element): boolean {
  const { display, float } = styleOf(element);
  return !/^(?:inline|contents|none|ruby|math|$)/.test(display) && float === 'none' && !isInRow(element);
}

export function isInRow(element: Element): boolean {
  const parent = ancestors(element).find((one) => one !== element && styleOf(one).display !== 'contents');
  if (!parent) return false;
  const { display, flexDirection } = styleOf(parent);
  return display === 'table-row' || (display.endsWith('flex') && flexDirection.startsWith('row'));
}

export function blockOf(node: Node): Element {
  return ancestors(node).find((one) => isBlock(one) || isInRow(one)) ?? document.body;
}

export function isMonospace(element: Element): boolean {
  return /mono|courier|consolas|menlo/i.test(styleOf(element).fontFamily);
}

/** Of this element alone: it is not drawn, or is clipped to a pixel for screen readers. */
export function isConcealed(element: Element): boolean {
  const style = styleOf(element);
  if (style.display === 'none' || style.visibility !== 'visible') return true;
  if (!/absolute|fixed/.test(style.position)) return false;
  return (parseFloat(style.width) <= 1 && parseFloat(style.height) <= 1) || parseFloat(style.left) < -2000;
}

/** Whether it is the button of a section that can be folded. */
export const isDisclosure = (element: Element): boolean => element.matches('[aria-expanded]:not([aria-haspopup])');

/** It is concealed, and is not a folded section that a person could open. */
export function isOutOfSight(element: Element): boolean {
  if (!isConcealed(element)) return false;
  const before = element.previousElementSibling;
  return !before || ![before, ...before.children].some(isDisclosure);
}

export function isVisible(element: Element): boolean {
  return isDisplayed(element) && !ancestors(element).some(isConcealed);
}

/** Whether a person would expect a press to do something. */
export function isLive(control: Element): boolean {
  const around = ancestors(control);
  // A fade runs on frames, which a hidden tab never gets.
  for (const animation of around.flatMap((one) => one.getAnimations())) {
    if (animation instanceof CSSTransition) animation.finish();
  }
  const { pointerEvents, cursor } = styleOf(control);
  const opacity = around.reduce((product, one) => product * Number(styleOf(one).opacity), 1);
  const isOff = around.some((one) => !isEnabled(one) || one.matches('[disabled], [inert]'));
  return !isOff && pointerEvents !== 'none' && cursor !== 'not-allowed' && opacity > 0.1;
}

/** The words of its tag, classes and `data-` attributes: what the page's authors called it. */
export function namesOf(element: Element): string {
  const attributes = [...element.attributes].flatMap(({ name, value }) => {
    // A class such as `[&_code]:font-mono` describes other elements.
    if (name === 'class') return value.split(/\s+/).filter((word) => !/[[:]/.test(word));
    return /^(?:data-|role$|slot$|part$)/.test(name) ? [name, /^[\w-]{1,40}$/.test(value) ? value : ''] : [];
  });
  const names = [element.localName, ...attributes].join(' ');
  return names.replaceAll(/(?<=[a-z])(?=[A-Z])|_+/g, '-').toLowerCase();
}

/** A span with a piece of one line in it. A number is none, as it may be a line's. */
export function isWord(element: Element): boolean {
  return (
    element.localName === 'span' && !element.firstElementChild && /^(?![\d\s.:|]*$)[^\n]*$/.test(element.textContent)
  );
}

/**
 * Renderers put each word or token into a span, and reading the style of thousands is slow. This asks `test` once for
 * each kind of such span, in each kind of parent. Use it within one task.
 */
export function oncePerKind(test: ElementTest): ElementTest {
  const results = new Map<string, boolean>();
  return (element) => {
    const parent = element.parentElement;
    if (!parent || !isWord(element)) return test(element);
    const attributes = element.getAttributeNames().map((name) => name + element.getAttribute(name));
    const kind = `${parent.localName} ${parent.className} ${attributes.join()}`;
    if (!results.has(kind)) results.set(kind, test(element));
    return results.get(kind) as boolean;
  };
}
