// What the dialogues of one job have in common. They run side by side, and the job shows one stage, one delivery state
// and one message to approve at a time.
import type { Delivery, JobResult, LiveState } from '../../shared/job.ts';
import { needsPerson, type Stage } from '../../shared/stages.ts';
import { isArchive } from '../../shared/uploads.ts';
import { awaitApproval, needsApproval } from '../jobs/approval.ts';
import type { RunningJob } from '../jobs/runner.ts';
import type { Upload } from '../models/model.ts';
import { projectRules } from '../system/projects.ts';
import { pastedInto } from './by-hand.ts';
import { countSent, isOut, readJournals, type Turn, waitingTurns, writeTurn } from './journal.ts';

const STATES: Partial<Record<Stage['code'], LiveState>> = {
  queued_behind_chats: 'queued',
  codex_at_capacity: 'waiting_capacity',
};

export class JobDialogues {
  readonly job: RunningJob;
  readonly #journals: Map<number, Turn[]>;
  /** The stage of each dialogue that has not ended, the latest last. */
  readonly #stages = new Map<number, Stage>();
  readonly #uploadsApproved: boolean;
  /** The marker of the message that a person has pasted the answer to. */
  readonly #pastedMarker?: string;
  #approvals: Promise<unknown> = Promise.resolve();
  #isApproving = false;

  constructor(job: RunningJob, { uploadsApproved = false } = {}) {
    this.job = job;
    this.#journals = readJournals(job.record);
    this.#uploadsApproved = uploadsApproved;
    if (job.pastedAnswer !== undefined)
      this.#pastedMarker = pastedInto(waitingTurns(this.#journals), job.pastedAnswer).marker;
  }

  turns(dialogue: number): readonly Turn[] {
    return this.#journals.get(dialogue) ?? [];
  }

  /** A person has pasted this message's answer. */
  isPasted({ marker }: Turn): boolean {
    return marker === this.#pastedMarker;
  }

  /** Whether a model may have seen something of the job. From then on its plan is fixed. */
  isUnderWay(): boolean {
    return [...this.#journals.values()].flat().some((turn) => isOut(turn) || this.isPasted(turn));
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
    if (shown && !this.#isApproving) this.job.update({ state: STATES[shown.code] ?? 'running', stage: shown });
  }

  /** An upload cannot be redacted, so it waits for a person even where other messages do not. So does an archive that has been switched off since. */
  needsApproval({ uploads = [] }: Turn): boolean {
    const { record } = this.job;
    const rules = projectRules(record.workspace);
    const mayGo = (upload: Upload): boolean =>
      isArchive(upload) ? rules.archive : this.#uploadsApproved || rules.uploads;
    return needsApproval(record) || !uploads.every(mayGo);
  }

  /** Once a person has rejected one message, those that wait behind it are rejected too. */
  awaitApproval({ text, uploads, files, notShown }: Turn): Promise<unknown> {
    return (this.#approvals = this.#approvals.then(async () => {
      this.#isApproving = true;
      await awaitApproval(this.job, text, { uploads, files, notShown }).finally(() => (this.#isApproving = false));
    }));
  }
}
