// What the dialogues of one job have in common. They run side by side, and the job shows one stage, one delivery state
// and one message to approve at a time.
import { type Effort, effortNamed, lowerEffort } from '../../shared/efforts.ts';
import type { Delivery, JobResult, LiveState } from '../../shared/job.ts';
import { needsPerson, type Stage } from '../../shared/stages.ts';
import { isArchive } from '../../shared/uploads.ts';
import { awaitApproval, needsApproval } from '../jobs/approval.ts';
import type { RunningJob } from '../jobs/runner.ts';
import type { Upload } from '../models/model.ts';
import { projectRules } from '../system/projects.ts';
import { settingsFile } from '../system/settings.ts';
import { type Paste, pastedInto } from './by-hand.ts';
import { countSent, isOut, readJournals, type Turn, waitingTurns, writeTurn } from './journal.ts';

const STATES: Partial<Record<Stage['code'], LiveState>> = {
  awaiting_paste: 'awaiting_approval',
  queued_behind_chats: 'queued',
  codex_at_capacity: 'waiting_capacity',
};

export class JobDialogues {
  readonly job: RunningJob;
  /** A person carries each message to ChatGPT, and its answer back. */
  readonly isByHand = settingsFile.read().by_hand;
  readonly #journals: Map<number, Turn[]>;
  /** The stage of each dialogue that has not ended, the latest last. */
  readonly #stages = new Map<number, Stage>();
  readonly #uploadsApproved: boolean;
  /** The marker of the message that a person has pasted the answer to. */
  readonly #pastedMarker?: string;
  /** Who waits for the answer to be pasted, by the message's marker. */
  readonly #awaited = new Map<string, (paste: Paste) => void>();
  #approvals: Promise<unknown> = Promise.resolve();
  #isApproving = false;

  constructor(job: RunningJob, { uploadsApproved = false } = {}) {
    this.job = job;
    this.#journals = readJournals(job.record);
    this.#uploadsApproved = uploadsApproved;
    if (job.pastedAnswer !== undefined)
      this.#pastedMarker = pastedInto(waitingTurns(this.#journals), job.pastedAnswer).marker;
    job.on('paste', ({ marker, ...paste }) => {
      this.#awaited.get(marker)?.(paste);
      return this.#awaited.delete(marker);
    });
  }

  turns(dialogue: number): readonly Turn[] {
    return this.#journals.get(dialogue) ?? [];
  }

  /** The answer with which a person resumed the job, if it is to this message. */
  pasteFor({ marker }: Turn): Paste | undefined {
    const { pastedAnswer: answer = '', pastedLink: link } = this.job;
    return marker === this.#pastedMarker ? { answer, link } : undefined;
  }

  awaitPaste({ marker }: Turn): Promise<Paste> {
    const { signal } = this.job;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      this.#awaited.set(marker, resolve);
    });
  }

  /** Whether a model may have seen something of the job. From then on its plan is fixed. */
  isUnderWay(): boolean {
    return [...this.#journals.values()].flat().some((turn) => isOut(turn) || this.pasteFor(turn));
  }

  record(dialogue: number, index: number, turn: Turn): Turn {
    writeTurn(this.job.folder, dialogue, index, turn);
    const turns = [...this.turns(dialogue)];
    turns[index] = turn;
    this.#journals.set(dialogue, turns);
    return turn;
  }

  /** Gives up the first message of each dialogue that is not among these. */
  dropAllBut(kept: number[]): void {
    for (const [dialogue, [first]] of this.#journals)
      if (first && !first.isDropped && !kept.includes(dialogue))
        this.record(dialogue, 0, { ...first, isDropped: true });
    this.job.update({ messages: this.messages });
  }

  get messages(): number {
    return countSent(this.#journals);
  }

  /** How many of its messages for ChatGPT are ready, and have not gone. */
  get unsent(): number {
    return waitingTurns(this.#journals).filter((turn) => !isOut(turn)).length;
  }

  /** What the page showed at the job's first message. No later one goes at less, so it is the lowest. */
  get firstEffort(): Effort | undefined {
    const efforts = [...this.#journals.values()].flat().flatMap(({ effort }) => effort ?? []);
    return effortNamed(efforts.reduce(lowerEffort, efforts[0]) ?? '');
  }

  /** Tells the job how far its messages are. Between messages nothing is in doubt. */
  publish(change: Partial<JobResult> = {}): void {
    const deliveries = waitingTurns(this.#journals).map(({ sending }) => sending?.delivery);
    const delivery: Delivery = (['unconfirmed', 'sent'] as const).find((each) => deliveries.includes(each)) ?? 'unsent';
    const tracksDelivery = [...this.#journals.values()].flat().some(({ isLocal }) => !isLocal);
    this.job.update({ messages: this.messages, ...(tracksDelivery && { delivery }), ...change });
  }

  /** No stage means that the dialogue has ended. The job shows one that needs the person, or else one that works. */
  setStage(dialogue: number, stage: Stage | undefined): void {
    this.#stages.delete(dialogue);
    if (stage) this.#stages.set(dialogue, stage);
    const stages = [...this.#stages.values()];
    const shown = stages.find(needsPerson) ?? stages.findLast(({ code }) => !STATES[code]) ?? stages.at(-1);
    if (shown && !this.#isApproving && !this.job.signal.aborted)
      this.job.update({ state: STATES[shown.code] ?? 'running', stage: shown });
  }

  /** An upload cannot be redacted, so it waits for a person even where other messages do not. So does an archive that has been switched off since. */
  needsApproval({ uploads = [] }: Turn): boolean {
    const { record } = this.job;
    const rules = projectRules(record.workspace);
    const mayGo = (upload: Upload): boolean =>
      isArchive(upload) ? rules.archive : this.#uploadsApproved || rules.uploads;
    return needsApproval(record) || !uploads.every(mayGo);
  }

  /** The person decides on one message at a time. */
  awaitApproval({ text, about, uploads, files, notShown }: Turn): Promise<unknown> {
    return (this.#approvals = this.#approvals.then(async () => {
      this.#isApproving = true;
      await awaitApproval(this.job, text, { about, uploads, files, notShown }).finally(
        () => (this.#isApproving = false),
      );
    }));
  }
}
