// The guard as a job meets it: through the runners, the command line and an MCP server.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { statePath } from '../../native-host/system/paths.ts';
import { Failure } from '../../shared/errors/index.ts';
import { generator } from '../redaction/corpus/random.ts';
import { approve, askFor, requestChanges } from '../review/replies.ts';
import { lastSent, model, project, resume, sandbox, script } from '../review/support.ts';
import { connectAgent } from '../support/mcp.ts';
import { startSearchJobs } from '../support/search-jobs.ts';

const secret = generator('whole jobs').fill('‹w›‹d2›‹w›');
const use = `start(host, '${secret}');\n`;
const ENV = { '.env': `NODE_ENV=production\nDB_PASSWORD=${secret}\n` };
const withSecret = () => project({ ...ENV, 'db.js': use }, { '.gitignore': '.env\n', 'old.js': use, 'notes.txt': use });

function storedIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => {
    const bytes = readFileSync(join(parentPath, name));
    return (/^[0-9a-f]{38}$/.test(name) ? inflateSync(bytes) : bytes).toString();
  });
}

describe('a secret of .env that other text repeats', () => {
  test('is in no message of a review and nowhere in its folder, also after a resume', async () => {
    const repo = withSecret();
    await repo.cli('run', '--', 'echo', `tried ${secret}`);
    model.refusal = new Failure('signed_out');
    const { id } = await repo.review({ focus: `Is ${secret} still used?` });
    script(askFor({ type: 'read_file', path: 'old.js' }), approve);
    expect((await resume(id)).verdict).toBe('approved');

    const sent = model.received.map(({ text }) => text).join('\n');
    for (const place of [
      /Is \*{3}REDACTED/,
      /\+start\(host, '\*{3}REDACTED/,
      /tried \*{3}REDACTED/,
      /1: start\(host, '\*{3}/,
    ])
      expect(sent).toMatch(place);
    expect([sent, ...storedIn(statePath('jobs', id)), ...storedIn(statePath('runs'))].join()).not.toContain(secret);
  });

  test("cannot be confirmed by a reviewer's search for it", async () => {
    script(askFor({ type: 'search', text: secret }, { type: 'read_file', path: secret }), approve);
    await withSecret().review();
    expect(lastSent()).toContain(`Lines with "${secret}": 0`);
    expect(lastSent()).not.toContain('REDACTED');
  });

  test("is masked in each preview by its own workspace's files as they are then", async () => {
    const [one, other] = [withSecret(), project({ 'db.js': use }, { 'notes.txt': use })];
    const agent = await connectAgent(sandbox, { cwd: one.root, roots: [one.root, other.root] });
    async function holdsSecret(workspace: string) {
      const { text } = await agent.call('ask_chatgpt', {
        prompt: 'Why?',
        file: ['notes.txt'],
        dry_run: true,
        workspace,
      });
      return readFileSync(/is in (.*)/.exec(text)![1], 'utf8').includes(secret);
    }
    expect(await Promise.all([one.root, other.root].map(holdsSecret))).toEqual([false, true]);
    other.write(ENV);
    expect(await holdsSecret(other.root)).toBe(false);
    await agent.close();
  });

  test('does not reach a search gateway', async ({ onTestFinished }) => {
    const { sandbox: user, gateway } = await startSearchJobs(onTestFinished);
    await user.run(['search', `why is ${secret} refused`], { cwd: user.repository(ENV).root });
    expect(JSON.stringify(gateway.requests)).toMatch(/why is \*{3}REDACTED/);
  });
});

describe("a finding's line is the file's own", () => {
  const cells = [['import fit\n', 'data = load()'], ['fit.run(data, rate=0)']];
  const notebook = JSON.stringify(
    { cells: cells.map((source) => ({ cell_type: 'code', outputs: [], source })) },
    null,
    1,
  );

  test.each([
    ['in a notebook', 'a.ipynb', notebook],
    ['below a wrapped line', 'a.js', `const table = [${'1, '.repeat(2000)}];\n\nfit.run(data, rate=0)\n`],
  ])('%s, in the next round too', async (_, file, text) => {
    const quote = 'fit.run(data, rate=0)';
    const line = text.split('\n').findIndex((each) => each.includes(quote)) + 1;
    const repo = project({ [file]: text });
    script((message) => {
      const shown = Number(/(\d+):\+fit\.run/.exec(message.text)?.[1] ?? 1);
      return requestChanges({ id: 'F1', severity: 'P1', file, line: shown, quote, title: 'Nothing is learnt' })(
        message,
      );
    });
    expect((await repo.review()).findings).toMatchObject([{ file, line, verified: true }]);
    expect(lastSent()).not.toContain(`\n${line}:+fit.run`);
    repo.write({ 'other.js': 'more();\n' });
    expect((await repo.review()).findings).toMatchObject([{ id: 'F1', line }]);

    const { value } = await repo.cli('ask', 'Why?', '--file', `${file}:${line}`, '--dry-run');
    expect(value.message).toMatch(/```\n\d+: fit\.run\(data, rate=0\)\n```/);
  });
});
