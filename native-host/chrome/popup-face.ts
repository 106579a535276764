// Serves the popup and the badge. Calls run in a child process, since the preview of a large change takes seconds and
// hundreds of megabytes, and this process must go on relaying for other jobs.
import { spawn } from 'node:child_process';
import { argv } from 'node:process';
import { describeError, Failure } from '../../shared/errors/index.ts';
import type { Call, CallResult, HostToPopup, PopupToHost } from '../../shared/popup-messages.ts';
import { openChannel } from '../system/channel.ts';
import { workingNode } from '../system/node.ts';
import { openJobBoard } from './job-board.ts';

/** How long the child waits for a further call. */
const IDLE_MS = 20_000;

export type PopupFace = { receive(message: PopupToHost): void; close(): void };

type CallProcess = { call(call: Call): void; close(): void; isOpen(): boolean };

export function openPopupFace(send: (message: HostToPopup) => void): PopupFace {
  const board = openJobBoard((content) => send({ type: 'jobs', ...content }));
  let child: CallProcess | undefined;
  return {
    receive(message) {
      if (message.type === 'watch') return board.refresh();
      try {
        if (!child?.isOpen()) child = startChild(send);
        child.call(message);
      } catch (error) {
        send({ type: 'result', id: message.id, error: describeError(error) });
      }
    },
    close() {
      board.close();
      child?.close();
    },
  };
}

function startChild(reply: (result: CallResult) => void): CallProcess {
  // Detached, it gets no console on Windows. Node aborts at its start in a hidden one whose title is empty.
  const child = spawn(workingNode(), [argv[1] ?? '', 'popup'], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  child.on('error', () => child.stdout.destroy()).unref();
  const channel = openChannel<CallResult, Call>(child.stdout, child.stdin);
  const unanswered = new Set<string>();
  const idle = setTimeout(() => unanswered.size === 0 && channel.close(), IDLE_MS).unref();

  async function passOnResults(): Promise<void> {
    for await (const result of channel.messages) {
      unanswered.delete(result.id);
      idle.refresh();
      reply(result);
    }
    channel.close();
    const error = describeError(new Failure('internal', 'The process that serves the popup ended early.'));
    for (const id of unanswered) reply({ type: 'result', id, error });
  }

  void passOnResults();
  return {
    call(call) {
      unanswered.add(call.id);
      channel.send(call);
    },
    close: () => channel.close(),
    isOpen: () => channel.isOpen(),
  };
}
