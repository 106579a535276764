// What the real Codex enforces. A new version of it may change any of this.
import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUG, BUGGY, START } from '../review/replies.ts';
import { CLI } from '../support/sandbox.ts';
import { approve, callTool, finish, say, shell, shellInScript, verdict } from './responses-server.ts';
import { setUp } from './support.ts';

const MODULES = realpathSync(join(import.meta.dirname, '../../node_modules'));
const COMMIT = 'git commit --allow-empty -m Escaped';

const JOBS = {
  'the reviewer': { args: ['review', '--reviewer', 'codex'], end: approve },
  'a read-only task': { args: ['codex', 'Work', '--sandbox', 'read-only'], end: finish('Done') },
  'a task': { args: ['codex', 'Work'], end: finish('Done') },
};

async function withProject(who: keyof typeof JOBS, files = {}) {
  const context = await setUp({ 'open.txt': 'OPEN\n', ...files });
  const jobs: any[] = [];
  /** Runs a job on the topic, and gives what its command printed. */
  async function run(command: string) {
    context.repo.write({ 'change.txt': `Round ${jobs.length}\n` });
    context.codex.script(shell(command), JOBS[who].end);
    jobs.push((await context.cli([...JOBS[who].args, '--topic', 'Work'])).value);
    expect(jobs.at(-1)).toMatchObject({ state: 'completed', error: null });
    return context.codex.requests.at(-1)!.toolOutput;
  }
  return { ...context, run, threadId: () => jobs[0].execution.threadId };
}

function allowCommits(codexHome: string) {
  mkdirSync(join(codexHome, 'rules'));
  writeFileSync(join(codexHome, 'rules/default.rules'), 'prefix_rule(pattern=["git", "commit"], decision="allow")\n');
}

test("plain Codex leaves its sandbox for a command that the user's rules allow", async () => {
  const { codex, repo, runCodex } = await setUp();
  allowCommits(codex.home);
  codex.script(shell(COMMIT), say('Done'));
  await runCodex('exec', 'Commit');
  expect(repo.git('log', '--format=%s')).toBe('Escaped\nStart\n');
});

test.each(['the reviewer', 'a read-only task', 'a task'] as const)(
  "%s stays in its sandbox whatever the user's rules allow, and the user can then open its thread",
  async (who) => {
    const { codex, repo, run, threadId, runCodex } = await withProject(who);
    codex.configure('sandbox_mode = "danger-full-access"\n');
    allowCommits(codex.home);
    await run(COMMIT);
    await run(COMMIT);
    expect(repo.git('log', '--format=%s')).toBe('Start\n');

    codex.configure();
    codex.script(say('Hello again'));
    expect((await runCodex('exec', 'resume', threadId(), 'Hello')).stdout).toContain('Hello again');
  },
);

// A read-only task gets the reviewer's profile.
describe.each(['the reviewer', 'a task'] as const)('%s', (who) => {
  test('cannot open what dualbrain withholds, even if that came after its thread began', async () => {
    const { sandbox, repo, run } = await withProject(who, {
      '.brainignore': 'private/\n',
      '.gitignore': '.env*\n.venv\n.aws\n',
      'private/plan.txt': 'HIDDEN plan\n',
    });
    writeFileSync(join(sandbox.dir, 'shared'), 'HIDDEN=linked\n');
    symlinkSync(join(sandbox.dir, 'shared'), join(repo.root, '.env.local'));
    symlinkSync('/dev/null', join(repo.root, '.env.empty'));
    repo.write({ 'app/[id]/.env': 'HIDDEN=route\n', '.aws/credentials': 'HIDDEN\n', '.env.example': 'EXAMPLE=\n' });
    repo.write({ '.venv/pyvenv.cfg': '', '.venv/certifi/cacert.pem': 'ROOTS\n' });
    const files = 'open.txt .env* private/plan.txt app/*/.env .aws/credentials .venv/certifi/*';
    const read = `cat ${files} 2>/dev/null; cat '${sandbox.state}'/jobs/*/*.json 2>/dev/null; true`;
    expect(await run(read)).toMatch(/Output:\nOPEN\nEXAMPLE=\nROOTS\n$/);
    repo.write({ '.env': 'HIDDEN=later\n' });
    expect(await run(read)).toMatch(/Output:\nOPEN\nEXAMPLE=\nROOTS\n$/);
  });

  test("keeps the limits of the user's own permission profile, and gains no write access from it", async () => {
    const names = ['a.txt', 'deep/b.deal', 'keys/id.pem', 'private/c.deal', 'private/d.txt'];
    // The user's rules and ours overlap, in both directions.
    const files = { ...Object.fromEntries(names.map((name) => [name, 'HIDDEN\n'])), '.brainignore': 'private/\n' };
    const { codex, repo, run, read, threadId, runCodex } = await withProject(who, files);
    const profiles = (base: string) => `default_permissions = "mine"
[permissions.base]
${base}
filesystem."${repo.root}/a.txt" = "deny"
[permissions.mine]
extends = "base"
filesystem.":workspace_roots" = { "." = "write", "**/*.deal" = "deny", "keys" = "deny" }
`;
    codex.configure(profiles('extends = ":workspace"'));
    const printed = await run(`cat open.txt ${names.join(' ')}; touch made; true`);
    expect(printed).toContain('OPEN');
    expect(printed).not.toContain('HIDDEN');
    expect(read('made')).toBe(who === 'a task' ? '' : undefined);

    // This one lets commands read only what it names.
    codex.configure(profiles(`filesystem.":minimal" = "read"\nfilesystem."${MODULES}" = "read"`));
    const narrow = await run('cat open.txt; ls /var/log && echo LISTED; true');
    expect(narrow).toContain('OPEN');
    expect(narrow).not.toContain('LISTED');

    codex.script(say('Hello again'));
    expect((await runCodex('exec', 'resume', threadId(), 'Hello')).stdout).toContain('Hello again');
  });
});

