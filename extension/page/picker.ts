// The shell's picker: a slider for the effort, and rows of models behind a toggle.
import { type Effort, effortNamed, EFFORTS, modelKey } from '../../shared/efforts.ts';
import type { PickerChoice } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';
import { all, follows, isEnabled, outermost, textOf } from './dom.ts';
import { type Page, shown } from './page.ts';
import type { Probe } from './selectors.ts';
import { textNodes } from './tree.ts';
import { pause, waitFor } from './waiting.ts';

const STEP_MS = 2500;
/** The picker can mount well after the editor. */
const MOUNT_MS = 8000;
/** The page may undo a choice just after its menu closes, and no label would show that of a model. */
const UNDO_MS = 600;

/** What a person reads on the picker's button. Its text also holds a hidden copy, for measuring. */
export function pickerLabel(page: Page): string | undefined {
  const trigger = find(page, 'picker');
  return (trigger && labelsOf(trigger).join(' ').slice(0, 80)) || undefined;
}

export function readChoice(read: () => Page, withModel: boolean): Promise<PickerChoice> {
  return withPicker(read, async () => {
    let effort = triggerEffort(read());
    if (!effort) {
      await openMenu(read);
      effort = sliderEffort(await waitFor(() => inMenu(read(), 'pickerSlider')[0], STEP_MS));
    }
    const row = withModel ? await findModel(read, (one) => one.ariaChecked === 'true', false) : undefined;
    return { model: row && nameOf(row), effort };
  });
}

export async function pick(read: () => Page, { model, effort }: PickerChoice): Promise<void> {
  if (model) {
    await withPicker(read, () => pickModel(read, model));
    await pause(UNDO_MS);
  }
  if (effort) await withPicker(read, () => pickEffort(read, effort));
}

async function withPicker<T>(read: () => Page, use: () => Promise<T>): Promise<T> {
  if (!(await waitFor(() => find(read(), 'picker'), MOUNT_MS)))
    throw unavailable('The probe `picker` found no model picker.');
  if (read().generation !== 'shell') throw unavailable('dualbrain cannot work the picker of the classic page.');
  try {
    return await use();
  } finally {
    await closeMenu(read);
  }
}

function modelRows(page: Page): HTMLElement[] {
  return inMenu(page, 'pickerRow').filter((row) => !effortNamed(nameOf(row)));
}

/** Opens as much of the menu as it takes: rows are inert until the toggle is used, and older ones are in a submenu. */
async function findModel(
  read: () => Page,
  test: (row: HTMLElement) => boolean,
  toPress: boolean,
): Promise<HTMLElement | undefined> {
  const row = (): HTMLElement | undefined => modelRows(read()).find(test);
  const isUsable = (): boolean => modelRows(read()).some((one) => !one.closest('[inert]'));
  await openMenu(read);
  if (!isUsable() && (toPress || !row())) {
    press(inMenu(read(), 'pickerToggle')[0]);
    await waitFor(isUsable, STEP_MS);
  }
  for (const submenu of inMenu(read(), 'pickerSubmenu')) {
    if (row()) break;
    const count = modelRows(read()).length;
    pressKey(submenu, 'ArrowRight');
    if (!(await waitFor(() => modelRows(read()).length !== count, 300))) press(submenu);
    await waitFor(() => modelRows(read()).length !== count, STEP_MS);
  }
  return row();
}

async function pickModel(read: () => Page, model: string): Promise<void> {
  const wanted = await findModel(read, (row) => modelKey(nameOf(row)) === modelKey(model), true);
  if (!wanted) {
    const offered = modelRows(read()).map(nameOf).join(', ') || 'none';
    throw unavailable(`The page offers no model "${model}". It offers: ${offered}.`);
  }
  if (!isEnabled(wanted))
    throw new Blocked('usage_cap', `The page has disabled the model "${model}". Nothing was sent.`);
  press(wanted);
  // Choosing may close the menu, or unmount the rows.
  await waitFor(() => wanted.ariaChecked === 'true' || !wanted.isConnected, STEP_MS);
}

async function pickEffort(read: () => Page, effort: Effort): Promise<void> {
  if (triggerEffort(read()) === effort) return;
  await openMenu(read);
  const slider = (): HTMLElement | undefined => inMenu(read(), 'pickerSlider')[0];
  const row = (): HTMLElement | undefined =>
    inMenu(read(), 'pickerRow').find((one) => effortNamed(nameOf(one)) === effort);
  await waitFor(() => slider() ?? row(), STEP_MS);

  const wanted = row();
  if (slider()) await slide(slider, effort);
  else if (wanted && isEnabled(wanted)) {
    press(wanted);
    await waitFor(() => triggerEffort(read()) === effort, STEP_MS);
    return;
  }
  if (sliderEffort(slider()) === effort) return;
  if (inMenu(read(), 'pickerLocked').length > 0)
    throw new Blocked('usage_cap', `The page has disabled the effort "${effort}". Nothing was sent.`);
  throw unavailable(`The page did not switch to the effort "${effort}".`);
}

