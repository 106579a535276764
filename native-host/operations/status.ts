import { describeError, type ErrorInfo } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { liveJobs } from '../jobs/live.ts';
import { statePath } from '../system/paths.ts';
import { defineOperation } from './operation.ts';

export const status = defineOperation({
  name: 'status',
  description: 'Say whether the browser is connected, and how many jobs are live.',
  input: {},
  cli: {},
  tool: { name: 'status', readOnly: true },
  async run() {
    const { listBrowsers, requireBrowser } = await import('../browser/browsers.ts');
    const chosen = requireBrowser().then((): ErrorInfo | null => null, describeError);
    const [error, profiles, live] = await Promise.all([chosen, listBrowsers(), liveJobs()]);
    const browser = { connected: error === null, profiles: profiles.map(({ id }) => id), error };
    return {
      json: { version: VERSION, browser, liveJobs: live.length, stateFolder: statePath() },
      text: [
        `dualbrain ${VERSION}`,
        error
          ? `Browser: not connected. ${error.message}`
          : `Browser: connected (profile ${browser.profiles.join(', ')})`,
        `Live jobs: ${live.length}`,
        `State folder: ${statePath()}`,
      ].join('\n'),
    };
  },
});
