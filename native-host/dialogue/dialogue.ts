// The turns of one job with one model, in one chat. After `resume` the caller simply starts over: what was answered is
// replayed from the journal, what is out is only looked for, and only the rest is sent.
import { type Effort, effortNamed, isWeaker, lowerEffort } from '../../shared/efforts.ts';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { distinctWords, phrase, type Wording } from '../../shared/phrases.ts';
import { type Stage, toStage } from '../../shared/stages.ts';
import { restoreSafe } from '../guard/restore.ts';
import { safe } from '../guard/safe-text.ts';
import { checkDailyLimit, checkProLimit, countMessage } from '../jobs/message-count.ts';
import { newMarker } from '../models/chatgpt/marker.ts';
import { countedTurn } from '../models/counted-turn.ts';
import type { Answer, Chat, Model, ModelChoice, TurnState } from '../models/model.ts';
import { answeredWeaker, offersLess } from '../models/weaker.ts';
import { chatByHand, isUnlinked, type Paste, pastedText } from './by-hand.ts';
import type { JobDialogues } from './job-dialogues.ts';
import { isOut, type Turn } from './journal.ts';
import { messageSize, rememberRefusal, rememberShownEffort } from './message-size.ts';
import { limitsFor, type Message, withMarker } from './messages.ts';

const ANSWER_AGAIN = safe`Your last answer may have come from a weaker model, and is set aside. Work through the message before it afresh, and give your whole answer in the form that it asks for, with the new marker below.`;

/** A chat that a later job can go on in. `given` names what it has been handed, so that nothing is sent to it again. */
export type KnownChat = { ref: object; link: string | null; given: string[] };

export type Answered<Sent extends Message = Message> = Sent & { answer: NonNullable<Turn['answer']> };

type DialogueTerms = {
  /** Its number within the job. */
  number: number;
  model: Model;
  choice: ModelChoice;
  /** The effort that the topic began with. Where none is chosen, no message goes at a lower one. */
  leastEffort?: Effort;
  earlier?: KnownChat;
  /** Says which of the job's dialogues a stage is about. */
  about?: Stage[];
  /** Throws if a message that has not gone should no longer go. */
  checkWanted?(this: void): void;
  /** Called before a message goes, with the effort that the page shows. */
  onSend?(this: void, effort?: Effort): void;
};

export class Dialogue {
  readonly #all: JobDialogues;
  readonly #terms: DialogueTerms;
  #next = 0;
  #chat?: Chat;
  /** Says which message a stage is about. */
  #label: Stage[] = [];

  constructor(all: JobDialogues, terms: DialogueTerms) {
    this.#all = all;
    this.#terms = terms;
    if (terms.earlier && !all.job.record.link) all.job.update({ link: terms.earlier.link });
  }

