import { expect, test } from 'vitest';
import { token } from '../context/support.ts';
import { BUG, BUGGY, MENDED, requestChanges, START, withdraw } from './replies.ts';
import { lastSent, model, project, script } from './support.ts';

test('a reviewer does not learn from an open finding whether its guess at a secret was right', async () => {
  const guess = `key = "${token()}"`;
  const { review, write } = project();
  script(requestChanges({ ...BUG, file: token(), quote: guess, title: guess, detail: `${'x '.repeat(237)}${guess}` }));
  await review();
  write(MENDED);
  await review();
  expect(lastSent()).toContain('***REDACTED***\\"');
  expect(lastSent()).not.toMatch(/REDACTED\*+\[[0-9a-f]/);
});

test('what Codex read outside the guard does not reach ChatGPT, which cannot close such a finding', async () => {
  const files = { ...START, '.brainignore': 'private/\n', 'private/plan.txt': 'Buy Initech\n' };
  const { review, write } = project(BUGGY, files);
  const withheld = { ...BUG, file: 'private/plan.txt', line: 1, quote: 'Buy Initech', title: 'Initech is too dear' };
  script(requestChanges(withheld, { ...BUG, quote: 'Buy Initech' }), requestChanges('F2'), withdraw('F1', 'F2'));
  await review({ reviewer: 'codex' });
  write(MENDED);
  await review({ reviewer: 'chatgpt' });
  expect(lastSent()).toContain(BUG.title);
  expect(await review({ reply: 'All done.' })).toMatchObject({
    verdict: 'changes_requested',
    findings: [{ id: 'F1' }],
  });
  expect(model.received.map(({ text }) => text).join()).not.toContain('Initech');
  expect((await review({ reviewer: 'codex', reply: 'All done.' })).verdict).toBe('approved');
});

test.each([true, false])("withheld lines in Codex's quote do not reach ChatGPT (guarded: %s)", async (guarded) => {
  const secret = '- Buy Initech in May';
  const { review, preview } = project(BUGGY, { ...START, '.brainignore': 'plan.txt\n', 'plan.txt': `${secret}\n` });
  model.guarded = guarded;
  script(requestChanges({ ...BUG, quote: `${secret}\n${BUG.quote}` }));
  expect((await review({ reviewer: 'codex' })).findings).toMatchObject([{ verified: true }]);
  const { message } = await preview({ reviewer: 'chatgpt' });
  expect([message.includes('"id":"F1"'), message.includes('Initech')]).toEqual([true, false]);
});
