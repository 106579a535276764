// Jobs as the popup lists them.
import type { Finding } from '../../shared/job.ts';
import { english } from '../../shared/phrases.ts';
import { type JobFilter, JOBS_PER_PAGE, type JobSummary, type JobsPage } from '../../shared/popup-messages.ts';
import { type JobRecord, listJobIds, peekJob, workspaceTagOf } from '../jobs/store.ts';
import { isTrouble } from '../jobs/unseen.ts';
import { withRulings } from '../review/ledger/ruled.ts';

export function summarize(record: JobRecord, isInUnseenIndex = false): JobSummary {
  const { id, kind, state, topic, title, workspace, stageInfo, round, link, createdAt, updatedAt } = record;
  const { verdict, findings } = kind === 'review' ? withRulings(id, record) : record;
  const outcome = {
    findingCount: findings.length,
    errorCode: record.error?.code ?? null,
    incomplete: record.incomplete ?? false,
    unseen: isInUnseenIndex && isTrouble(state),
  };
  return {
    id,
    kind,
    state,
    topic,
    title,
    workspace,
    stageInfo,
    verdict,
    round,
    link,
    createdAt,
    updatedAt,
    ...outcome,
  };
}

/** Newest first. Without a filter, only the page's own records are read. */
export async function pageOfJobs({ search = '', labels = {}, workspace, page }: JobFilter): Promise<JobsPage> {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  let ids = listJobIds(workspace);
  if (words.length > 0 || workspace !== undefined) {
    const { wordsOf } = await import('./job-words.ts');
    const holdsAll = (record: JobRecord): boolean => {
      const text = [...textsOf(record, labels), ...Object.values(wordsOf(record))].join('\n').toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const matching: string[] = [];
    for (const id of ids) {
      const record = await peekJob(id);
      const isInWorkspace = record && (workspace ?? record.workspace) === record.workspace;
      if (isInWorkspace && (words.length === 0 || holdsAll(record))) matching.push(id);
    }
    ids = matching;
  }
  const records = await Promise.all(ids.slice(page * JOBS_PER_PAGE, (page + 1) * JOBS_PER_PAGE).map(peekJob));
  return { jobs: records.flatMap((record) => (record ? summarize(record) : [])), total: ids.length };
}

function textsOf(record: JobRecord, labels: Record<string, string>): (string | null | undefined)[] {
  const { id, kind, title, topic, workspace, answer, findings } = record;
  const ofFinding = (finding: Finding): string[] => [finding.title, finding.file, finding.detail];
  const folder = workspace.split(/[\\/]/).at(-1);
  const standing = [kind, statusCode(record)].flatMap((code) => [code, labels[code]]);
  return [id, english(title), topic, folder, ...standing, answer, ...findings.flatMap(ofFinding)];
}

function statusCode(record: JobRecord): string {
  const { state, verdict, errorCode, incomplete } = summarize(record);
  if (errorCode === 'rejected') return errorCode;
  if (state !== 'completed') return state;
  return incomplete ? 'cut_off' : (verdict ?? state);
}

/** The workspaces of these jobs, the latest used first. It reads one record of each. */
export async function workspacesOf(ids: string[]): Promise<string[]> {
  const roots = new Map<string, string>();
  for (const id of ids) {
    const record = roots.has(workspaceTagOf(id)) ? undefined : await peekJob(id);
    if (record) roots.set(workspaceTagOf(id), record.workspace);
  }
  return [...roots.values()].filter((root) => root !== '');
}
