import { placeOf } from '../../shared/findings.ts';
import { lines } from '../../shared/text.ts';
import type { TopicOverview } from '../review/overview.ts';
import { JOB_HELP, limit, workspace } from './arguments.ts';
import { oneLine, untrusted } from './job-text.ts';
import { defineOperation } from './operation.ts';

export const topics = defineOperation({
  name: 'topics',
  description: 'List each topic with its branch, standing and open findings.',
  input: { workspace, limit },
  cli: { help: { workspace: JOB_HELP.workspace } },
  tool: { name: 'list_topics', readOnly: true },
  async run(input, caller) {
    const { root } = await caller.workspace(input.workspace);
    const { overviewOf, topicNames } = await import('../review/overview.ts');
    const names = topicNames(root);
    const json: TopicOverview[] = [];
    for (const name of names.slice(0, input.limit)) json.push(await overviewOf(root, name));

    const table = topicsText(json);
    const quotesModel = caller.face === 'mcp' && json.some(({ findings }) => findings.length > 0);
    const older = names.length - json.length;
    const text = lines(quotesModel ? untrusted(table) : table, older > 0 && `Older topics, past the limit: ${older}`);
    return { json, text: text || 'No topics yet.' };
  },
});

function topicsText(overviews: TopicOverview[]): string {
  const placeName = ({ branch, kind }: TopicOverview): string => (kind ? `(${kind})` : (branch ?? '-'));
  const topicWidth = Math.max(...overviews.map(({ topic }) => topic.length));
  const placeWidth = Math.max(...overviews.map((overview) => placeName(overview).length));
  const rows = overviews.flatMap((overview) => [
    `${overview.topic.padEnd(topicWidth)}  ${placeName(overview).padEnd(placeWidth)}  ${standingText(overview)}`,
    ...overview.findings.map((found) => `  ${found.severity} ${placeOf(found)} ${found.title} (${found.id})`),
  ]);
  return lines(...rows.map(oneLine));
}

function standingText({ standing, unread, problem }: TopicOverview): string {
  if (problem) return `${standing}: ${problem}`;
  if (unread.length === 0) return standing;
  return `${standing}, ${unread.length} unread ${unread.length === 1 ? 'file' : 'files'}`;
}
