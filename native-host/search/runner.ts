import { phrase } from '../../shared/phrases.ts';
import { countSearch } from './daily-count.ts';
import { readProviders, requireSearchProvider } from './providers.ts';
import { search, withoutKey } from './search.ts';
import { redactWords } from '../guard/printed-files.ts';
import type { SafeText } from '../guard/safe-text.ts';
import { awaitApproval, needsApproval } from '../jobs/approval.ts';
import type { Runner } from '../jobs/runner.ts';
import { settingsFile } from '../system/settings.ts';

export type SearchRequest = { query: string; provider?: string };

export const runner: Runner<SearchRequest, { query: SafeText; provider: string }> = {
  async prepare({ request }) {
    const { name, baseUrl, model, tool } = requireSearchProvider(request.provider);
    const query = redactWords(
      [...readProviders().values()].reduce((text, each) => withoutKey(text, each), request.query.trim()),
    );
    return { task: { query, provider: name }, title: query, inputs: JSON.stringify([name, baseUrl, model, tool]) };
  },

  async run(task, job) {
    if (needsApproval(job.record)) await awaitApproval(job, task.query);
    const provider = requireSearchProvider(task.provider);
    const settings = settingsFile.read();
    await countSearch(settings.search_daily_limit);
    job.update({ messages: 1 });
    const limits = {
      totalSeconds: settings.search_timeout_seconds,
      idleSeconds: settings.search_idle_seconds,
      signal: job.signal,
    };
    const result = await search(task.query, provider, limits, (stage) => job.update({ stage }));
    // A gateway that ignores the search tool still answers fluently.
    return { ...result, model: provider.model, notes: result.sources.length === 0 ? [phrase('no_sources')] : [] };
  },
};
