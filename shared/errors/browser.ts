import { failed } from './entry.ts';

export const browserErrors = {
  page_changed: failed('The ChatGPT page is not as dualbrain knows it.', 'Run `dualbrain doctor`.'),
};
