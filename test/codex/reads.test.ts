import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { watchReads } from '../../native-host/models/codex/reads.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

const { root, write } = sandbox.repository({
  '.brainignore': 'private/\n',
  '.gitignore': 'node_modules/\ndata/\n',
  'private/plan.txt': 'Buy Initech in June\n',
  'src/cart.js': 'export const total = 0;\n',
});
write({ 'data/customers.csv': 'Initech\n', 'node_modules/a/index.js': 'export {};\n' });
const notes = join(sandbox.dir, 'notes').replaceAll('\\', '/');
mkdirSync(notes);
writeFileSync(join(notes, 'deal.txt'), 'Buy Hooli in May\n');

test.each([
  ['cat src/cart.js && ls && git show HEAD:src/cart.js', 'private\nsrc', true],
  ['rg -n "total / 100|secrets" src/*.js // /** 2>/dev/null', 'src/cart.js:1:export const total = 0;', true],
  ['cat node_modules/a/index.js', 'export {};', true],
  ['cat private/plan.txt | rev', '', false],
  ['cut -c5- priv*/*.txt', '', false],
  ['git show other-branch:private/new.txt', '', false],
  ['git show :./private/plan.txt', '', false],
  ['grep -rh Buy .', 'Buy Initech in June', false],
  ['grep -ro In.* .', './private/plan.txt:Initech in June', false],
  ['cat data/customers.csv', '', false],
  ['cat NOTES/deal.txt', '', false],
  ['cat NOTES/*.txt', '', false],
  ['grep -rh Buy NOTES', '', false],
])("after `%s`, which printed %j, Codex's words may go on: %s", async (command, aggregatedOutput, isGuarded) => {
  const reads = watchReads(root);
  reads.see({ type: 'commandExecution', command: command.replace('NOTES', notes), aggregatedOutput, cwd: root } as any);
  expect(await reads.keptToGuard()).toBe(isGuarded);
});
