// Serves the popup and the badge. The operations table loads only once the popup calls it.
import { describeError, Failure, systemCode } from '../../shared/errors/index.ts';
import type { Call, HostToPopup, PopupToHost } from '../../shared/popup-messages.ts';
import { openJobBoard } from './job-board.ts';

export type PopupFace = { receive(message: PopupToHost): void; close(): void };

export function openPopupFace(send: (message: HostToPopup) => void): PopupFace {
  const board = openJobBoard((jobs, error) => send({ type: 'jobs', jobs, error }));

  async function answer(call: Call): Promise<void> {
    try {
      const { callOperation } = await import('./popup-caller.ts');
      send({ type: 'result', id: call.id, value: await callOperation(call) });
    } catch (error) {
      // An upgrade has replaced the files of this host while it ran.
      const isOutdated = systemCode(error) === 'ERR_MODULE_NOT_FOUND';
      send({ type: 'result', id: call.id, error: describeError(isOutdated ? new Failure('version_mismatch') : error) });
    }
  }

  return {
    receive: (message) => (message.type === 'watch' ? board.refresh() : void answer(message)),
    close: () => board.close(),
  };
}