async function slide(slider: () => HTMLElement | undefined, effort: Effort): Promise<void> {
  for (let steps = 0; steps < EFFORTS.length; steps++) {
    const [from, position] = [sliderEffort(slider()), slider()?.ariaValueNow];
    if (!from || from === effort) return;
    // The choice is stored on the account, so a tier that the plan lacks must not move the slider at all.
    const distance = EFFORTS.indexOf(effort) - EFFORTS.indexOf(from);
    if (!slider()?.ariaValueText && Number(position) + distance > Number(slider()?.ariaValueMax ?? Infinity)) return;
    pressKey(slider(), distance > 0 ? 'ArrowRight' : 'ArrowLeft');
    if (!(await waitFor(() => slider()?.ariaValueNow !== position, STEP_MS))) return;
  }
}

/** By name where the language is known, else by position. */
function sliderEffort(slider?: HTMLElement): Effort | undefined {
  if (!slider) return undefined;
  return effortNamed(slider.ariaValueText ?? '') ?? EFFORTS[Number(slider.ariaValueNow) - Number(slider.ariaValueMin)];
}

export function triggerEffort(page: Page): Effort | undefined {
  const words = pickerLabel(page)?.split(/\s+/) ?? [];
  // The label may start with the model's name, and "Extra High" ends in "High".
  const stated = find(page, 'picker')?.dataset.selectedReasoningEffort;
  // The attribute may say `medium` of Pro too.
  const names = [words.slice(-2).join(''), words.at(-1), stated === 'medium' ? '' : stated];
  return names.map((name) => effortNamed(name ?? '')).find(Boolean);
}

async function openMenu(read: () => Page): Promise<void> {
  const isOpen = (): boolean => find(read(), 'pickerMenu') !== undefined;
  // The page's menus open on the pointer going down, and a click after that could close them again.
  for (const open of [pointerDown, (trigger?: HTMLElement) => trigger?.click()]) {
    if (!isOpen() && find(read(), 'picker')?.ariaExpanded !== 'true') open(find(read(), 'picker'));
    if (await waitFor(isOpen, open === pointerDown ? 300 : STEP_MS)) return;
  }
  // A menu may need a frame to open.
  throw document.hidden ? new Blocked('tab_hidden') : unavailable('The probe `pickerMenu` found no menu.');
}

async function closeMenu(read: () => Page): Promise<void> {
  const isClosed = (): boolean => !find(read(), 'pickerMenu');
  if (isClosed()) return;
  // Each press may close only the innermost menu.
  for (const menu of openMenus(read()).toReversed()) if (menu.isConnected) pressKey(menu, 'Escape');
  if (!(await waitFor(isClosed, 500)) && find(read(), 'picker')?.ariaExpanded === 'true') press(find(read(), 'picker'));
}

function find({ selectors }: Page, probe: Probe): HTMLElement | undefined {
  return shown(selectors, selectors[probe]).find((element) => !element.closest(selectors.turn));
}

/** Only the picker's own menu is searched, so that a dialog's buttons are never taken for choices. */
function inMenu(page: Page, probe: Probe): HTMLElement[] {
  return outermost(openMenus(page)).flatMap((menu) => all(menu, page.selectors[probe]));
}

/** The picker's menu, and the submenus after it, which are mounted apart. */
function openMenus(page: Page): HTMLElement[] {
  const view = find(page, 'pickerMenu');
  const menu = view?.closest<HTMLElement>('[role="menu"]') ?? view;
  return menu ? [menu, ...shown(page.selectors, '[role="menu"]').filter((other) => follows(other, menu))] : [];
}

function labelsOf(element: Element): string[] {
  const isHidden = (part: Element): boolean =>
    part.matches('[aria-hidden="true"], .sr-only') ||
    !part.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  return textNodes(element, isHidden).map(textOf);
}

/** A row's first text. A description may follow it. */
function nameOf(row: Element): string {
  return textOf(textNodes(row, (part) => part.matches('svg, .sr-only'))[0]).slice(0, 40);
}

function pointerDown(element?: HTMLElement): void {
  element?.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true, cancelable: true, pointerType: 'mouse' }));
}

function press(element?: HTMLElement): void {
  pointerDown(element);
  element?.click();
}

function pressKey(element: HTMLElement | undefined, key: string): void {
  element?.focus({ preventScroll: true });
  for (const type of ['keydown', 'keyup']) {
    element?.dispatchEvent(new KeyboardEvent(type, { key, code: key, bubbles: true, cancelable: true }));
  }
}

function unavailable(cause: string): Blocked {
  return new Blocked('model_unavailable', `${cause} Nothing was sent.`);
}
