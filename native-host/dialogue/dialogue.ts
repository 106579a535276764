// The turns of one job with one model, in one chat. After `resume` the caller simply starts over: what was answered is
// replayed from the journal, what is out is only looked for, and only the rest is sent.
import { type Effort, lowerEffort } from '../../shared/efforts.ts';
import { Failure, systemCode } from '../../shared/errors/index.ts';
import { distinctWords, phrase, type Wording } from '../../shared/phrases.ts';
import { type Stage, toStage } from '../../shared/stages.ts';
import { countMessage } from '../jobs/message-count.ts';
import { countedTurn } from '../models/counted-turn.ts';
import type { Chat, Model, ModelChoice, TurnState } from '../models/model.ts';
import { pastedText } from './by-hand.ts';
import type { JobDialogues } from './job-dialogues.ts';
import { isOut, type Turn } from './journal.ts';
import { messageSize, rememberRefusal, rememberShownEffort } from './message-size.ts';
import type { Message } from './messages.ts';

/** A chat that a later job can go on in. `given` names what it has been handed, so that nothing is sent to it again. */
export type KnownChat = { ref: object; link: string | null; given: string[] };

export type Answered<Sent extends Message = Message> = Sent & { answer: NonNullable<Turn['answer']> };

type DialogueTerms = {
  /** Its number within the job. */
  number: number;
  model: Model;
  choice: ModelChoice;
  earlier?: KnownChat;
  /** Says which of the job's dialogues a stage is about. */
  about?: Stage[];
  /** Throws if a message that has not gone should no longer go. */
  checkWanted?(this: void): void;
  /** Called before a message goes. */
  onSend?(this: void): void;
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

  /** `compose` is called for a message that the journal lacks, and for a first one that never went: its plan may have changed. */
  async say<Sent extends Message>(label: Stage[], compose: () => Sent | Promise<Sent>): Promise<Answered<Sent>> {
    const index = this.#next++;
    const kept = this.#turns[index];
    const isFixed = kept && (index > 0 || isOut(kept) || this.#all.isPasted(kept));
    const fresh = async (): Promise<Turn> => ({
      ...(await compose()),
      link: index === 0 ? this.#terms.earlier?.link : this.#turns[index - 1]?.answer?.link,
      sending: kept?.isDropped ? undefined : kept?.sending,
      isLocal: this.#terms.model.isLocal,
    });
    const turn = isFixed ? kept : this.#record(index, await fresh());
    this.#label = label;
    if (turn.answer) return turn as Answered<Sent>;

    const answer = this.#all.isPasted(turn) ? this.#takePaste(turn) : await this.#exchange(index, turn);
    const answered = this.#record(index, { ...(this.#turns[index] as Turn), answer });
    this.#publish(answer.link);
    return answered as Answered<Sent>;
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
    return chat && model.lasts(chat) ? { ref: chat, link, given } : undefined;
  }

  /** What the answers add to the job's result. */
  get summary(): { link: string | null; model?: string; effort?: string; notes: Wording[] } {
    const answers = this.#turns.flatMap(({ answer }) => answer ?? []);
    const { link = this.#turns.at(-1)?.sending?.link ?? null, model } = answers.at(-1) ?? {};
    const efforts = this.#turns.filter(isOut).map(({ effort }) => effort ?? this.#terms.choice.effort);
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

  #takePaste(turn: Turn): NonNullable<Turn['answer']> {
    const { sending } = turn;
    const known = sending?.delivery === 'sent' && this.#terms.model.lasts(sending.chat) ? sending : undefined;
    this.#terms.onSend?.();
    if (!isOut(turn)) countMessage(turn.marker);
    const pasted = pastedText(turn, this.#all.job.pastedAnswer ?? '');
    const link = this.#all.job.pastedLink ?? known?.link ?? turn.link ?? null;
    return { ...pasted, chat: known?.chat, link, notes: [phrase('pasted')] };
  }

  async #exchange(index: number, turn: Turn): Promise<NonNullable<Turn['answer']>> {
    const { signal } = this.#all.job;
    const { model, choice, earlier, checkWanted, onSend } = this.#terms;
    const previous = this.#turns[index - 1]?.answer;
    signal.throwIfAborted();
    this.#all.publish();
    if (!isOut(turn)) checkWanted?.();
    // In a new chat, the model would judge without having seen the earlier messages.
    if (previous && !previous.chat) throw new Failure('send_by_hand');
    if (!isOut(turn) && this.#all.needsApproval(turn)) {
      this.#chat?.pause();
      await this.#all.awaitApproval(turn);
    }

    let effort: Effort | undefined;
    const beforeSend = (shown: Effort | undefined): void => {
      if (!model.isLocal) checkSendable(turn, choice, (effort = shown));
      onSend?.();
    };
    const save = (sending: TurnState): void => {
      this.#record(index, { ...turn, effort: effort ?? turn.effort, sending });
      this.#publish(sending.link);
    };
    this.#chat ??= this.#open(isOut(turn) ? turn.sending?.chat : (previous?.chat ?? earlier?.ref));
    const { text: message, marker, uploads, sending: saved, size = 0 } = turn;
    try {
      const request = { message, marker, uploads, saved, save, beforeSend };
      const answer = await (model.isLocal ? this.#chat.turn(request) : countedTurn(this.#chat, request));
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      if (systemCode(error) !== 'message_too_long') throw error;
      rememberRefusal(choice, size, message.length);
      throw size > messageSize(choice) ? new TooLarge() : error;
    }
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

/** The page may show another effort than the message was sized for. */
function checkSendable({ size = 0 }: Turn, choice: ModelChoice, shown: Effort | undefined): void {
  rememberShownEffort(choice, shown);
  if (size > messageSize(choice)) throw new TooLarge();
}
