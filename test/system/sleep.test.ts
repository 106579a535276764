// A stopped process is like a sleeping Mac: its clock runs on, and its code does not.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../support/gateway.ts';
import { createSandbox } from '../support/sandbox.ts';

test.runIf(process.platform !== 'win32')('a search outlasts a sleep that is longer than its time limit', async () => {
  const [user, gateway] = [createSandbox(), await startGateway()];
  onTestFinished(() => (gateway.stop(), user.dispose()));
  const release = gateway.hold();
  await user.run(['provider', 'set', 'test', '--base-url', gateway.url, '--model', 'm', '--tool', 'web_search']);
  await user.run(['config', 'search_idle_seconds', '5']);
  const { id } = (await user.json(['search', 'q', '--detach'])).value;
  await expect.poll(() => gateway.requests).toHaveLength(1);

  const workers = user.processes('worker');
  expect(workers).toHaveLength(1);
  process.kill(workers[0]!, 'SIGSTOP');
  await sleep(5500);
  process.kill(workers[0]!, 'SIGCONT');
  await sleep(200);
  release();
  expect((await user.json(['job', id, '--wait'])).value).toMatchObject({ state: 'completed' });
});
