import { paragraphs } from '../../../shared/text.ts';
import type { AppServer } from './app-server.ts';
import type { CodexMessage } from './ledger.ts';
import type { Item, Notification, ProtocolTurn } from './protocol.ts';

export type TurnEnd = ProtocolTurn & {
  /** The final message, or '' if there was none. */
  reply: string;
  /** A steering message came too late for the model to see it. */
  unanswered: boolean;
};

export type ActiveTurn = {
  /** Codex may decline or drop it. Only its `userMessage` item shows that it was taken. */
  steer(message: CodexMessage): void;
  /** Takes the events of the turn's own thread. */
  observe(notification: Notification): void;
  ended: Promise<TurnEnd>;
};

const asInput = ({ id, text, preface }: CodexMessage): object => ({
  clientUserMessageId: id,
  input: [{ type: 'text', text: paragraphs(preface, text) }],
});

export function startTurn(
  server: AppServer,
  message: CodexMessage,
  params: { threadId: string; outputSchema: object; effort?: string; sandboxPolicy?: object },
): ActiveTurn {
  const { threadId } = params;
  const started = server.request('turn/start', { ...params, ...asInput(message) });
  let end: (turn: TurnEnd) => void;
  let reply = '';
  let unanswered = false;

  function see(item: Item): void {
    unanswered = item.type === 'userMessage' && item.clientId !== message.id;
    // What the model said before it went on working, or before it was steered, is not its conclusion.
    if (item.type === 'agentMessage' && item.phase !== 'commentary' && !item.delivery) reply = item.text;
    else if (item.type === 'userMessage') reply = '';
  }

  return {
    steer(later) {
      started
        .then(({ turn }) => server.request('turn/steer', { threadId, expectedTurnId: turn.id, ...asInput(later) }))
        .catch(() => {});
    },
    observe({ method, params }) {
      if (method === 'item/started' && ['commandExecution', 'fileChange'].includes(params.item.type)) reply = '';
      else if (method === 'item/completed') see(params.item);
      else if (method === 'turn/completed') end({ ...params.turn, reply, unanswered });
    },
    ended: new Promise((resolve, reject) => {
      end = resolve;
      started.catch(reject);
    }),
  };
}
