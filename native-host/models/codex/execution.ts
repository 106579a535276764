// Keeps the job's record of what Codex does current, so that it also shows for a job whose worker dies.
import type { Execution } from '../../../shared/job.ts';
import type { StageCode } from '../../../shared/stages.ts';
import { redact } from '../../guard/redact.ts';
import type { JobProgress } from '../../jobs/runner.ts';
import type { Item, Notification, OpenedThread } from './protocol.ts';

const MAX_COMMAND = 2000;

const STAGES: Partial<Record<Item['type'], StageCode>> = {
  userMessage: 'codex_thinking',
  reasoning: 'codex_thinking',
  agentMessage: 'codex_writing',
  commandExecution: 'codex_running',
  fileChange: 'codex_editing',
  webSearch: 'codex_searching',
  mcpToolCall: 'codex_calling',
  collabAgentToolCall: 'codex_delegating',
  contextCompaction: 'codex_compacting',
};

export function updateExecution(job: JobProgress, change: Partial<Execution>, stage?: StageCode): void {
  const { execution } = job.record;
  if (execution) job.update({ execution: { ...execution, ...change }, stage });
}

export function recordThread(job: JobProgress, { thread: { id }, model }: OpenedThread, sandbox: string): void {
  const open = {
    command: `codex resume ${id}`,
    vscode: `vscode://openai.chatgpt/local/${id}`,
    desktop: `codex://threads/${id}`,
  };
  const execution = { commands: [], changedFiles: [], ...job.record.execution, threadId: id, sandbox, open };
  job.update({ execution, model, link: open.desktop });
}

/** Records the events of the job's thread and of its sub-agents. */
export function executionRecorder(job: JobProgress): (notification: Notification) => void {
  const places = new Map<string, number>();
  /** For each thread in which the model has acted, the running total of tokens that was last counted. */
  const totals = new Map<string | undefined, number>();

  function recordCommand(
    { id, command, exitCode }: Extract<Item, { type: 'commandExecution' }>,
    stage?: StageCode,
  ): void {
    const commands = [...(job.record.execution?.commands ?? [])];
    const place = places.get(id) ?? commands.length;
    places.set(id, place);
    commands[place] = { command: redact(withoutShell(command)).slice(0, MAX_COMMAND), exitCode };
    updateExecution(job, { commands }, stage);
  }

  return ({ method, params }) => {
    if (method === 'item/started' || method === 'item/completed') {
      const { item, threadId } = params;
      if (item.type !== 'userMessage' && !totals.has(threadId)) totals.set(threadId, 0);
      const stage = method === 'item/started' ? STAGES[item.type] : 'codex_thinking';
      if (item.type === 'commandExecution') recordCommand(item, stage);
      else if (stage) job.update({ stage });
    } else if (method === 'thread/tokenUsage/updated') {
      // The total spans the thread's earlier jobs, and a request that fails reports the one before it again.
      const { total, last } = params.tokenUsage;
      if ((totals.get(params.threadId) ?? total.inputTokens) === total.inputTokens) return;
      totals.set(params.threadId, total.inputTokens);
      const { input = 0, output = 0 } = job.record.execution?.tokens ?? {};
      updateExecution(job, { tokens: { input: input + last.inputTokens, output: output + last.outputTokens } });
    } else if (method === 'model/rerouted') {
      job.update({ model: `${params.toModel} (OpenAI rerouted the request)` });
    } else if (method === 'error' && params.willRetry) {
      job.update({ stage: 'codex_reconnecting' });
    }
  };
}

/** Codex reports `bash -lc 'SCRIPT'`. The extra quoting would hide a secret's shape from redaction. */
function withoutShell(command: string): string {
  const quotedScript = /^\S*sh -l?c (.*)$/s.exec(command)?.[1];
  const unquote = (_: string, single?: string, double?: string): string =>
    single ?? double?.replaceAll(/\\(["\\$`])/g, '$1') ?? '';
  return quotedScript?.replaceAll(/'([^']*)'|"((?:[^"\\]|\\.)*)"/gs, unquote) ?? command;
}
