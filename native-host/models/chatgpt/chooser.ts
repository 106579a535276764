// ChatGPT stores the model and the effort on the account. A job's choice therefore holds only from just before its
// message to just after it, while no other job may send. The person's own is on disk meanwhile, in case of a crash.
import { existsSync, rmSync } from 'node:fs';
import { type Effort, effortNamed, isWeaker, modelKey, plainName } from '../../../shared/efforts.ts';
import { Failure, systemCode } from '../../../shared/errors/index.ts';
import type { PickerChoice, OrderOf, PageView, ReplyOf } from '../../../shared/page-messages.ts';
import type { Pacing } from '../../browser/pacing.ts';
import type { Tab } from '../../browser/tab.ts';
import { statePath } from '../../system/paths.ts';
import { peekStored, writeStored } from '../../system/stored.ts';
import type { ModelChoice, TurnRequest } from '../model.ts';
import { offersLess } from '../weaker.ts';
import { bringIntoView, type OnStage } from './hidden.ts';

const PICK_MS = 45_000;
/** The page can undo a choice. */
const MAX_PICKS = 3;
/** The picker can mount this long after its page has loaded. */
const LATE_PICKER_MS = 4000;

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
  readonly #leastEffort: TurnRequest['leastEffort'];
  readonly #onStage: OnStage;
  #picks = 0;

  constructor(wanted: PickerChoice, onStage: OnStage, leastEffort?: TurnRequest['leastEffort']) {
    this.#wanted = wanted;
    this.#leastEffort = leastEffort;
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
    // Until the picker shows, nobody knows which effort would answer.
    const wait = Math.max(0, tab.loadedAt + LATE_PICKER_MS - Date.now());
    await tab.until((view) => view.model ?? view.generation !== 'shell', wait);
    const least = await this.#effortToRaiseTo(tab);
    if (!least) return this.#displace(tab, pacing, this.#wanted);
    return this.#displace(tab, pacing, { ...this.#wanted, effort: least }).catch((error: unknown) => {
      const isStillLower = systemCode(error) === 'model_unavailable' && tab.view?.effort !== least;
      throw isStillLower ? offersLess(least, tab.view?.effort) : error;
    });
  }

  /** Puts the person's choice back, but for what they have changed since. False if the page went away meanwhile. */
  async restore(tab: Tab, pacing: Pacing): Promise<boolean> {
    const { theirs = {}, ours } = peekStored<Displaced>(pathOf(tab.profile)) ?? {};
    const now = await this.#order(tab, 'readChoice', { withModel: theirs.model !== undefined });
    if (!now) return false;
    const wanted = {
      model: !ours || sameModel(now.value.model, ours.model) ? theirs.model : undefined,
      ...((!ours || now.value.effort === ours.effort) && { effort: theirs.effort, stop: theirs.stop }),
    };
    this.#picks = 0;
    if (!(await this.#reach(tab, pacing, wanted))) return false;
    this.#picks = 0;
    forgetChoice(tab.profile);
    return true;
  }

  /** The effort that the job or its topic began with, if the page is now set to a lower one. */
  async #effortToRaiseTo(tab: Tab): Promise<Effort | undefined> {
    const least = this.#leastEffort?.();
    if (!least) return undefined;
    return isWeaker((await tab.current()).effort, least) ? least : undefined;
  }

  async #displace(tab: Tab, pacing: Pacing, wanted: PickerChoice): Promise<boolean> {
    if (!wanted.model && !wanted.effort) return true;
    const path = pathOf(tab.profile);
    let theirs = peekStored<Displaced>(path)?.theirs;
    const shown = await this.#reach(tab, pacing, wanted, async () => {
      theirs ??= (await this.#order(tab, 'readChoice', { withModel: Boolean(wanted.model), withStop: true }))?.value;
      if (theirs) writeStored(path, { theirs }, { durable: true });
      return theirs !== undefined;
    });
    if (!shown) return false;
    if (theirs) writeStored(path, { theirs, ours: shown }, { durable: true });
    this.chosen = { ...shown, label: (await tab.current()).model };
    return true;
  }

  /** Gives nothing if the page went away, which `beforePick` says with false. */
  async #reach(
    tab: Tab,
    pacing: Pacing,
    wanted: PickerChoice,
    beforePick = async (): Promise<boolean> => true,
  ): Promise<PickerChoice | undefined> {
    const withStop = wanted.stop !== undefined;
    for (;;) {
      const shown = (await this.#order(tab, 'readChoice', { withModel: Boolean(wanted.model), withStop }))?.value;
      if (!shown) return undefined;
      const model = sameModel(shown.model, wanted.model) ? undefined : wanted.model;
      const hasEffort = withStop ? shown.stop === wanted.stop : shown.effort === (wanted.effort ?? shown.effort);
      if (!model && hasEffort) return shown;
      if (++this.#picks > MAX_PICKS) {
        const what = model ? `model "${model}"` : `effort "${wanted.effort}"`;
        throw new Failure('model_unavailable', `The page did not keep the ${what}. Nothing was sent.`);
      }
      if (!(await beforePick())) return undefined;
      pacing.record('pickedAt');
      try {
        if (!(await this.#order(tab, 'pick', { ...wanted, model }))) return undefined;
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
