import type { FinalState, JobResult, LiveState } from '../../shared/job.ts';
import type { Wording } from '../../shared/phrases.ts';
import type { Stage, StageCode } from '../../shared/stages.ts';
import type { Migration } from '../system/stored.ts';
import type { JobCommand, StartOrder } from './orders.ts';
import type { JobRecord } from './store.ts';
import type { QueueName } from './tickets.ts';

/** What a worker runs for one kind of job. `Task` is plain JSON, stored with the job. */
export type Runner<Request, Task> = {
  /**
   * Checks the request and gathers its context into `folder`, which becomes the job's. The caller waits for this.
   * Throwing refuses the request, and no job is recorded.
   */
  prepare(order: StartOrder<Request>, folder: string): Promise<Prepared<Task>>;
  /** Reads a task that was stored in an older format. */
  migrate?: Migration<Task>;
  /** Offers a new request to the live jobs of its root and kind, oldest first. The id of one that took it over ends the matter. */
  join?(task: Task, order: StartOrder<Request>, live: JobRecord[]): Promise<string | undefined>;
  /** The queue on which the job waits before it runs. By default its topic's, if it has one. */
  queue?(record: JobRecord): QueueName;
  /**
   * Does the work, and ends whatever it started before it returns or throws. After `resume` it is called again in a
   * new worker, and must go on from what it saved without repeating anything.
   */
  run(task: Task, job: RunningJob): Promise<Outcome>;
};

export type Prepared<Task> = {
  task: Task;
  /** Its start stands for the job in lists. It must hold no secret. */
  title: Wording;
  /** The topic, where the request names none and the runner chooses one. */
  topic?: string | null;
  /** What besides the request decides the work, such as the state of the files. Equal live jobs are one job. */
  inputs?: string;
  /** How many messages it begins with. They must fit in the daily limit, unless a live job is already sending them. */
  messages?: number;
  /** The effort that is chosen for them, if any. At Pro they must fit in the weekly limit too. */
  effort?: string;
};

/** The state is `completed` unless given. A throw ends the job as `failed`, `unknown` or `cancelled`. */
export type Outcome = Partial<JobResult> & { state?: FinalState };

export type RunningJob = {
  /** Always current. */
  readonly record: JobRecord;
  readonly folder: string;
  /** Aborts on `cancel`. */
  readonly signal: AbortSignal;
  readonly resumed: boolean;
  readonly pastedAnswer?: string;
  readonly pastedLink?: string;
  /** Stores progress and pushes it to whoever waits. */
  update(change: Partial<JobResult> & { state?: LiveState; stage?: Stage | StageCode }): void;
  /** A person has rejected one of its messages. This aborts `signal`, and the job ends as cancelled even after a crash. */
  reject(): void;
  /** Durably stores a checkpoint in the job's folder. */
  save(name: string, checkpoint: object): void;
  load<Checkpoint extends object>(name: string, migrate?: Migration<Checkpoint>): Checkpoint | undefined;
  /** Handles one type of command from now on. The handler says whether it accepted; with none, a command is declined. */
  on<Type extends JobCommand['type']>(
    type: Type,
    handler: (command: Extract<JobCommand, { type: Type }>) => Promise<boolean> | boolean,
  ): void;
};

/** What it takes to report on a job, and to notice that it was cancelled. */
export type JobProgress = Pick<RunningJob, 'record' | 'signal' | 'update'>;
