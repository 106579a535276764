import type { Delivery } from './job.ts';

/** Whether a message may have reached the model. If so it is on the count, and is only looked for, never sent again. */
export function mayBeOut<State extends { delivery?: Delivery }>(
  state: State | undefined,
): state is State & { delivery: Exclude<Delivery, 'unsent'> } {
  return (state?.delivery ?? 'unsent') !== 'unsent';
}
