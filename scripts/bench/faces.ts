// What the MCP server and the CLI cost, with a long history on record.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { installCodex } from '../../test/codex/offline-codex.ts';
import { finish } from '../../test/codex/responses-server.ts';
import { recordJob } from '../../test/popup/records.ts';
import { type Gateway, startGateway } from '../../test/support/gateway.ts';
import { type Agent, connectAgent } from '../../test/support/mcp.ts';
import { createSandbox, type Sandbox } from '../../test/support/sandbox.ts';
import { cpuMilliseconds, mebibytes, medians, milliseconds, untilWorkersEnd } from './measure.ts';

const ROUNDS = 11;
const JOBS = 10_000;
const IDLE_MS = 10_000;

const report = (name: string, value: number, unit: string): void =>
  console.log(`${name}: ${Number(value.toFixed(1))} ${unit}`);

async function startUp(sandbox: Sandbox): Promise<void> {
  const bareNode = (): Promise<number> =>
    milliseconds(() => execFileSync(process.execPath, ['-e', ''], { env: sandbox.env }));
  async function toToolList(): Promise<number> {
    const start = performance.now();
    const agent = await connectAgent(sandbox);
    await agent.client.listTools();
    const time = performance.now() - start;
    await agent.close();
    return time;
  }
  const [bare = NaN, ours = NaN] = await medians(3 * ROUNDS, bareNode, toToolList);
  report(`mcp, from spawn to tools/list (${ours.toFixed(0)} ms)`, ours / bare, 'bare Node start-ups');

  const idleNode = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { env: sandbox.env });
  const agent = await connectAgent(sandbox);
  report('tools/list', JSON.stringify(await agent.client.listTools()).length / 1000, 'KB');
  await sleep(1000);
  report('mcp, idle memory above bare Node', mebibytes(agent.pid) - mebibytes(idleNode.pid!), 'MiB');
  idleNode.stdin.end();
  await Promise.all([agent.close(), once(idleNode, 'exit')]);
}

async function calls(sandbox: Sandbox, agent: Agent, cwd: string): Promise<void> {
  const id = Array.from({ length: JOBS }, () => recordJob(sandbox, { workspace: cwd, answer: 'word '.repeat(400) }))[0]!
    .id;
  const pairs: [tool: string, input: Record<string, unknown>, command: string[]][] = [
    ['list_jobs', {}, ['jobs']],
    ['get_job', { id }, ['job', id]],
    ['status', {}, ['status']],
    ['review', { dry_run: true }, ['review', '--dry-run']],
    ['web_search', { query: 'q' }, ['search', 'q']],
    ['record_execution', { command: 'true', exit_code: 0 }, ['run', '--', 'true']],
    ['run_codex', { prompt: 'p', topic: 'A task' }, ['codex', 'p', '--topic', 'A task', '--detach']],
  ];
  const thenSettle = (task: () => Promise<unknown>) => async (): Promise<number> => {
    const time = await milliseconds(task);
    await untilWorkersEnd(sandbox);
    return time;
  };
  const table: Record<string, object> = {};
  for (const [tool, input, command] of pairs) {
    const viaMcp = async (): Promise<void> => {
      const { isError, text } = await agent.call(tool, input);
      if (isError) throw new Error(text);
    };
    const viaCli = async (): Promise<void> => {
      const { status, stdout, stderr } = await sandbox.run(command, { cwd });
      if (status !== 0 && status !== 4) throw new Error(stdout + stderr);
    };
    const [MCP, CLI] = (await medians(ROUNDS, thenSettle(viaMcp), thenSettle(viaCli))).map(Math.round);
    table[tool] = { MCP, CLI };
  }
  console.log(`Milliseconds for one call, with ${JOBS} jobs on record`);
  console.table(table);
}

async function waitingWorker(sandbox: Sandbox, agent: Agent, gateway: Gateway): Promise<void> {
  const release = gateway.hold();
  const { id } = await agent.call('web_search', { query: 'waits', detach: true });
  await sleep(IDLE_MS);
  const [worker = NaN] = sandbox.processes('worker');
  const before = cpuMilliseconds(worker);
  await sleep(IDLE_MS);
  report(`CPU of a waiting worker in ${IDLE_MS / 1000} s`, cpuMilliseconds(worker) - before, 'ms');
  release();
  await agent.call('get_job', { id, wait: true });
}

export async function run(): Promise<void> {
  const sandbox = createSandbox();
  const [gateway, codex] = await Promise.all([startGateway(), installCodex(sandbox)]);
  codex.script(...Array.from({ length: 2 * ROUNDS }, () => finish('Done.')));
  const repository = sandbox.repository({ 'a.ts': 'export const a = 1;\n' });
  repository.write({ 'a.ts': 'export const a = 2;\n' });
  await sandbox.run(['provider', 'set', 'local', '--base-url', gateway.url, '--model', 'm', '--tool', 'web_search']);
  const agent = await connectAgent(sandbox, { cwd: repository.root });
  try {
    await startUp(sandbox);
    await calls(sandbox, agent, repository.root);
    await waitingWorker(sandbox, agent, gateway);
  } finally {
    await agent.close();
    gateway.stop();
    codex.close();
    sandbox.dispose();
  }
}
