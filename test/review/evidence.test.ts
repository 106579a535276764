import { expect, test } from 'vitest';
import { lines, token } from '../context/support.ts';
import { approve, askFor, BUG, BUGGY, START } from './replies.ts';
import { configure, lastSent, model, project, script } from './support.ts';

const read = (path: string, range = {}) => ({ type: 'read_file', path, ...range });

test('a reviewer can read, search, list and diff, as the files were when the review began', async () => {
  const { review, write } = project();
  const requests = [
    read('src/cart.js', { from: '5', to: 5 }),
    read('src/tax.js', { from: 0, to: null }),
    { type: 'search', text: 'import' },
    { type: 'list' },
    { type: 'diff', path: 'src' },
  ];
  script((message) => {
    write({ 'src/cart.js': 'import later;\n', 'src/tax.js': 'import later;\n', 'later.js': 'import later;\n' });
    return askFor(...requests)(message);
  }, approve);
  expect((await review()).verdict).toBe('approved');
  for (const served of [
    `5:   ${BUG.quote}`,
    '1: export const TAX',
    '### src/cart.js\n```\n1: import',
    '\nsrc/\n',
    '-  return 0;',
  ])
    expect(lastSent()).toContain(served);
  expect(lastSent()).not.toContain('later');
});

test('evidence passes the guard, and each refusal gives its reason', async () => {
  const files = { ...START, '.gitignore': 'local.txt\n', 'key.js': `const key = '${token()}';\n` };
  script(
    askFor(read('key.js'), read('.env'), read('local.txt'), read('../x'), { type: 'run', command: 'ls' }, null),
    approve,
  );
  await project({ ...BUGGY, '.env': 'MOTTO=hush\n', 'local.txt': 'hush\n' }, files).review();
  expect(lastSent()).toContain("const key = '***REDACTED***");
  expect(lastSent()).not.toContain('hush');
  expect(lastSent().match(/^Refused .+: \w.+$/gm)).toHaveLength(5);
});

test('a reviewer that never stops asking gets four rounds, the last of which asks for a conclusion', async () => {
  script(askFor(read('src/tax.js')));
  expect((await project().review()).verdict).toBe('incomplete');
  const kinds = model.received.map(({ text }) => /rounds left: \d|last round|Restate/.exec(text)?.[0]);
  expect(kinds).toEqual([
    'rounds left: 4',
    'rounds left: 3',
    'rounds left: 2',
    'rounds left: 1',
    'last round',
    'Restate',
  ]);
});

test('twelve requests are served in a round, and the rest are refused', async () => {
  script(askFor(...Array.from({ length: 15 }, () => read('src/tax.js'))), approve);
  await project().review();
  expect(lastSent().match(/export const TAX/g)).toHaveLength(12);
  expect(lastSent()).toContain('Refused the last 3');
});

test('long answers share one message, and leave a short one whole', async () => {
  configure({ context_budget: 6000 });
  script(askFor(read('a.txt'), read('b.txt'), read('src/tax.js')), approve);
  await project(BUGGY, { ...START, 'a.txt': lines(2000, 'first'), 'b.txt': lines(2000, 'second') }).review();
  expect(lastSent().length).toBeLessThanOrEqual(6000);
  for (const served of ['first number 50\n', 'second number 50\n', 'not a percentage', 'over the context budget'])
    expect(lastSent()).toContain(served);
});

test('refusals use up the evidence budget too', async () => {
  configure({ evidence_budget: 1000 });
  script(askFor(...Array.from({ length: 12 }, (_, index) => read(`no/such/${'folder/'.repeat(20)}${index}`))), approve);
  await project().review();
  expect(lastSent()).toContain('last round');
  expect(
    lastSent()
      .match(/^Refused.*/gm)!
      .join('\n\n').length,
  ).toBeLessThanOrEqual(1000);
});

test.each(['plan', 'diagnose'] as const)('in %s mode the model can look around before it answers', async (mode) => {
  script(askFor(read('src/tax.js')), 'Step one.');
  expect(await project().ask({ mode })).toMatchObject({ state: 'completed', answer: 'Step one.', verdict: null });
  expect(lastSent()).toContain('not a percentage');
});

test.each(['ask', 'derive'] as const)(
  'in %s mode nothing of the workspace goes out unless it is attached',
  async (mode) => {
    script(askFor(read('src/tax.js')));
    await project().ask({ mode });
    expect(model.received).toHaveLength(1);
    expect(lastSent()).not.toMatch(/src|TAX|evidence/);
  },
);

test('a request for evidence never passes as a plan', async () => {
  configure({ evidence_rounds: 1 });
  script(askFor(read('src/tax.js')));
  expect(await project().ask({ mode: 'plan' })).toMatchObject({
    incomplete: true,
    answer: expect.stringContaining('read_file'),
  });
});
