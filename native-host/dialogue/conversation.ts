import { Failure } from '../../shared/errors/index.ts';
import type { Delivery, JobResult } from '../../shared/job.ts';
import { type Stage, type StageCode, toStage } from '../../shared/stages.ts';
import { awaitApproval, needsApproval } from '../jobs/approval.ts';
import type { RunningJob } from '../jobs/runner.ts';
import type { Model, ModelChoice, TurnState, Chat } from '../models/model.ts';
import { pastedText } from './by-hand.ts';
import { isOut, readTurns, type Turn, writeTurn } from './journal.ts';
import type { Message } from './messages.ts';

type Answer = NonNullable<Turn['answer']>;

/** Where a topic's conversation is. */
export type Thread = { chat: object; link: string | null };

/**
 * A job's turns with one brain. After `resume` the caller simply starts over: what was answered is replayed from the
 * journal, what is out is only looked for, and only the rest is sent.
 */
export class Conversation {
  readonly #turns: Turn[];
  #next = 0;
  #session?: Chat;
  #pasted?: string;
  /** Says which message the brain's stages are about. */
  #label: Stage[] = [];
  readonly #job: RunningJob;
  readonly #brain: Model;
  readonly #choice: ModelChoice;
  readonly #earlier?: Thread;

  constructor(job: RunningJob, brain: Model, choice: ModelChoice, earlier?: Thread) {
    this.#job = job;
    this.#brain = brain;
    this.#choice = choice;
    this.#earlier = earlier;
    this.#turns = readTurns(job.folder);
    this.#pasted = job.pastedAnswer;
    if (earlier && !job.record.link) job.update({ link: earlier.link });
  }

  /** `compose` is called for a message that the journal lacks, and for a first one that never went: its topic may have moved on. */
  async say<Sent extends Message>(
    label: Stage[],
    compose: () => Sent | Promise<Sent>,
  ): Promise<Sent & { answer: string }> {
    const index = this.#next++;
    const kept = this.#turns[index];
    const isFixed = kept && (index > 0 || isOut(kept) || this.#pasted !== undefined);
    const turn = (isFixed ? kept : this.#record(index, { ...(await compose()), sending: kept?.sending })) as Sent &
      Turn;
    this.#label = label;
    if (turn.answer) return { ...turn, answer: turn.answer.text };

    const answer = this.#takePaste(turn) ?? (await this.#exchange(index, turn));
    this.#record(index, { ...turn, ...this.#turns[index], answer });
    // Between turns nothing is in doubt.
    this.#job.update({ ...this.#delivered('unsent'), link: answer.link });
    return { ...turn, answer: answer.text };
  }

  async close(): Promise<void> {
    await this.#session?.close();
  }

  /** Where a later job can go on, if anywhere. */
  get thread(): Thread | undefined {
    const last = this.#turns.findLast(isOut);
    const { chat, link = null } = last ? (last.answer ?? last.sending ?? {}) : (this.#earlier ?? {});
    return chat && this.#brain.lasts(chat) ? { chat, link } : undefined;
  }

  /** What the turns add to the job's result. */
  get result(): Pick<JobResult, 'link' | 'model' | 'notes' | 'delivery'> {
    const answers = this.#turns.flatMap(({ answer }) => answer ?? []);
    const { link = null, model = this.#job.record.model } = answers.at(-1) ?? {};
    const notes = [...new Set(answers.flatMap((answer) => answer.notes))];
    return { link, model, notes, ...this.#delivered('sent') };
  }

  #delivered(delivery: Delivery): Pick<JobResult, 'delivery'> {
    return this.#brain.isLocal ? {} : { delivery };
  }

  #record(index: number, turn: Turn): Turn {
    writeTurn(this.#job.folder, index, turn);
    return (this.#turns[index] = turn);
  }

  #takePaste(turn: Turn): Answer | undefined {
    const pasted = this.#pasted;
    this.#pasted = undefined;
    if (pasted === undefined) return undefined;
    const { sending } = turn;
    const known = sending?.delivery === 'sent' && this.#brain.lasts(sending.chat) ? sending : undefined;
    const notes = ['An answer was pasted by hand.'];
    return { text: pastedText(turn, pasted), chat: known?.chat, link: known?.link ?? null, notes };
  }

  async #exchange(index: number, turn: Turn): Promise<Answer> {
    const job = this.#job;
    const previous = this.#turns[index - 1]?.answer;
    job.signal.throwIfAborted();
    job.update(this.#delivered(turn.sending?.delivery ?? 'unsent'));
    // In a new chat, the model would judge without having seen the earlier messages.
    if (previous && !previous.chat) throw new Failure('send_by_hand');
    if (!isOut(turn) && needsApproval(job.record)) {
      this.#session?.pause();
      await awaitApproval(job, turn.text);
    }

    this.#session ??= this.#open(isOut(turn) ? turn.sending?.chat : (previous ?? this.#earlier)?.chat);
    const save = (sending: TurnState): void => {
      this.#record(index, { ...turn, sending });
      job.update({ ...this.#delivered(sending.delivery), link: sending.link });
    };
    const answer = await this.#session.turn({ message: turn.text, marker: turn.marker, saved: turn.sending, save });
    job.signal.throwIfAborted();
    return answer;
  }

  #open(chat: object | undefined): Chat {
    const [job, choice] = [this.#job, this.#choice];
    const onStage = (given: Stage | StageCode): void => {
      const stage = { ...toStage(given), about: this.#label };
      job.update({ state: stage.code === 'queued_behind_chats' ? 'queued' : 'running', stage });
    };
    const { signal, folder } = job;
    return this.#brain.open({ ...choice, continue: chat, folder, signal, onStage });
  }
}
