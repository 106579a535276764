import { expect, test } from 'vitest';
import { lines } from '../context/support.ts';
import { approve, askFor, BUG, BUGGY, MENDED, requestChanges } from './replies.ts';
import { configure, lastSent, model, project, resume, script } from './support.ts';

test('`--effort pro` after an approval by Instant reviews the change, and Instant adds nothing to Pro', async () => {
  const { review } = project();
  model.effort = 'instant';
  script(approve);
  expect(await review()).toMatchObject({ verdict: 'approved', messages: 1 });

  expect(await review({ effort: 'pro' })).toMatchObject({ verdict: 'approved', messages: 1 });
  expect(model.received.at(-1)).toMatchObject({ effort: 'pro', text: expect.stringContaining(BUG.quote) });
  expect(await review({ effort: 'instant' })).toMatchObject({ verdict: 'approved', messages: 0 });
});

test('a job sends no evidence at a lower effort than it began with', async () => {
  model.effort = 'pro';
  script(
    (message) => ((model.effort = 'instant'), askFor({ type: 'read_file', path: 'src/tax.js' })(message)),
    approve,
  );
  const stopped = await project().review();
  expect(stopped).toMatchObject({ state: 'failed', verdict: null, messages: 1, error: { code: 'usage_cap' } });
  model.effort = 'pro';
  expect(await resume(stopped.id)).toMatchObject({ verdict: 'approved', messages: 2 });
});

test('a topic keeps the effort that the page showed at its start, until a lower one is named', async () => {
  const { review, ask, write } = project();
  model.effort = 'high';
  script(requestChanges(BUG), 'Because.');
  await review();
  await ask({}, 'why');

  write(MENDED);
  model.effort = 'medium';
  for (const job of [await review(), await ask({}, 'why')]) expect(job.error.code).toBe('usage_cap');
  expect((await ask({}, 'another')).state).toBe('completed');
  await ask({ effort: 'instant' }, 'why');
  await ask({}, 'why');
  expect(model.received.slice(3).map(({ effort }) => effort)).toEqual(['instant', 'instant']);
});

test('`weekly_pro_limit` refuses a Pro job that would pass it before its first message, and no other job', async () => {
  configure({ weekly_pro_limit: 2, context_budget: 6000 });
  const { review, ask, cli } = project({ ...BUGGY, 'large.txt': lines(300) });
  script('Because.', approve);
  await ask({ effort: 'pro' });
  const error = { code: 'weekly_pro_limit', message: expect.stringMatching(/1 of 2 Pro .*--effort extra-high/s) };
  await expect(review({ effort: 'pro' })).rejects.toMatchObject(error);
  model.effort = 'pro';
  expect(await review()).toMatchObject({ state: 'failed', messages: 0, error });

  expect((await cli('status')).value.messages.pro).toEqual({ sent: 1, limit: 2 });
  expect((await cli('review', '--dry-run')).value.pro).toEqual({ sent: 1, limit: 2 });
  const lower = await review({ effort: 'extra-high' });
  expect([lower.verdict, lower.messages > 1]).toEqual(['approved', true]);
});

test('a previewed review that is refused as too long is split', async () => {
  const { review, preview } = project({ ...BUGGY, 'large.txt': lines(2000) });
  const { seal, messages, characters } = await preview();
  model.longest = characters - 1;
  script(approve);
  expect([messages, (await review({ seal })).verdict]).toEqual([1, 'approved']);
  expect(model.received.length).toBeGreaterThan(1);
  expect(lastSent().length).toBeLessThan(characters);
});
