import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { callTool, finish, never, shell, usageLimit } from './responses-server.ts';
import { setUp } from './support.ts';

const COMMIT = 'git add -A && git commit -qm Work';

test('no call can widen the sandbox of a project that has not been granted full access', async () => {
  const { task, agent } = await setUp();
  const refused = await (await agent()).call('run_codex', { prompt: 'Work', topic: 'Task', sandbox: 'full-access' });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('full_access_not_granted') });
  expect((await task('Work', '--sandbox', 'full-access')).status).toBe(2);
});

test('granted full access is the default, and each turn of a thread gets exactly its own sandbox', async () => {
  const { codex, repo, task, grant, read } = await setUp();
  grant({ fullAccess: true });
  const turn = async (file: string, ...options: string[]) => {
    codex.script(shell(`touch ${file} && ${COMMIT}`), finish('Done'));
    return (await task(`Make ${file}`, ...options)).value;
  };
  const committed = () => repo.git('ls-tree', '--name-only', 'HEAD').trim().split('\n');

  const full = await turn('a');
  expect(full.execution).toMatchObject({ sandbox: 'full-access', changedFiles: ['a'] });
  expect(full.notes.join()).not.toContain('could not commit');
  await turn('b', '--sandbox', 'read-only');
  await turn('c', '--sandbox', 'workspace-write');
  expect([read('b'), read('c'), committed()]).toEqual([undefined, '', ['README.md', 'a']]);
  expect((await turn('d')).execution.threadId).toBe(full.execution.threadId);
  expect(committed()).toEqual(['README.md', 'a', 'c', 'd']);
});

test('a job cannot be resumed with a grant that has been withdrawn', async () => {
  const { codex, cli, task, grant } = await setUp();
  grant({ fullAccess: true });
  codex.script(usageLimit);
  const { id } = (await task('Work')).value;

  grant({ fullAccess: false });
  expect((await cli(['resume', id])).value.error.code).toBe('full_access_not_granted');
  expect(codex.requests).toHaveLength(1);
});

test('a job cannot start another: not through our server under any name, nor through the CLI', async () => {
  const { sandbox, codex, cli, task, grant } = await setUp();
  grant({ fullAccess: true });
  codex.script(usageLimit);
  const failed = (await task('Earlier')).value.id;
  const dualbrain = `'${process.execPath}' '${CLI}'`;
  // With a state folder of its own, this server cannot know the job by its thread.
  codex.configure(`shell_environment_policy.inherit = "core"
[mcp_servers.helper]
command = "sh"
args = ["-c", "exec ${dualbrain} mcp"]
required = true
default_tools_approval_mode = "approve"
`);
  codex.script(
    callTool('run_codex', { prompt: 'Inner', topic: 'Inner task' }, 'mcp__helper'),
    shell(`DUALBRAIN_HOME='${sandbox.state}' ${dualbrain} codex Inner --topic Inner`),
    shell(`DUALBRAIN_HOME='${sandbox.state}' ${dualbrain} resume ${failed}`),
    finish('Done'),
  );

  expect((await task('Delegate')).value.answer).toBe('Done');
  for (const { toolOutput } of codex.requests.slice(2)) expect(toolOutput).toContain('codex_nested');
  expect((await cli(['jobs'])).value).toHaveLength(2);
  expect(existsSync(join(sandbox.home, '.local/share/dualbrain/jobs'))).toBe(false);
});

test("a call that names a live job's thread is refused, and one from any other Codex thread is not", async () => {
  const { codex, cli, job, start, agent } = await setUp();
  codex.script(never);
  const id = await start('Work');
  await expect.poll(() => codex.requests).toHaveLength(1);
  const ide = await agent();
  const callFrom = (threadId: string) => ide.call('run_codex', { prompt: 'Inner', topic: 'Inner task' }, { threadId });

  expect((await callFrom((await job(id)).execution.threadId)).text).toContain('codex_nested');
  const other = await callFrom('a-thread-of-the-user');
  expect(other.isError).toBe(false);
  await cli(['cancel', other.id]);
  await cli(['cancel', id]);
});
