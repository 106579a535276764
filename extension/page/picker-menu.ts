// Opens, searches and closes the menu of the shell's picker.
import { Blocked } from './blocked.ts';
import { all, follows, outermost } from './dom.ts';
import { type Page, shown } from './page.ts';
import type { Probe } from './selectors.ts';
import { waitFor } from './waiting.ts';

/** How long the page gets to act on a press. */
export const STEP_MS = 2500;

export async function openMenu(read: () => Page): Promise<void> {
  const isOpen = (): boolean => find(read(), 'pickerMenu') !== undefined;
  // The page's menus open on the pointer going down, and a click after that could close them again.
  for (const open of [pointerDown, (trigger?: HTMLElement) => trigger?.click()]) {
    if (!isOpen() && find(read(), 'picker')?.ariaExpanded !== 'true') open(find(read(), 'picker'));
    if (await waitFor(isOpen, open === pointerDown ? 300 : STEP_MS)) return;
  }
  // A menu may need a frame to open.
  throw document.hidden ? new Blocked('tab_hidden') : unavailable('The probe `pickerMenu` found no menu.');
}

export async function closeMenu(read: () => Page): Promise<void> {
  const isClosed = (): boolean => !find(read(), 'pickerMenu');
  if (isClosed()) return;
  // Each press may close only the innermost menu.
  for (const menu of openMenus(read()).toReversed()) if (menu.isConnected) pressKey(menu, 'Escape');
  if (!(await waitFor(isClosed, 500)) && find(read(), 'picker')?.ariaExpanded === 'true') press(find(read(), 'picker'));
}

export function find({ selectors }: Page, probe: Probe): HTMLElement | undefined {
  return shown(selectors, selectors[probe]).find((element) => !element.closest(selectors.turn));
}

/** Only the picker's own menu is searched, so that a dialog's buttons are never taken for choices. */
export function inMenu(page: Page, probe: Probe): HTMLElement[] {
  return outermost(openMenus(page)).flatMap((menu) => all(menu, page.selectors[probe]));
}

/** The picker's menu, and the submenus after it, which are mounted apart. */
function openMenus(page: Page): HTMLElement[] {
  const view = find(page, 'pickerMenu');
  const menu = view?.closest<HTMLElement>('[role="menu"]') ?? view;
  return menu ? [menu, ...shown(page.selectors, '[role="menu"]').filter((other) => follows(other, menu))] : [];
}

function pointerDown(element?: HTMLElement): void {
  element?.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true, cancelable: true, pointerType: 'mouse' }));
}

export function press(element?: HTMLElement): void {
  pointerDown(element);
  element?.click();
}

export function pressKey(element: HTMLElement | undefined, key: string): void {
  element?.focus({ preventScroll: true });
  for (const type of ['keydown', 'keyup']) {
    element?.dispatchEvent(new KeyboardEvent(type, { key, code: key, bubbles: true, cancelable: true }));
  }
}

export function unavailable(cause: string): Blocked {
  return new Blocked('model_unavailable', `${cause} Nothing was sent.`);
}
