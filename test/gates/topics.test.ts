import { expect, test } from 'vitest';
import { approve, BUG, BUGGY, cart, requestChanges } from '../review/replies.ts';
import { script } from '../review/support.ts';
import { clone } from './support.ts';

test('each topic stands as its own branch does now, whichever is checked out', async () => {
  const { git, write, commit, ask, review, cli } = clone();
  const standings = async () =>
    Object.fromEntries((await cli('topics')).value.map(({ topic, standing }: any) => [topic, standing]));
  expect(await standings()).toEqual({});
  script('A plan.', requestChanges(BUG), approve);
  await ask({}, 'idea');
  commit(BUGGY);
  await review({ scope: { branch: true } }, 'tax');
  for (const name of ['merged', 'deleted', 'ship']) {
    git('checkout', '-qb', name, 'main');
    write({ [`${name}.js`]: `export const ${name} = 1;\n` });
    await review({}, null);
    commit();
  }
  git('branch', '-f', 'main', 'merged');
  git('branch', '-qD', 'deleted');
  git('rebase', '-q', 'main');
  expect((await cli('topics')).value).toMatchObject([
    { topic: 'ship', branch: 'ship', standing: 'approved' },
    { topic: 'deleted', standing: 'branch_deleted' },
    { topic: 'merged', standing: 'nothing_to_review' },
    { topic: 'tax', branch: 'feature', standing: 'changes_requested', findings: [{ id: 'F1', title: BUG.title }] },
    { topic: 'idea', branch: null, standing: 'not_reviewed' },
  ]);

  write({ 'ship.js': 'export const ship = 2;\n' });
  expect((await cli('topics', '--limit', '1')).value).toMatchObject([{ standing: 'incomplete', unread: ['ship.js'] }]);
  git('checkout', '-qf', 'feature');
  script(requestChanges(BUG));
  for (const attempt of [1, 2]) {
    write(cart(`${BUG.quote} // Attempt ${attempt}`));
    await review({}, 'tax');
  }
  expect(await standings()).toMatchObject({ tax: 'blocked', ship: 'approved' });
});
