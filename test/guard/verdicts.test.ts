import { expect, test } from 'vitest';
import { approve } from '../review/replies.ts';
import { lastSent, model, project, script } from '../review/support.ts';

test('a changed line that does not decode prevents an approval, until its encoding is declared', async () => {
  script(approve);
  const repo = project({ 'a.js': Buffer.from('one();\nevil(); // \xe9\n', 'latin1') });
  const incomplete = { verdict: 'incomplete', notShown: [{ path: 'a.js', excused: false }] };
  expect(await repo.review()).toMatchObject(incomplete);
  expect(lastSent()).toContain('one();');
  expect(lastSent()).not.toContain('evil');
  expect((await repo.review()).verdict).toBe('incomplete');
  expect(model.received).toHaveLength(1);

  repo.write({ '.gitattributes': '/a.js encoding=windows-1252\n' });
  expect((await repo.review()).verdict).toBe('approved');
  expect(lastSent()).toContain('evil(); // é');
});

test('an approval beside an untracked data file ends when that file is staged', async () => {
  script(approve);
  const repo = project({ 'a.js': 'one();\n', 'rates.csv': 'country,rate\nfr,0.2\n' });
  const notShown = [{ path: 'rates.csv', excused: true }];
  expect(await repo.review()).toMatchObject({ verdict: 'approved', notShown });
  expect(lastSent()).not.toContain('fr,0.2');
  expect((await repo.cli('check')).value.verdict).toBe('approved');

  repo.git('add', '-A');
  expect((await repo.cli('check')).value.verdict).not.toBe('approved');
  expect(await repo.review()).toMatchObject({ verdict: 'approved', notShown: [] });
  expect(lastSent()).toContain('fr,0.2');
});
