import type { Runner } from '../jobs/runner.ts';

export const runner = {} as Runner<unknown, unknown>;
