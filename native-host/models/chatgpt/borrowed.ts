// A chat in a browser that another machine lends. That machine works the page, and keeps its own record of each message
// by its marker. So after a dropped link the same request is simply made again, and cannot send anything twice.
import { readFileSync } from 'node:fs';
import { mayBeOut } from '../../../shared/delivery.ts';
import { Failure } from '../../../shared/errors/index.ts';
import type { LenderEvent, LentState } from '../../browser/link-messages.ts';
import { connectToLender, type LenderChannel } from '../../browser/links.ts';
import { newChatUrl } from '../../browser/new-chat-url.ts';
import { oweStop } from '../../browser/owed-stops.ts';
import { settingsFile } from '../../system/settings.ts';
import { startTimer } from '../../system/timer.ts';
import type { Answer, Chat, ChatOptions, TurnRequest } from '../model.ts';
import type { PageTurn } from './types.ts';

/** How long the lender gets to press Stop. */
const CANCEL_MS = 10_000;

type Done = Extract<LenderEvent, { type: 'done' }>;

export function openBorrowedChat(link: string, options: ChatOptions<PageTurn>): Chat<PageTurn> {
  const { signal, model, effort } = options;
  const settings = settingsFile.read();
  /** A borrowed chat is known by the marker of one of its messages, which stands in the place of a tab's key. */
  let after = options.continue?.tab || undefined;
  let channel: LenderChannel | undefined;

  async function connect(): Promise<LenderChannel> {
    if (channel?.isOpen()) return channel;
    channel = await connectToLender(link, 0);
    if (!channel) options.onStage('link_down');
    channel ??= await connectToLender(link, settings.answer_timeout_minutes * 60_000, signal);
    signal.throwIfAborted();
    if (!channel) throw new Failure('link_down', 'The link to the browser did not come back in time.');
    return channel;
  }

  async function turn(request: TurnRequest<PageTurn>): Promise<Answer<PageTurn>> {
    const { message, marker, uploads = [] } = request;
    let state = request.saved;

    function save({ temporary, ...rest }: LentState): void {
      const next = { ...rest, chat: { profile: link, tab: marker, url: rest.link, temporary } };
      if (JSON.stringify(next) !== JSON.stringify(state)) request.save((state = next));
    }

    /** Gives nothing if the link drops. */
    async function attempt(lender: LenderChannel): Promise<Done | undefined> {
      signal.throwIfAborted();
      for (const { name, mediaType, file } of state?.delivery === 'sent' ? [] : uploads)
        lender.send({ type: 'upload', name, mediaType, base64: readFileSync(file, 'base64') });
      const place = { after, mayBeOut: mayBeOut(state), newChatUrl: newChatUrl(settings) };
      lender.send({
        type: 'turn',
        choice: { model, effort },
        leastEffort: request.leastEffort?.(),
        message,
        marker,
        ...place,
      });

      let lent: LentState | undefined;
      // Not `for await`, which would end the messages that the next turn needs.
      for (let next = await lender.messages.next(); !next.done; next = await lender.messages.next()) {
        const event = next.value;
        if (event.type === 'stage') options.onStage(event.stage);
        else if (event.type === 'state') save((lent = event.state));
        else if (event.type === 'done') return event;
        else if (lent && !signal.aborted) {
          await request.beforeSend?.(event.effort);
          save({ ...lent, delivery: 'unconfirmed' });
          lender.send({ type: 'go' });
        }
      }
      lender.close();
      return undefined;
    }

    let done: Done | undefined;
    try {
      while (!done) {
        const lender = await connect().catch((error: unknown) => {
          throw mayBeOut(state) && error instanceof Failure ? new Failure('outcome_unknown', error.message, '') : error;
        });
        done = await attempt(lender).catch((error: unknown) => {
          // Without its `go`, the lender takes the message out of the composer again.
          lender.close();
          throw error;
        });
      }
    } finally {
      // Without its `done`, the lender may never have heard of the cancel.
      if (signal.aborted && !done && mayBeOut(state)) oweStop(link, marker);
    }
    signal.throwIfAborted();
    if (done.error) throw Failure.from(done.error);
    after = marker;
    const { chat, link: url, model: answeredBy, notes } = state as PageTurn;
    return { ...(done.value as Pick<Answer, 'text' | 'marked'>), chat, link: url, model: answeredBy, notes };
  }

  signal.addEventListener('abort', () => {
    channel?.send({ type: 'cancel' });
    startTimer(CANCEL_MS, () => channel?.close()).unref();
  });

  return {
    turn,
    pause: () => channel?.send({ type: 'pause' }),
    async close() {
      channel?.send({ type: 'close' });
      channel?.close();
    },
  };
}