  /**
   * Gives the message with its answer. An answer that a weaker model may have written stops the job, and after `resume`
   * a short message in the same chat asks for it again.
   */
  async say<Sent extends Message>(label: Stage[], compose: () => Sent | Promise<Sent>): Promise<Answered<Sent>> {
    const turn = await this.#answered(label, compose);
    const weaker = weakerEffortOf(turn);
    if (!weaker) return turn as Answered<Sent>;

    const askAgain = (): Message => withMarker(ANSWER_AGAIN, limitsFor(messageSize(this.#terms.choice)));
    if (!this.#turns[this.#next]) {
      this.#plan(this.#next, askAgain());
      this.#all.publish();
      throw answeredWeaker(turn.effort as string, weaker);
    }
    const { marker, answer } = await this.say(label, askAgain);
    return { ...turn, marker, answer } as Answered as Answered<Sent>;
  }

  async close(): Promise<void> {
    await this.#chat?.close();
    this.#all.setStage(this.#terms.number, undefined);
  }

  /** Where a later job can go on, if anywhere. `handed` is what the first message gave it. */
  knownChat(handed: string[]): KnownChat | undefined {
    const { earlier, model } = this.#terms;
    const last = this.#turns.findLast(isOut);
    if (!last) return earlier;
    const { chat, link = null } = last.answer ?? last.sending ?? {};
    const given = [...(earlier?.given ?? []), ...(this.#turns[0]?.answer ? handed : [])];
    return chat && (isUnlinked(chat) || model.lasts(chat)) ? { ref: chat, link, given } : undefined;
  }

  /** What the answers add to the job's result. */
  get summary(): { link: string | null; model?: string; effort?: string; notes: Wording[] } {
    const answers = this.#turns.flatMap(({ answer }) => answer ?? []);
    const { link = this.#turns.at(-1)?.sending?.link ?? null, model } = answers.at(-1) ?? {};
    const counting = this.#turns.filter((turn) => isOut(turn) && !weakerEffortOf(turn));
    const efforts = counting.map(({ effort }) => effort ?? this.#terms.choice.effort);
    const effort = efforts.reduce(lowerEffort, efforts[0]);
    return { link, model, effort, notes: distinctWords(answers.flatMap(({ notes }) => notes)) };
  }

  get #turns(): readonly Turn[] {
    return this.#all.turns(this.#terms.number);
  }

  #record(index: number, turn: Turn): Turn {
    return this.#all.record(this.#terms.number, index, turn);
  }

  /** A job's link is that of its first dialogue. */
  #publish(link: string | null): void {
    this.#all.publish(this.#terms.number === 0 || !this.#all.job.record.link ? { link } : {});
  }

  /** `compose` is called for a message that the journal lacks, and for a first one that never went: its plan may have changed. */
  async #answered(label: Stage[], compose: () => Message | Promise<Message>): Promise<Turn> {
    const index = this.#next++;
    const kept = this.#turns[index];
    this.#label = label;
    const isFixed = kept && (index > 0 || isOut(kept) || this.#all.pasteFor(kept));
    const turn = isFixed ? kept : this.#plan(index, await compose());
    if (turn.answer) return turn;

    const paste = this.#all.pasteFor(turn) ?? (await this.#pasteIfByHand(turn));
    const result = paste ? this.#takePaste(turn, paste) : { answer: await this.#exchange(index, turn) };
    const answered = this.#record(index, { ...(this.#turns[index] as Turn), ...result });
    this.#publish(result.answer.link);
    return answered;
  }

  /** Writes a message that has not gone into the journal. */
  #plan(index: number, message: Message): Turn {
    const { model, choice, earlier, about = [] } = this.#terms;
    const kept = this.#turns[index];
    return this.#record(index, {
      ...message,
      about: [...about, ...this.#label],
      choice: { ...choice, effort: choice.effort ?? this.#leastEffort },
      link: index === 0 ? earlier?.link : this.#turns[index - 1]?.answer?.link,
      effort: kept?.effort,
      sending: kept?.isDropped ? undefined : kept?.sending,
      isLocal: model.isLocal,
    });
  }

  async #pasteIfByHand(turn: Turn): Promise<Paste | undefined> {
    const { number, model, choice, checkWanted } = this.#terms;
    if (!this.#all.isByHand || model.isLocal) return undefined;
    if (!isOut(turn)) {
      checkWanted?.();
      checkDailyLimit(1);
      checkProLimit(1, choice.effort);
    }
    this.#all.publish();
    const paste = this.#all.awaitPaste(turn);
    this.#all.setStage(number, { code: 'awaiting_paste', about: turn.about });
    return paste.finally(() => this.#all.setStage(number, { code: 'pasted', about: turn.about }));
  }

  #takePaste(turn: Turn, paste: Paste): Pick<Turn, 'effort'> & Required<Pick<Turn, 'answer'>> {
    const { model, choice, onSend } = this.#terms;
    const { sending } = turn;
    const known = sending?.delivery === 'sent' && model.lasts(sending.chat) ? sending : undefined;
    onSend?.();
    if (!isOut(turn)) countMessage(turn.marker, effortNamed(choice.effort ?? ''));
    const link = paste.link ?? known?.link ?? turn.link ?? null;
    const chat = known?.chat ?? (this.#all.isByHand ? chatByHand(link) : undefined);
    const answer = { ...pastedText(turn, paste.answer), chat, link, notes: [phrase('pasted')] };
    // What the page showed at an attempt that failed says nothing of the message that the person sent.
    return { answer, effort: isOut(turn) ? turn.effort : undefined };
  }

  async #exchange(index: number, planned: Turn): Promise<Answer> {
    const previous = this.#turns[index - 1]?.answer;
    const earlierChat = previous ? previous.chat : this.#terms.earlier?.ref;
    const needsNewMarker = earlierChat && !isOut(planned) && planned.sending?.isMarkerSpent;
    const turn = needsNewMarker ? this.#record(index, withNewMarker(planned)) : planned;
    this.#all.job.signal.throwIfAborted();
    this.#all.publish();
    if (!isOut(turn)) this.#terms.checkWanted?.();
    // In a new chat, the model would judge without having seen the earlier messages.
    const isChatLost = earlierChat ? isUnlinked(earlierChat) : previous !== undefined;
    if (isChatLost) throw new Failure('send_by_hand');
    if (!isOut(turn) && this.#all.needsApproval(turn)) {
      this.#chat?.pause();
      await this.#all.awaitApproval(turn);
    }
    this.#chat ??= this.#open(isOut(turn) ? turn.sending?.chat : earlierChat);
    return this.#takeTurn(this.#chat, index, turn);
  }

  /** Sends the message unless it is out already, and reads its answer. Each step goes into the journal. */
  async #takeTurn(chat: Chat, index: number, turn: Turn): Promise<Answer> {
    const { model, choice, onSend } = this.#terms;
    let effort: Effort | undefined;
    const beforeSend = (shown: Effort | undefined): void => {
      if (!model.isLocal) {
        this.#checkSendable(turn, shown);
        effort = shown;
      }
      onSend?.(effort);
    };
    const save = (sending: TurnState): void => {
      this.#record(index, { ...turn, effort: effort ?? turn.effort, sending });
      this.#publish(sending.link);
    };
    const { text: message, marker, uploads, sending: saved, size = 0 } = turn;
    try {
      const request = { message, marker, uploads, saved, save, beforeSend, leastEffort: () => this.#leastEffort };
      const answer = await (model.isLocal ? chat.turn(request) : countedTurn(chat, request));
      this.#all.job.signal.throwIfAborted();
      return answer;
    } catch (error) {
      if (systemCode(error) !== 'message_too_long') throw error;
      rememberRefusal(choice, size, message.length);
      throw size > messageSize(choice) ? new TooLarge() : error;
    }
  }

  /** The higher of the efforts that the topic and the job began with. An effort that was chosen overrules both. */
  get #leastEffort(): Effort | undefined {
    const { model, choice, leastEffort: ofTopic } = this.#terms;
    if (model.isLocal || choice.effort) return undefined;
    const ofJob = this.#all.firstEffort;
    return isWeaker(ofTopic, ofJob) ? ofJob : (ofTopic ?? ofJob);
  }

  /** The page may show another effort than the message was meant for, or sized for. */
  #checkSendable({ size = 0 }: Turn, shown: Effort | undefined): void {
    const { choice } = this.#terms;
    const least = this.#leastEffort;
    if (least && isWeaker(shown, least)) throw offersLess(least, shown);
    rememberShownEffort(choice, shown);
    if (size > messageSize(choice)) throw new TooLarge();
    checkProLimit(this.#all.unsent, shown);
  }

  #open(chat: object | undefined): Chat {
    const { number, model, choice, about = [] } = this.#terms;
    const { signal, folder } = this.#all.job;
    return model.open({
      ...choice,
      continue: chat,
      folder,
      signal,
      onStage: (stage) => this.#all.setStage(number, { ...toStage(stage), about: [...about, ...this.#label] }),
    });
  }
}

/** The first message is larger than the model takes, and none of it was read. Planning again gives smaller ones. */
export class TooLarge extends Failure {
  constructor() {
    super('message_too_long');
  }
}

/** The lower effort to which the page switched as this message went, if it did. */
function weakerEffortOf({ effort, sending }: Turn): Effort | undefined {
  return isWeaker(sending?.switchedTo, effort) ? sending?.switchedTo : undefined;
}

/** The opening marker has the same characters as the closing one. */
function withNewMarker(turn: Turn): Turn {
  const marker = newMarker();
  const [old, fresh] = [turn.marker.slice('END'.length), marker.slice('END'.length)];
  return { ...turn, marker, text: restoreSafe(turn.text.replaceAll(old, fresh)) };
}
