import { EFFORTS as FIVE_EFFORTS, MODELS, OLDER_MODELS, SIX_EFFORTS, type Account } from '../protocol.ts';
import { element, when } from './html.ts';
import { t } from './labels.ts';
import { notify, report } from './network.ts';
import { boot, isClassic, options } from './setup.ts';
import { after } from './timing.ts';

const capped = options.blocker === 'usage-cap';
const hasSix = options.sliderStops === 6;
const EFFORTS: readonly Account['effort'][] = hasSix ? SIX_EFFORTS : FIVE_EFFORTS;
const EFFORT_VALUES = ['none', ...(hasSix ? ['low'] : []), 'medium', 'high', 'max', 'pro'];

export const account: Account = { ...boot.account, ...(capped && { effort: 'Instant' }) };
const level = () => EFFORTS.indexOf(account.effort);
const watchers: (() => void)[] = [];
let beforeMenu: Account | undefined;
let undosLeft = options.pickerUndoes.times;

/** Shows a choice, wherever it was made. */
export function showChoice(choice: Partial<Account>): void {
  Object.assign(account, choice);
  for (const watcher of watchers) watcher();
}

function choose(choice: Partial<Account>): void {
  if (options.picker === 'stuck' || (capped && choice.effort)) return;
  beforeMenu ??= { ...account };
  store(choice);
}

function store(choice: Partial<Account>): void {
  showChoice(choice);
  notify('choice', account);
}

function onMenuClosed(): void {
  const earlier = beforeMenu;
  beforeMenu = undefined;
  if (earlier && undosLeft-- > 0) after(options.pickerUndoes.ms, () => store(earlier));
}

/** The newest model's row has only its number. */
function modelRow(model: string): string {
  const remark = when(model.endsWith('Sol'), `<span>${t('Leaving on 23 December')}</span>`);
  return `<div role="menuitemradio" tabindex="-1"><span>${model.replace('GPT-6', '6')}</span>${remark}</div>`;
}

function menuMarkup(): string {
  const rows = MODELS.filter((model) => !OLDER_MODELS.includes(model))
    .map(modelRow)
    .join('');
  const older = `<div role="menuitem" tabindex="-1" aria-haspopup="menu" aria-expanded="false">${t('Older models')}</div>`;
  const limit = when(capped, `aria-disabled="true" title="${t('Limit reached. Resets on 3 January.')}"`);
  return `<div role="menu" data-state="open" ${when(isClassic, 'data-testid="composer-intelligence-picker-content"')}>
    <div data-model-picker-view="simple">
      <div role="menuitem" tabindex="-1" data-model-picker-view-toggle="true"></div>
      <div class="power" role="menuitem" tabindex="0"><div data-model-picker-power-slider="" ${when(hasSix, 'data-reasoning-slider="" aria-describedby="stop-name"')}>
        <span data-orientation="horizontal" ${limit}><span class="ticks"></span>
        <span role="slider" aria-hidden="true" aria-valuemin="0" aria-valuemax="${EFFORTS.length - 1}" ${limit}>●</span></span>
      </div></div>${when(hasSix, '<div id="stop-name" role="status"></div>')}
      <div role="group" inert>${rows}${older}</div>
    </div>
  </div>`;
}

function createMenu(submenu: HTMLElement, onModel: () => void): HTMLElement {
  const menu = element(menuMarkup());
  const part = (selector: string) => menu.querySelector<HTMLElement>(selector)!;
  const [toggle, slider, list] = [part('[data-model-picker-view-toggle]'), part('[role=slider]'), part('[role=group]')];
  const showModels = (shown: boolean) => {
    part('[data-model-picker-view]').setAttribute('data-model-picker-view', shown ? 'advanced' : 'simple');
    if (!shown) submenu.remove();
    list.inert = !shown;
    part('.power').inert = shown;
  };
  toggle.addEventListener('click', () => showModels(list.inert));
  part('.power').addEventListener('keydown', ({ key }) => {
    const effort = EFFORTS[level() + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN)];
    if (effort && !part('.power').inert) choose({ effort });
  });
  const openSubmenu = () => list.inert || document.body.append(submenu);
  part('[aria-haspopup]').addEventListener('click', openSubmenu);
  part('[aria-haspopup]').addEventListener('keydown', ({ key }) => key === 'ArrowRight' && openSubmenu());
  const rows = [...list.querySelectorAll('[role=menuitemradio]'), ...submenu.children];
  MODELS.forEach((model, index) => {
    const row = rows[index]!;
    watchers.push(() => row.setAttribute('aria-checked', `${model === account.model}`));
    row.addEventListener('click', () => {
      if (list.inert) return;
      choose({ model });
      showModels(false);
      onModel();
    });
  });
  watchers.push(() => {
    toggle.textContent = `${account.model} ${t(account.effort)}`;
    part('.ticks').innerHTML = EFFORTS.map((_, tick) => `<span data-selected="${tick <= level()}"></span>`).join('');
    slider.setAttribute('aria-valuenow', `${level()}`);
    if (hasSix) part('#stop-name').textContent = `${t(account.effort)}, ${level() + 1} of ${EFFORTS.length}.`;
    else slider.setAttribute('aria-valuetext', t(account.effort));
  });
  return menu;
}

function createTrigger(onModel: () => void): HTMLElement {
  const hooks = isClassic
    ? 'class="__composer-pill" data-testid="model-switcher-dropdown-button"'
    : 'data-codex-intelligence-trigger="true" data-composer-navigation-target="reasoning"';
  const trigger = element(`<button type="button" aria-haspopup="menu" aria-expanded="false" ${hooks}
    aria-label="${t('Select ChatGPT model')}"></button>`);
  const submenu = element(`<div role="menu" data-state="open">${OLDER_MODELS.map(modelRow).join('')}</div>`);
  const menu = createMenu(submenu, onModel);
  const setOpen = (open: boolean) => {
    if (open === menu.isConnected) return;
    if (open) {
      report('click', 'picker');
      document.body.append(menu);
    } else {
      menu.remove();
      submenu.remove();
      onMenuClosed();
    }
    trigger.setAttribute('aria-expanded', `${open}`);
  };
  trigger.addEventListener(options.pickerOpensOn, () => setOpen(!menu.isConnected));
  trigger.addEventListener('keydown', ({ key }) => ['Enter', ' ', 'ArrowDown'].includes(key) && setOpen(true));
  document.addEventListener('keydown', ({ key }) => key === 'Escape' && setOpen(false));
  watchers.push(() => {
    const measure = when(!isClassic, `<span class="invisible" aria-hidden="true">${t('Extra High')}</span>`);
    trigger.innerHTML = `${measure}<span>${t(account.effort)}</span>`;
    const value = options.proReadsMedium && account.effort === 'Pro' ? 'medium' : EFFORT_VALUES[level()]!;
    if (!isClassic) trigger.setAttribute('data-selected-reasoning-effort', value);
  });
  return trigger;
}

function createToggle(): HTMLElement {
  const toggle = element(`<button type="button">${t('Thinking')}</button>`);
  toggle.addEventListener('click', () => choose({ effort: level() > 0 ? 'Instant' : 'Medium' }));
  watchers.push(() => toggle.setAttribute('aria-pressed', `${level() > 0}`));
  return toggle;
}

export function mountPicker(holder: Element, onModel: () => void): void {
  if (options.picker === 'none') return;
  after(options.pickerMs, () => {
    holder.append(options.picker === 'toggle' ? createToggle() : createTrigger(onModel));
    showChoice({});
  });
}
