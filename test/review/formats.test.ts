import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statePath } from '../../native-host/system/paths.ts';
import { Failure } from '../../shared/errors/index.ts';
import { connectAgent } from '../support/mcp.ts';
import { runInTerminal } from '../support/terminal.ts';
import { approve, BUG, BUGGY, MENDED, requestChanges, says } from './replies.ts';
import { model, project, sandbox, script } from './support.ts';

const ajv = new Ajv({ strict: false, unicodeRegExp: false });
addFormats(ajv);
const isSarif = ajv.compile(schema);
const env = () => ({ DUALBRAIN_HOME: statePath() });

test('SARIF is valid, puts each finding where an editor should show it, and never passes a failure as clean', async () => {
  const { review, root } = project({ ...BUGGY, 'my notes#1.txt': 'Notes\n' });
  const sarifOf = async ({ id }: { id: string }) => {
    const { stdout, status } = await sandbox.run(['job', id, '--format', 'sarif'], { cwd: root, env: env() });
    const log = JSON.parse(stdout);
    expect([isSarif(log), isSarif.errors]).toEqual([true, null]);
    return { status, ...log.runs[0] };
  };
  const places = [
    {},
    { file: 'my notes#1.txt', quote: 'Notes', severity: 'P2' },
    { quote: 'return 0;', severity: 'P3' },
    { file: '../x', quote: '', severity: 'P3' },
    { file: '', quote: '', severity: 'P3' },
  ];
  script(requestChanges(...places.map((place, index) => ({ ...BUG, ...place, title: `@octocat ${index}` }))));
  const { status, results } = await sarifOf(await review());
  expect(
    results.map(({ level, locations: [first] }: any) => [
      level,
      first?.physicalLocation.artifactLocation.uri,
      first?.physicalLocation.region?.startLine,
    ]),
  ).toEqual([
    ['error', 'src/cart.js', 5],
    ['warning', 'my%20notes%231.txt', 1],
    ['note', 'src/cart.js', undefined],
    ['note', 'no-file', undefined],
    ['note', 'no-file', undefined],
  ]);
  expect([status, JSON.stringify(results).includes('@octocat')]).toEqual([1, false]);

  model.refusal = new Failure('signed_out');
  expect(await sarifOf(await review({ full: true }))).toMatchObject({
    status: 3,
    results: [],
    invocations: [{ executionSuccessful: false }],
  });
  expect(isSarif({ version: '2.1.0', runs: [{}] })).toBe(false);
});

test('Markdown has the current findings only', async () => {
  const { review, write, cli } = project();
  script(
    requestChanges(BUG),
    says('CHANGES_REQUESTED', {
      findings: [{ ...BUG, line: 4, quote: 'const net', title: 'No <b>price</b>' }],
      fixed: ['F1'],
    }),
  );
  await review();
  write(MENDED);
  await review();
  const { markdown } = (await cli('job', 'last', '--format', 'markdown')).value;
  expect(markdown).toMatch(/^## Review: changes requested[^]*### P1 F2: No <\u2060b>[^]*`src\/cart\.js:4`/);
  expect(markdown).not.toContain(BUG.title);
});

test("a job is found by `last` or the start of its id, and an agent cannot reach another workspace's", async () => {
  const [own, other] = [project(), project()];
  script(approve);
  const [first, foreign] = [await own.review(), await other.review()];
  expect((await own.cli('job', 'last')).value.id).toBe(first.id);
  expect((await own.cli('job', foreign.id.slice(0, 12))).value.id).toBe(foreign.id);
  expect((await own.cli('job', first.id.slice(0, 3))).value.error.message).toContain('More than one');

  const agent = await connectAgent(sandbox, { cwd: own.root, env: env() });
  for (const tool of ['get_job', 'cancel_job', 'resume_job']) {
    for (const id of [foreign.id, foreign.id.slice(0, 12)])
      expect((await agent.call(tool, { id })).text).toContain('no_such_job');
    expect((await agent.call(tool, { id: 'last' })).id).toBe(first.id);
  }
  await agent.close();
});

test('only a person on a terminal can attach a file outside the workspace, and never a withheld one', async () => {
  const { root, cli } = project();
  const outside = sandbox.repository();
  outside.write({ 'crash.log': 'It crashed\n', '.env': 'MOTTO=hush\n' });
  const args = (name: string) => ['ask', 'Why?', '--dry-run', '--file', join(outside.root, name)];
  expect((await cli(...args('crash.log'))).value.error.code).toBe('file_refused');
  const { screen } = await runInTerminal(sandbox, args('crash.log'), { cwd: root });
  expect([screen.includes('1: It crashed'), screen.includes(outside.root)]).toEqual([true, false]);
  expect((await runInTerminal(sandbox, args('.env'), { cwd: root })).status).toBe(2);
});
