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
