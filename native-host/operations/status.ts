import { describeError, type ErrorInfo } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import type { MessageCount } from '../../shared/job.ts';
import { liveJobs } from '../jobs/live.ts';
import { messageCounts, proCount, proCountText } from '../jobs/message-count.ts';
import { statePath } from '../system/paths.ts';
import { defineOperation } from './operation.ts';

export const status = defineOperation({
  name: 'status',
  description: 'Show whether the browser is connected, and count live jobs and sent messages.',
  input: {},
  cli: {},
  tool: { name: 'status', readOnly: true },
  async run() {
    const { listBrowsers } = await import('../browser/browsers.ts');
    const { chooseLink, requireBrowserOrLink } = await import('../browser/links.ts');
    const chosen = requireBrowserOrLink().then((): ErrorInfo | null => null, describeError);
    const [error, profiles, link, live] = await Promise.all([
      chosen,
      listBrowsers(),
      chooseLink().catch(() => undefined),
      liveJobs(),
    ]);
    const browser = {
      connected: error === null,
      profiles: profiles.map(({ id }) => id),
      linked: link !== undefined,
      error,
    };
    const messages = { ...messageCounts(), pro: proCount() };
    return {
      json: { version: VERSION, browser, liveJobs: live.length, messages, stateFolder: statePath() },
      text: [
        `dualbrain ${VERSION}`,
        error
          ? `Browser: not connected. ${error.message}`
          : `Browser: connected (${link ? 'through a link' : `profile ${browser.profiles.join(', ')}`})`,
        `Live jobs: ${live.length}`,
        `Messages to ChatGPT: ${countText(messages.today)} today, ${countText(messages.week)} in the last 7 days`,
        proCountText(messages.pro),
        `State folder: ${statePath()}`,
      ].join('\n'),
    };
  },
});

function countText({ total, byEffort }: MessageCount): string {
  const efforts = Object.entries(byEffort).map(([effort, count]) => `${count} ${effort}`);
  return total === 0 ? '0' : `${total} (${efforts.join(', ')})`;
}
