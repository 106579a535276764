// What the host works out for the popup, with a scripted model.
import { expect, test } from 'vitest';
import { openSnapshot } from '../../native-host/context/snapshot/snapshot.ts';
import { jobPath } from '../../native-host/jobs/store.ts';
import { jobText } from '../../native-host/operations/job-text.ts';
import { linesOfFindings } from '../../native-host/review/output/finding-lines.ts';
import { chooseSubject } from '../../native-host/review/subject/choose.ts';
import { topicViewOf } from '../../native-host/review/output/topic-view.ts';
import { typedCommand } from '../../native-host/setup/launchers.ts';
import { Failure } from '../../shared/errors/index.ts';
import { approve, approveFixed, BUG, BUGGY, cart, MENDED, requestChanges } from '../review/replies.ts';
import { model, project, script, work } from '../review/support.ts';

test("a review with no topic goes on in its branch's, until that work is approved and committed", async () => {
  const { workspace, git, review, write, commit } = project();
  const topic = async (scope = {}, isNewTopic = false) =>
    (await chooseSubject(workspace, null, { scope, isNewTopic })).topic;
  script(requestChanges(BUG), approveFixed('F1'), approve);
  await review({}, await topic());
  commit(MENDED);
  expect([await topic(), await topic({}, true), await topic({ paths: ['src'] })]).toEqual([
    'main',
    'main 2',
    'main src',
  ]);
  await review({}, 'main');
  expect([await topic(), await topic({ since: 'HEAD~1' })]).toEqual(['main 2', 'main']);
  write(BUGGY);
  await review({}, 'main 2');
  expect(await topic()).toBe('main 2');
  expect(await topic({ commit: 'HEAD' })).toBe(`commit ${git('rev-parse', 'HEAD').slice(0, 10)}`);
  expect(await topic({ base: 'main', head: 'origin/theirs' })).toBe('origin/theirs');
});

test("the next round's form starts with the topic's focus and effort, and leaves the range to the topic", async () => {
  const { review, commit } = project();
  commit();
  script(requestChanges(BUG));
  const job = await review({ scope: { commit: 'HEAD' }, focus: 'Mind the tax', effort: 'high' });
  const { nextRound } = topicViewOf(job);
  expect(nextRound).toMatchObject({ topic: 'cart', focus: 'Mind the tax', effort: 'high' });
  expect(nextRound).not.toHaveProperty('commit');
});

test('a topic that two fixes have not cleared shows as blocked', async () => {
  const { review, write } = project();
  let job;
  for (const divisor of [100, 10, 1000]) {
    const quote = `return net * (1 + TAX / ${divisor});`;
    write(cart(quote));
    script(requestChanges({ ...BUG, quote, id: job && 'F1' }));
    job = await review();
  }
  expect(topicViewOf(job!).isBlocked).toBe(true);
});

test('a previewed change that someone has sent meanwhile is not sent again', async () => {
  const { preview, submit } = project();
  const { seal } = await preview();
  const theirs = await submit({ focus: 'In other words' }, 'theirs');
  expect(await submit({ seal })).toBe(theirs.job.record.id);
  script(approve);
  await work(theirs);
});

test('a finding gets its lines, also in removed code and in a file that has not changed', async () => {
  const numbered = (from: number, to: number) =>
    Array.from({ length: to - from + 1 }, (_, at) => `line(${from + at});\n`).join('');
  const files = { 'a.js': numbered(1, 40), 'b.js': 'export const untouched = 1;\n' };
  const { review } = project({ 'a.js': `first();\nsecond();\n${numbered(1, 19)}${numbered(21, 40)}` }, files);
  const at = (file: string, quote: string) => ({ ...BUG, file, quote, title: quote });
  script(
    requestChanges(
      at('a.js', 'line(20);'),
      at('a.js', 'line(40);'),
      at('b.js', 'export const untouched = 1;'),
      at('a.js', 'absent();'),
    ),
  );
  const { id, findings } = await review();
  const lines = await linesOfFindings(openSnapshot(jobPath(id))!, findings);
  const quoted = findings.map((finding) =>
    lines[finding.id]?.flatMap(({ sign, line, text, isQuoted }) => (isQuoted ? `${line}${sign}${text}` : [])),
  );
  expect(quoted).toEqual([['20-line(20);'], ['41 line(40);'], ['1 export const untouched = 1;'], undefined]);
  expect(lines.F1!.map(({ line }) => line)).toEqual([17, 18, 19, 20, 21, 20, 22, 23, 24, 25, 26]);
});

test('an agent whose job met a changed page is told that a person can finish it by hand', async () => {
  model.refusal = new Failure('page_changed');
  expect(jobText({ ...(await project().review()), stale: null }, 'mcp')).toContain('can finish this job by hand');
});

test.each([
  ['linux', '/home/a', '/home/a/.local/share/dualbrain', '~/.local/share/dualbrain/program/bin/dualbrain'],
  ['linux', '/home/a', "/srv/a's", String.raw`'/srv/a'\''s/program/bin/dualbrain'`],
  [
    'darwin',
    '/Users/a',
    '/Users/a/Library/Application Support/d',
    "~/'Library/Application Support/d/program/bin/dualbrain'",
  ],
  ['win32', 'C:\\Users\\a', 'C:\\Users\\a\\d', String.raw`C:\Users\a\d\program\bin\dualbrain.bat`],
  ['win32', 'C:\\Users\\a b', 'C:\\Users\\a b\\d', String.raw`cmd /c call "C:\Users\a b\d\program\bin\dualbrain.bat"`],
] as const)('on %s, with %s and %s, the command is %s', (platform, home, state, command) => {
  expect(typedCommand({ platform, home, state, node: 'node', env: {} })).toBe(command);
});
