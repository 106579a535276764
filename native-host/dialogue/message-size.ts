// How much ChatGPT can take in one message. A reasoning effort has a far larger window than Instant.
import { type Effort, effortNamed } from '../../shared/efforts.ts';
import { Failure } from '../../shared/errors/index.ts';
import { safeName } from '../guard/text.ts';
import type { ModelChoice } from '../models/model.ts';
import { isOlder } from '../system/age.ts';
import { statePath } from '../system/paths.ts';
import { settingsFile } from '../system/settings.ts';
import { peekStored, writeStored } from '../system/stored.ts';

const FOR_REASONING = 200_000;
const FOR_INSTANT = 80_000;
/** A refusal says only that the limit is lower, and each further one costs a wait. */
const AFTER_REFUSAL = 0.6;
/** A smaller message was not refused for the size of its context. */
const LEAST_REFUSED = 10_000;
/** Plans and models change. */
const REFUSAL_DAYS = 30;

type SizeMemory = {
  /** The effort that the page last showed when no job had chosen one. */
  shown?: Effort;
  /** The size of a refused message, by the size that was allowed then. */
  refused?: Record<number, { size: number; at: number }>;
};

const path = (): string => statePath('message-size.json');
const recall = (): SizeMemory => peekStored<SizeMemory>(path()) ?? {};

/** The job's model and effort, or else those of the settings. */
export function withDefaults(choice: ModelChoice): ModelChoice {
  const { model, effort } = settingsFile.read();
  return { model: choice.model ?? model, effort: choice.effort ?? effort };
}

function allowedSize({ effort }: ModelChoice, { shown }: SizeMemory): number {
  const known = effort ? effortNamed(effort) : shown;
  return settingsFile.read().context_budget ?? (known && known !== 'instant' ? FOR_REASONING : FOR_INSTANT);
}

/** The most characters in one message, without the user's own words. */
export function messageSize(choice: ModelChoice): number {
  const memory = recall();
  const allowed = allowedSize(choice, memory);
  const refusal = memory.refused?.[allowed];
  return refusal && !isOlder(refusal.at, REFUSAL_DAYS) ? Math.floor(refusal.size * AFTER_REFUSAL) : allowed;
}

export function rememberShownEffort(choice: ModelChoice, shown: Effort | undefined): void {
  const memory = recall();
  if (!choice.effort && memory.shown !== shown) writeStored(path(), { ...memory, shown });
}

/** `length` is the whole message's. Where most of that is the user's own words, less context would not help. */
export function rememberRefusal(choice: ModelChoice, size: number, length: number): void {
  if (size < LEAST_REFUSED || size < length / 2 || size > messageSize(choice)) return;
  const memory = recall();
  writeStored(path(), {
    ...memory,
    refused: { ...memory.refused, [allowedSize(choice, memory)]: { size, at: Date.now() } },
  });
}

/**
 * Plans with the size that is known. If that is tight or refused, and the page's effort decides the size, it looks at
 * the page and plans again. That takes a second, and may save a message.
 */
export async function sizedByPage<Plan>(
  choice: ModelChoice,
  plan: () => Promise<Plan>,
  isTight: (plan: Plan) => boolean,
): Promise<Plan> {
  const first = plan();
  const isWorthIt = await first.then(isTight, (error: unknown) => error instanceof DoesNotFit);
  const { context_budget, by_hand } = settingsFile.read();
  const isFixed = choice.effort !== undefined || context_budget !== undefined || by_hand;
  if (!isWorthIt || isFixed || allowedSize(choice, recall()) === FOR_REASONING) return first;
  const before = messageSize(choice);
  const { probePage } = await import('../models/chatgpt/inspect.ts');
  // Whatever keeps the page from answering stops the job later, with its own error.
  rememberShownEffort(choice, (await probePage().catch(() => undefined))?.effort);
  return messageSize(choice) > before ? plan() : first;
}

/** A refusal that a larger message would avoid. */
export class DoesNotFit extends Failure {}

export function tooLargeToAttach(path: string, reason: string): Failure {
  const fix = 'Attach less, or a range such as FILE:1-200.';
  return new DoesNotFit('file_refused', `Cannot attach ${safeName(path)}: ${reason}.`, fix);
}
