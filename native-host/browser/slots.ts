import { takeTicket } from '../jobs/tickets.ts';

export type SlotRequest = {
  /** How many chats the profile runs at once. */
  capacity: number;
  /** Aborting this gives the slot back, or leaves the queue. So does the end of the process. */
  held: AbortSignal;
  /** Aborting this only ends the wait. */
  signal: AbortSignal;
  /** Called if no slot is free at once. */
  onWait: () => void;
};

/** Waits, in order of arrival, for one of a browser profile's slots. A chat holds one while it has a message out. */
export async function takeSlot(profile: string, { capacity, held, signal, onWait }: SlotRequest): Promise<void> {
  const ticket = await takeTicket(['chatgpt-slot', profile]);
  if (held.aborted) ticket.release();
  held.addEventListener('abort', () => ticket.release());
  await ticket.turn({ capacity, signal: AbortSignal.any([held, signal]), onWait });
}
