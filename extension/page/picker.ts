// The shell's picker: a slider for the effort, and rows of models behind a toggle. Each choice is read back.
import { type Effort, effortNamed, EFFORTS, plainName } from '../../shared/efforts.ts';
import type { Choice } from '../../shared/page-messages.ts';
import { Blocked } from './blocked.ts';
import { all, isEnabled, textNodes, textOf } from './dom.ts';
import { type Page, shown } from './page.ts';
import type { Probe } from './selectors.ts';
import { waitFor } from './waiting.ts';

const STEP_MS = 2500;
/** The picker can mount well after the editor. */
const MOUNT_MS = 8000;

/** What a person reads on the picker's button. Its text also holds a hidden copy, for measuring. */
export function pickerLabel(page: Page): string | undefined {
  const trigger = find(page, 'picker');
  return (trigger && labelsOf(trigger).join(' ').slice(0, 80)) || undefined;
}

/** Makes the choice, and gives what the page then showed. */
export async function pick(read: () => Page, { model, effort }: Choice): Promise<string> {
  if (!(await waitFor(() => find(read(), 'picker'), MOUNT_MS)))
    throw unavailable('The probe `picker` found no model picker.');
  if (read().generation !== 'shell') throw unavailable('dualbrain cannot work the picker of the classic page.');
  try {
    const name = model && (await pickModel(read, model));
    if (effort) await pickEffort(read, effort);
    const label = pickerLabel(read()) ?? effort ?? '';
    return name && !plainName(label).includes(shortName(name)) ? `${name} ${label}`.trim() : label;
  } finally {
    await closeMenu(read);
  }
}

async function pickModel(read: () => Page, model: string): Promise<string> {
  const rows = (): HTMLElement[] => inMenu(read(), 'pickerRow').filter((row) => !effortNamed(nameOf(row)));
  const row = (): HTMLElement | undefined => rows().find((one) => shortName(nameOf(one)) === shortName(model));
  const isUsable = (): boolean => rows().some((one) => !one.closest('[inert]'));
  const isChosen = (): boolean => row()?.ariaChecked === 'true';
  const showRows = async (): Promise<void> => {
    await openMenu(read);
    if (isChosen() || isUsable()) return;
    press(inMenu(read(), 'pickerToggle')[0]);
    await waitFor(isUsable, STEP_MS);
  };

  await showRows();
  const wanted = row();
  if (!wanted)
    throw unavailable(`The page offers no model "${model}". It offers: ${rows().map(nameOf).join(', ') || 'none'}.`);
  const name = nameOf(wanted);
  if (isChosen()) return name;
  if (!isEnabled(wanted))
    throw new Blocked('usage_cap', `The page has disabled the model "${model}". Nothing was sent.`);
  press(wanted);
  // Choosing may close the menu, or unmount the rows.
  await waitFor(() => isChosen() || !row(), STEP_MS);
  await showRows();
  if (!(await waitFor(isChosen, STEP_MS))) throw unavailable(`The page did not switch to the model "${model}".`);
  return name;
}

async function pickEffort(read: () => Page, effort: Effort): Promise<void> {
  if (triggerEffort(read()) === effort) return;
  // The slider shows in the menu's first view.
  await closeMenu(read);
  await openMenu(read);
  const slider = (): HTMLElement | undefined => inMenu(read(), 'pickerSlider')[0];
  const row = (): HTMLElement | undefined =>
    inMenu(read(), 'pickerRow').find((one) => effortNamed(nameOf(one)) === effort);
  await waitFor(() => slider() ?? row(), STEP_MS);

  if (slider()) await slide(slider, effort);
  else press(row());
  const position = sliderEffort(slider());
  const isLocked = inMenu(read(), 'pickerLocked').length > 0;
  await closeMenu(read);
  if (await waitFor(() => (triggerEffort(read()) ?? position) === effort, STEP_MS)) return;
  if (isLocked) throw new Blocked('usage_cap', `The page has disabled the effort "${effort}". Nothing was sent.`);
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
  const names = [words.slice(-2).join(''), words.at(-1), find(page, 'picker')?.dataset.selectedReasoningEffort];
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
  pressKey(find(read(), 'pickerMenu'), 'Escape');
  if (!(await waitFor(isClosed, 500)) && find(read(), 'picker')?.ariaExpanded === 'true') press(find(read(), 'picker'));
}

function find({ selectors }: Page, probe: Probe): HTMLElement | undefined {
  return shown(selectors, selectors[probe]).find((element) => !element.closest(selectors.turn));
}

/** Only the picker's own menu is searched, so that a dialog's buttons are never taken for choices. */
function inMenu(page: Page, probe: Probe): HTMLElement[] {
  const view = find(page, 'pickerMenu');
  return view ? all(view.closest('[role="menu"]') ?? view, page.selectors[probe]) : [];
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

function shortName(model: string): string {
  return plainName(model).replace(/^gpt/, '').replace('最新', 'latest');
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
