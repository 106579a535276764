import { expect, test } from 'vitest';
import { approve, askFor, BUGGY, START } from './replies.ts';
import { lastSent, project, script } from './support.ts';

const PASSWORD = ['blue', 'walrus'].join('');

test("a secret that only git's copy of a withheld file holds is masked in evidence", async () => {
  const { review } = project(
    { ...BUGGY, '.env': 'DB_HOST=db\n' },
    { ...START, '.env': `DB_PASSWORD=${PASSWORD}\n`, 'tools/db.js': `connect(host, '${PASSWORD}');\n` },
  );
  script(askFor({ type: 'read_file', path: 'tools/db.js' }), approve);
  await review();
  expect(lastSent()).toContain("connect(host, '***REDACTED***");
  expect(lastSent()).not.toContain(PASSWORD);
});

test("so is one that only another branch's copy holds, when that branch is reviewed", async () => {
  const { review, git, commit } = project({}, { ...START, 'tools/db.js': `connect(host, '${PASSWORD}');\n` });
  git('checkout', '-qb', 'feature');
  commit({ ...BUGGY, '.env': `DB_PASSWORD=${PASSWORD}\n` });
  git('checkout', '-q', 'main');
  script(askFor({ type: 'search', text: 'connect(' }), approve);
  await review({ scope: { base: 'main', head: 'feature' } });
  expect(lastSent()).toContain("connect(host, '***REDACTED***");
});
