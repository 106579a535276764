import { expect, test } from 'vitest';
import { finish } from '../codex/responses-server.ts';
import { setUp } from '../codex/support.ts';

test("history prints a Codex topic's tasks and answers, even after prune", async () => {
  const { codex, task, cli } = await setUp();
  codex.script(finish('Which grammar?', 'needs_input'), finish('Done.'));
  await task('Parse dates.');
  await task('ISO 8601.');
  await cli(['prune']);
  expect((await cli(['history', 'Fix the parser'])).value.markdown).toMatch(
    /Task 1 \(needs_input\).*Parse dates.*Which grammar.*Task 2 \(completed\).*ISO 8601.*Done/s,
  );
});
