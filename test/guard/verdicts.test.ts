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
