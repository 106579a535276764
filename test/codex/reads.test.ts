import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { watchReads } from '../../native-host/models/codex/reads.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

const { root, write } = sandbox.repository({
  '.brainignore': 'private/\n',
  '.gitignore': 'node_modules/\ndata/\n.env\n',
  'private/plan.txt': 'Buy Initech in June\n',
  'src/cart.js': 'export const total = 0;\n',
});
write({
  '.env': 'PORT=1\n',
  'moved/.env': 'PORT=2\n',
  'data/customers.csv': 'Initech\n',
  'node_modules/a/index.js': 'export {};\n',
});
const notes = join(sandbox.dir, 'notes').replaceAll('\\', '/');
mkdirSync(notes);
writeFileSync(join(notes, 'deal.txt'), 'Buy Hooli in May\n');

test.each([
  ['cat src/cart.js && ls && git show HEAD:src/cart.js', 'private\nsrc', true],
  ['rg -n "total / 100|secrets" src/*.js // /** 2>/dev/null', 'src/cart.js:1:export const total = 0;', true],
  ['cat node_modules/a/index.js', 'export {};', true],
  ['cat .env private/plan.txt private/*', 'cat: .env: Permission denied', true],
  ['cat moved/.env | rev', '', false],
  ['git show other-branch:private/new.txt', '', false],
  ['git show :./private/plan.txt', '', false],
  ['git log -p', 'Buy Initech in June', false],
  ['grep -ro In.* .', './data/customers.csv:Initech', false],
  ['cat data/customers.csv', '', false],
  ['cat NOTES/deal.txt', '', false],
  ['cat NOTES/*.txt', '', false],
  ['grep -rh Buy NOTES', '', false],
])("after `%s`, which printed %j, Codex's words may go on: %s", async (command, aggregatedOutput, isGuarded) => {
  const reads = watchReads(root, [join(root, '.env'), join(root, 'private')]);
  reads.see({ type: 'commandExecution', command: command.replace('NOTES', notes), aggregatedOutput, cwd: root } as any);
  expect(await reads.keptToGuard()).toBe(isGuarded);
});
