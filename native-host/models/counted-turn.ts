// The one rule for counting messages to ChatGPT. A job follows it, and so does the machine that lends the job its browser.
import { mayBeOut } from '../../shared/delivery.ts';
import type { Effort } from '../../shared/efforts.ts';
import { systemCode } from '../../shared/errors/index.ts';
import { checkDailyLimit, checkProLimit, countMessage, uncountMessage } from '../jobs/message-count.ts';
import type { Answer, Chat, TurnRequest, TurnState } from './model.ts';

/**
 * Takes a turn within the limits. The message is on the count from the moment that it may be out, and comes off again if
 * it turns out to be unsent or refused.
 */
export async function countedTurn<State extends TurnState>(
  chat: Chat<State>,
  request: TurnRequest<State>,
): Promise<Answer<State>> {
  const { marker } = request;
  let wasOut = mayBeOut(request.saved);
  let shownEffort: Effort | undefined;

  function beforeSend(effort: Effort | undefined): Promise<void> | void {
    shownEffort = effort;
    checkDailyLimit(1);
    checkProLimit(1, effort);
    return request.beforeSend?.(effort);
  }

  function save(state: State): void {
    request.save(state);
    const isOut = mayBeOut(state);
    if (isOut && !wasOut) countMessage(marker, shownEffort);
    if (wasOut && !isOut) uncountMessage(marker);
    wasOut = isOut;
  }

  try {
    return await chat.turn({ ...request, beforeSend, save });
  } catch (error) {
    if (isRefusal(error)) uncountMessage(marker);
    throw error;
  }
}

const isRefusal = (error: unknown): boolean => systemCode(error) === 'message_too_long';
