import { onTestFinished as afterThisTest } from 'vitest';
import { isLive } from '../../shared/job.ts';
import { startGateway } from './gateway.ts';
import { connectAgent, type McpOptions } from './mcp.ts';
import { createSandbox } from './sandbox.ts';

/** A scratch user with a search provider. Searches are the cheapest real jobs, so tests of jobs in general use them. */
export async function startSearchJobs(onTestFinished = afterThisTest) {
  const [sandbox, gateway] = [createSandbox(), await startGateway()];
  onTestFinished(async () => {
    gateway.stop();
    for (const { id, state } of (await sandbox.json(['jobs'])).value)
      if (isLive(state)) await sandbox.run(['cancel', id]);
    sandbox.dispose();
  });
  await sandbox.run(['provider', 'set', 'test', '--base-url', gateway.url, '--model', 'm', '--tool', 'web_search']);

  async function agent(options?: McpOptions) {
    const connected = await connectAgent(sandbox, options);
    onTestFinished(() => connected.close());
    return connected;
  }
  return { sandbox, gateway, agent };
}