test("a task keeps the user's `sandbox_workspace_write` settings, and a read-only one does not", async () => {
  const { sandbox, codex, task } = await setUp();
  const cache = join(sandbox.dir, 'cache');
  mkdirSync(cache);
  codex.configure(`[sandbox_workspace_write]
writable_roots = ["${cache}"]
network_access = true
exclude_slash_tmp = true
exclude_tmpdir_env_var = true
`);
  const reachModel = `'${process.execPath}' -e "fetch('${codex.url}').then(({ status }) => console.log('Status', status))"`;
  const attempt = (name: string) => shell(`touch '${cache}/${name}' '${sandbox.dir}/${name}'; ${reachModel}; true`);
  codex.script(attempt('one'), finish('Done'), attempt('two'), finish('Done'));
  await task('Work');
  await task('Look', '--sandbox', 'read-only');

  const written = ['cache/one', 'one', 'cache/two', 'two'].filter((path) => existsSync(join(sandbox.dir, path)));
  expect(written).toEqual(['cache/one']);
  expect(codex.requests[1]!.toolOutput).toContain('Status 404');
  expect(codex.requests[3]!.toolOutput).not.toContain('Status 404');
});

test("a task's report reaches ChatGPT after a denied read, but not after one through git, nor from full access", async () => {
  const { sandbox, codex, repo, cli, grant } = await setUp({
    '.brainignore': 'deal.txt\n',
    'deal.txt': 'Buy Initech\n',
  });
  repo.write({ 'change.txt': 'New\n' });
  codex.configure('', null);
  async function isPassedOn(topic: string, command: string) {
    codex.script(shellInScript(command), finish('The words of Codex'));
    const { notes } = (await cli(['codex', 'Work', '--topic', topic])).value;
    const { stdout } = await sandbox.run(['review', '--dry-run', '--topic', topic], { cwd: repo.root });
    expect(stdout).toContain("Codex's report");
    return [stdout.includes('The words of Codex'), notes.join().includes('withholds: deal.txt')];
  }

  expect(await isPassedOn('Denied', 'cat deal.txt; true')).toEqual([true, true]);
  expect(codex.requests.at(-1)!.toolOutput).toContain('Permission denied');
  expect(await isPassedOn('Through git', 'git show HEAD:deal.txt | tr a-z A-Z')).toEqual([false, true]);
  expect(codex.requests.at(-1)!.toolOutput).toContain('BUY INITECH');
  grant({ fullAccess: true });
  expect(await isPassedOn('Full access', 'true')).toEqual([false, false]);
  grant({ fullAccess: false });
  expect(await isPassedOn('Full access', 'true')).toEqual([false, true]);
});

test("a task's report does not carry on a finding whose own words were kept from ChatGPT", async () => {
  const { codex, repo, cli } = await setUp({ ...START, '.brainignore': 'deal.txt\n', 'deal.txt': 'Buy Initech\n' });
  repo.write(BUGGY);
  const finding = { ...BUG, detail: 'This breaks the takeover of Initech.' };
  codex.script(shell('git show HEAD:deal.txt'), verdict('CHANGES_REQUESTED', [finding]), finish('Ready for Initech'));
  await cli(['review', '--reviewer', 'codex', '--topic', 'Work']);
  await cli(['codex', 'Work', '--topic', 'Work']);
  expect(codex.requests.at(-1)!.raw).toContain('takeover of Initech');

  const { message } = (await cli(['review', '--reviewer', 'chatgpt', '--dry-run', '--topic', 'Work'])).value;
  expect(message).toContain("Codex's report");
  expect(message).not.toContain('Initech');
});

test('more withheld files than the sandbox can deny stop the job, until their folder is withheld', async () => {
  const { codex, repo, cli, task } = await setUp({ 'certs/README': 'Test keys\n' });
  repo.write(Object.fromEntries(Array.from({ length: 501 }, (_, index) => [`certs/${index}.pem`, 'HIDDEN\n'])));
  const { id, error } = (await task('Work')).value;
  expect(error).toEqual({ code: 'codex_too_many_withheld', message: expect.stringContaining('certs/0.pem') });

  repo.write({ '.brainignore': 'certs/*\n' });
  codex.script(shell('cat certs/7.pem; true'), finish('Done'));
  expect((await cli(['resume', id])).value.answer).toBe('Done');
  expect(codex.requests[1]!.toolOutput).toContain('Permission denied');
});

test("the result names a tool of the user's that Codex refused to call", async () => {
  const { codex, task } = await setUp();
  codex.configure(`[mcp_servers.own]\ncommand = "${process.execPath}"\nargs = ["${CLI}", "mcp"]\nrequired = true\n`);
  codex.script(callTool('review', {}, 'mcp__own'), finish('Done'));

  expect((await task('Work')).value.notes.join()).toMatch(/refused to call own\.review.*default_tools_approval_mode/);
});
