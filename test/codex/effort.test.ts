import { expect, test } from 'vitest';
import { codexEffort } from '../../native-host/models/codex/effort.ts';

test.each([
  ['extra-high', 'xhigh'],
  ['Extra High', 'xhigh'],
  ['pro', 'xhigh'],
  ['instant', 'low'],
  ['extended', 'high'],
  ...['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'ultra'].map((own) => [own, own]),
])('the effort %s reaches Codex as %s', (given, sent) => {
  expect(codexEffort(given)).toBe(sent);
});
