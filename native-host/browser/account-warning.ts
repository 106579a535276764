// Once ChatGPT has warned of unusual activity, more messages could cost the account. So none goes until a person has
// seen the warning.
import type { PageView } from '../../shared/page-messages.ts';
import { statePath } from '../system/paths.ts';
import { peekStored, writeStored } from '../system/stored.ts';
import { blockedBy } from './failures.ts';

/** `turn` is the page's id for the turn that shows it, if it is in one. */
type Warning = { words?: string; turn?: string; isSeen?: boolean };

const path = (): string => statePath('chatgpt', 'account-warning.json');

export function noteAccountWarning({ blocker, turn }: PageView): void {
  const shown = [blocker, turn?.blocker].find((one) => one?.code === 'account_warning');
  if (!shown) return;
  const warning: Warning = { words: shown.words, turn: shown === blocker ? undefined : turn?.id };
  const known = peekStored<Warning>(path());
  // A resumed job finds the same warning in its turn again.
  if (known && (!known.isSeen || (known.turn && known.turn === warning.turn))) return;
  writeStored(path(), warning, { durable: true });
}

export function refuseWhileWarned(): void {
  const warning = peekStored<Warning>(path());
  if (warning && !warning.isSeen) throw blockedBy({ code: 'account_warning', words: warning.words });
}

/** Only a person may ask for this. */
export function markWarningSeen(): void {
  const warning = peekStored<Warning>(path());
  if (warning) writeStored(path(), { ...warning, isSeen: true });
}
