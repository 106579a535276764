import { afterAll, expect, test } from 'vitest';
import { redactWording } from '../../native-host/guard/redact.ts';
import { summarize } from '../../native-host/operations/job-list.ts';
import { distinctWords, english, phrase } from '../../shared/phrases.ts';
import { recordJob } from '../popup/records.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

test("a file's name stays text inside a phrase, and is redacted at any depth", () => {
  const copy = (name: string) => phrase('deleted_and', phrase('copied_from', name, phrase('binary')));
  expect(english(copy('$& {word}'))).toBe('deleted, and renamed or copied from $& {word}, which is binary');
  const token = ['gh', 'p_', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'].join('');
  expect(JSON.stringify(redactWording(copy(`${token}.txt`)))).not.toContain(token);
});

test('a note is given once, also beside the English that an earlier release stored', () => {
  const notes = [phrase('no_link'), 'The page gave this chat no link.', phrase('pasted'), phrase('pasted')];
  expect(distinctWords(notes).map(english)).toEqual([
    'The page gave this chat no link.',
    'An answer was pasted by hand.',
  ]);
});

test('the popup gets codes, and a command prints English', async () => {
  const scope = phrase('in_paths', phrase('staged'), 'src');
  const record = recordJob(sandbox, {
    kind: 'review',
    title: scope,
    reviewed: scope,
    notShown: [{ path: phrase('plan'), reason: phrase('cut_after', 3), excused: true }],
    notes: [phrase('pasted'), 'Stored by an earlier release.'],
  });
  expect(summarize(record).title).toEqual(scope);
  expect((await sandbox.json(['job', record.id])).value).toMatchObject({
    title: 'the staged changes in src',
    reviewed: 'the staged changes in src',
    notShown: [{ path: 'the plan', reason: 'over the context budget: cut after 3 lines', excused: true }],
    notes: ['An answer was pasted by hand.', 'Stored by an earlier release.'],
  });
});
