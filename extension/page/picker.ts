// The shell's picker: a slider for the effort, and rows of models behind a toggle.
import { type Effort, effortNamed, EFFORTS, modelKey } from '../../shared/efforts.ts';
import type { OrderOf, PickerChoice } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';
import { isEnabled, textOf } from './dom.ts';
import type { Page } from './page.ts';
import { closeMenu, find, inMenu, openMenu, press, pressKey, STEP_MS, unavailable } from './picker-menu.ts';
import { textNodes } from './tree.ts';
import { pause, waitFor } from './waiting.ts';

/** The picker can mount well after the editor. */
const MOUNT_MS = 8000;
/** The page may undo a choice just after its menu closes, and no label would show that of a model. */
const UNDO_MS = 600;
/** More than any slider has. */
const MOST_STOPS = 12;

/** What a person reads on the picker's button. Its text also holds a hidden copy, for measuring. */
export function pickerLabel(page: Page): string | undefined {
  const trigger = find(page, 'picker');
  return (trigger && labelsOf(trigger).join(' ').slice(0, 80)) || undefined;
}

export function readChoice(read: () => Page, { withModel, withStop }: OrderOf<'readChoice'>): Promise<PickerChoice> {
  return withPicker(read, async () => {
    const named = triggerEffort(read());
    const slider = !named || withStop ? await openSlider(read) : undefined;
    const shown = { effort: named ?? sliderEffort(slider), stop: stopOf(slider) };
    const row = withModel ? await findModel(read, (one) => one.ariaChecked === 'true', false) : undefined;
    return { ...shown, model: row && nameOf(row) };
  });
}

export async function pick(read: () => Page, { model, effort, stop }: PickerChoice): Promise<void> {
  if (model) {
    await withPicker(read, () => pickModel(read, model));
    await pause(UNDO_MS);
  }
  if (stop !== undefined) await withPicker(read, () => slide(read, (slider) => stop - (stopOf(slider) ?? stop)));
  else if (effort) await withPicker(read, () => pickEffort(read, effort));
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
  if (!isEnabled(wanted)) throw disabled(`the model "${model}"`, [wanted]);
  press(wanted);
  // Choosing may close the menu, or unmount the rows.
  await waitFor(() => wanted.ariaChecked === 'true' || !wanted.isConnected, STEP_MS);
}

async function pickEffort(read: () => Page, effort: Effort): Promise<void> {
  if (triggerEffort(read()) === effort) return;
  const slider = await openSlider(read);
  const row = effortRows(read()).find((one) => effortNamed(nameOf(one)) === effort);
  if (slider) await slideToEffort(read, effort);
  else if (row && isEnabled(row)) {
    press(row);
    await waitFor(() => triggerEffort(read()) === effort, STEP_MS);
    return;
  }
  if (sliderEffort(sliderIn(read())) === effort) return;
  const locked = inMenu(read(), 'pickerLocked');
  if (locked.length > 0) throw disabled(`the effort "${effort}"`, row ? [row, ...locked] : locked);
  throw unavailable(`The page did not switch to the effort "${effort}".`);
}

const sliderIn = (page: Page): HTMLElement | undefined => inMenu(page, 'pickerSlider')[0];
const effortRows = (page: Page): HTMLElement[] => inMenu(page, 'pickerRow').filter((row) => effortNamed(nameOf(row)));

/** At a usage cap, the menu may have rows of efforts in place of the slider. */
async function openSlider(read: () => Page): Promise<HTMLElement | undefined> {
  await openMenu(read);
  await waitFor(() => sliderIn(read()) ?? effortRows(read())[0], STEP_MS);
  return sliderIn(read());
}

/** Moves one stop at a time, to the right while `distance` is above 0 and to the left while it is below. */
async function slide(read: () => Page, distance: (slider: HTMLElement) => number): Promise<void> {
  await openSlider(read);
  for (let steps = 0; steps < MOST_STOPS; steps++) {
    const slider = sliderIn(read());
    const [from, left] = [stopOf(slider), slider ? distance(slider) : 0];
    if (left === 0) return;
    pressKey(slider, left > 0 ? 'ArrowRight' : 'ArrowLeft');
    if (!(await waitFor(() => stopOf(sliderIn(read())) !== from, STEP_MS))) return;
  }
}

function slideToEffort(read: () => Page, effort: Effort): Promise<void> {
  let direction = 0;
  return slide(read, (slider) => {
    const here = sliderEffort(slider);
    if (here) return (direction = EFFORTS.indexOf(effort) - EFFORTS.indexOf(here));
    // A stop of unknown name is passed over. From one, the search starts towards the lowest stop, if there is room.
    return (direction ||= slider.ariaValueNow === slider.ariaValueMin ? 1 : -1);
  });
}

function stopOf(slider?: HTMLElement): number | undefined {
  return slider?.ariaValueNow ? Number(slider.ariaValueNow) : undefined;
}

/** By name where the language is known. Otherwise by position, unless the slider has more stops than there are efforts. */
function sliderEffort(slider?: HTMLElement): Effort | undefined {
  if (!slider) return undefined;
  const [first, last] = [Number(slider.ariaValueMin), Number(slider.ariaValueMax)];
  const byPosition = last - first < EFFORTS.length ? EFFORTS[Number(slider.ariaValueNow) - first] : undefined;
  // A line that describes the slider may name its stop, as in "High, 3 of 5."
  const described = descriptionsOf(slider.closest('[aria-describedby]')).map((line) => line.replace(/[,，].*/s, ''));
  return [slider.ariaValueText ?? '', ...described].map(effortNamed).find(Boolean) ?? byPosition;
}

function descriptionsOf(element: Element | null): string[] {
  const ids = element?.getAttribute('aria-describedby')?.split(/\s+/) ?? [];
  return ids.map((id) => textOf(document.getElementById(id) ?? undefined));
}

/** For watching the picker, which must not be opened for that. A name in an unknown language may be Medium's or Pro's. */
export function leastShownEffort(page: Page): Effort | undefined {
  return triggerEffort(page) ?? effortNamed(find(page, 'picker')?.dataset.selectedReasoningEffort ?? '');
}

function triggerEffort(page: Page): Effort | undefined {
  const words = pickerLabel(page)?.split(/\s+/) ?? [];
  // The label may start with the model's name, and "Extra High" ends in "High".
  const stated = find(page, 'picker')?.dataset.selectedReasoningEffort;
  // The attribute may say `medium` of Pro too.
  const names = [words.slice(-2).join(''), words.at(-1), stated === 'medium' ? '' : stated];
  return names.map((name) => effortNamed(name ?? '')).find(Boolean);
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

/** The tooltip of what is locked says when the limit resets. */
function disabled(what: string, locked: HTMLElement[]): Blocked {
  const tooltip = locked.flatMap((one) => [one.title, ...descriptionsOf(one)]).find(Boolean);
  const words = tooltip ? ` It says: "${tooltip.slice(0, 200)}"` : '';
  return new Blocked('usage_cap', `The page has disabled ${what}. Nothing was sent.${words}`);
}
