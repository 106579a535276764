// ChatGPT stores the model and the effort on the account. A job's choice therefore holds only from just before its
// message to just after it, while no other job may send. The person's own is on disk meanwhile, in case of a crash.
import { existsSync, rmSync } from 'node:fs';
import { effortNamed, modelKey, plainName } from '../../../shared/efforts.ts';
import { Failure } from '../../../shared/errors/index.ts';
import type { PickerChoice, OrderOf, PageView, ReplyOf } from '../../../shared/page-messages.ts';
import type { Pacing } from '../../browser/pacing.ts';
import type { Tab } from '../../browser/tab.ts';
import { statePath } from '../../system/paths.ts';
import { peekStored, writeStored } from '../../system/stored.ts';
import type { ModelChoice } from '../model.ts';
import { bringIntoView, type OnStage } from './hidden.ts';

const PICK_MS = 45_000;
/** The page can undo a choice. */
const MAX_PICKS = 3;

/** `ours` is missing until the job's choice has been read back, and the picker may then stand anywhere. */
type Displaced = { theirs: PickerChoice; ours?: PickerChoice };

const pathOf = (profile: string): string => statePath('chatgpt', `${profile}-choice.json`);
const sameModel = (a = '', b = ''): boolean => modelKey(a) === modelKey(b);

export function pickerChoice({ model, effort }: ModelChoice): PickerChoice {
  const named = effort ? effortNamed(effort) : undefined;
  if (effort && !named) throw new Failure('unknown_effort', `ChatGPT has no effort "${effort}".`);
  return { model, effort: named };
}

/** Whether a job's choice may stand on the account in place of the person's. */
export function isDisplaced(profile: string): boolean {
  return existsSync(pathOf(profile));
}

/** Works the picker for one message. Use it only while it is this job's turn to send. */
export class Chooser {
  /** What was read back, and the picker's label at that time. */
  chosen?: PickerChoice & { label?: string };
  readonly #wanted: PickerChoice;
  readonly #onStage: OnStage;
  #picks = 0;

  constructor(wanted: PickerChoice, onStage: OnStage) {
    this.#wanted = wanted;
    this.#onStage = onStage;
  }

  /** The model and effort, in the page's words. */
  describe(view: PageView): string | undefined {
    const { model, label = '' } = this.chosen ?? {};
    if (!model || plainName(label).includes(modelKey(model))) return view.model;
    return `${/^\d/.test(model) ? 'GPT-' : ''}${model} ${label}`.trim();
  }

  holds(view: PageView): boolean {
    return !this.chosen || this.chosen.label === view.model;
  }

  /** Makes the job's choice. False if the page went away meanwhile. */
  async choose(tab: Tab, pacing: Pacing): Promise<boolean> {
    if (!this.#wanted.model && !this.#wanted.effort) return true;
    const path = pathOf(tab.profile);
    let theirs = peekStored<Displaced>(path)?.theirs;
    const shown = await this.#reach(tab, pacing, this.#wanted, (before) => {
      writeStored(path, { theirs: (theirs ??= before) }, { durable: true });
    });
    if (!shown) return false;
    if (theirs) writeStored(path, { theirs, ours: shown }, { durable: true });
    this.chosen = { ...shown, label: (await tab.current()).model };
    return true;
  }

  /** Puts the person's choice back, but for what they have changed since. False if the page went away meanwhile. */
  async restore(tab: Tab, pacing: Pacing): Promise<boolean> {
    const { theirs = {}, ours } = peekStored<Displaced>(pathOf(tab.profile)) ?? {};
    const now = await this.#order(tab, 'readChoice', { withModel: theirs.model !== undefined });
    if (!now) return false;
    const wanted = {
      model: !ours || sameModel(now.value.model, ours.model) ? theirs.model : undefined,
      effort: !ours || now.value.effort === ours.effort ? theirs.effort : undefined,
    };
    this.#picks = 0;
    if (!(await this.#reach(tab, pacing, wanted))) return false;
    this.#picks = 0;
    forgetChoice(tab.profile);
    return true;
  }

  async #reach(
    tab: Tab,
    pacing: Pacing,
    wanted: PickerChoice,
    beforePick?: (shown: PickerChoice) => void,
  ): Promise<PickerChoice | undefined> {
    for (;;) {
      const shown = (await this.#order(tab, 'readChoice', { withModel: Boolean(wanted.model) }))?.value;
      if (!shown) return undefined;
      const model = sameModel(shown.model, wanted.model) ? undefined : wanted.model;
      if (!model && shown.effort === (wanted.effort ?? shown.effort)) return shown;
      if (++this.#picks > MAX_PICKS) {
        const what = model ? `model "${model}"` : `effort "${wanted.effort}"`;
        throw new Failure('model_unavailable', `The page did not keep the ${what}. Nothing was sent.`);
      }
      beforePick?.(shown);
      try {
        if (!(await this.#order(tab, 'pick', { model, effort: wanted.effort }))) return undefined;
      } finally {
        pacing.record('changedAt');
        tab.loadedAt = Date.now();
      }
    }
  }

  async #order<Name extends 'pick' | 'readChoice'>(
    tab: Tab,
    name: Name,
    order: OrderOf<Name>,
  ): Promise<{ value: ReplyOf<Name> } | undefined> {
    try {
      return await tab.order(name, order, PICK_MS);
    } catch (error) {
      if (!(error instanceof Failure && error.code === 'tab_hidden')) throw error;
      await bringIntoView(tab, () => false, this.#onStage);
      return tab.order(name, order, PICK_MS);
    }
  }
}

export function forgetChoice(profile: string): void {
  rmSync(pathOf(profile), { force: true });
}
