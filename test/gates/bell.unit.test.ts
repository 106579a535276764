import { expect, test, vi } from 'vitest';
import { openTerminal } from '../../native-host/cli/terminal.ts';

vi.mock('node:tty', () => ({ isatty: () => true }));

test.each([
  [5, 0],
  [61, 1],
])('a terminal that has waited %d s rings %d times', (seconds, times) => {
  vi.spyOn(process, 'uptime').mockReturnValue(seconds);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const terminal = openTerminal(false);
  terminal.progress('waiting');
  terminal.clearProgress();
  terminal.clearProgress();
  const bells = write.mock.calls.filter(([text]) => text === '\u0007');
  vi.restoreAllMocks();
  expect(bells).toHaveLength(times);
});
