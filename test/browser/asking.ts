import { execFileSync } from 'node:child_process';
import type { Job } from '../../shared/job.ts';
import type { Rig } from '../support/browser.ts';

async function job(rig: Rig, args: string[]): Promise<Job> {
  return (await rig.sandbox.json(args)).value as Job;
}

export const ask = (rig: Rig, ...args: string[]): Promise<Job> => job(rig, ['ask', ...args]);
export const startAsking = (rig: Rig, ...args: string[]): Promise<Job> => ask(rig, ...args, '--detach');
export const jobNow = (rig: Rig, { id }: Job): Promise<Job> => job(rig, ['job', id]);
export const jobEnd = (rig: Rig, { id }: Job): Promise<Job> => job(rig, ['job', id, '--wait']);
export const cancel = (rig: Rig, { id }: Job): Promise<Job> => job(rig, ['cancel', id]);
export const resume = (rig: Rig, { id }: Job): Promise<Job> => job(rig, ['resume', id]);

/** The ids of the processes that this rig's user runs in one role, such as `worker` or `native`. */
export function processesOf(rig: Rig, role: string): number[] {
  // `e` adds each process's environment, which names the state folder.
  const lines = execFileSync('ps', ['axeww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: 2 ** 28 }).split(
    '\n',
  );
  return lines
    .filter((line) => line.includes(`cli.js ${role} `) && `${line} `.includes(` DUALBRAIN_HOME=${rig.sandbox.state} `))
    .map((line) => parseInt(line));
}
