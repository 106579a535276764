import { ask } from './ask.ts';
import { check } from './check.ts';
import { codexOperations } from './codex.ts';
import { config } from './config.ts';
import { hookOperations } from './hook.ts';
import { jobOperations } from './jobs.ts';
import { linkOperations } from './link.ts';
import { notify } from './notify.ts';
import type { Operation } from './operation.ts';
import { popupOperations } from './popup.ts';
import { projectOperations } from './projects.ts';
import { reviewOperations } from './review.ts';
import { runOperations } from './runs.ts';
import { searchOperations } from './search.ts';
import { setupOperations } from './setup.ts';
import { status } from './status.ts';
import { topics } from './topics.ts';

/** Everything that dualbrain can be asked to do, in the order of its help and its tool list. */
export const OPERATIONS: Operation[] = [
  ask,
  ...reviewOperations,
  check,
  topics,
  ...codexOperations,
  ...searchOperations,
  ...runOperations,
  ...jobOperations,
  ...projectOperations,
  config,
  ...setupOperations,
  ...hookOperations,
  ...linkOperations,
  status,
  notify,
  ...popupOperations,
];
