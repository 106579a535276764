// Rules for Windows and macOS that can be shown on any system, by changing only what Node says that it runs on.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { retryWhileInUse } from '../../native-host/system/files.ts';
import { findProgram } from '../../native-host/system/programs.ts';

function pretend(platform: NodeJS.Platform) {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => void (spy.mockRestore(), vi.unstubAllEnvs()));
}

const failing =
  (...codes: string[]) =>
  () => {
    const code = codes.shift();
    if (code) throw Object.assign(new Error(code), { code });
    return 'done';
  };

test('on Windows a file that is in use is waited for, and any other fault is not', () => {
  pretend('win32');
  expect(retryWhileInUse(failing('EPERM', 'EBUSY', 'EACCES'))).toBe('done');
  expect(() => retryWhileInUse(failing('EPERM', 'EEXIST'))).toThrow('EEXIST');
});

test('elsewhere a denied file is reported at once', () => {
  pretend('linux');
  expect(() => retryWhileInUse(failing('EPERM'))).toThrow('EPERM');
});

test.runIf(existsSync('/usr/bin/git'))(
  "on macOS the recorded git comes before Apple's stand-in, and after any other",
  () => {
    const [recorded, brewed] = ['recorded', 'brewed'].map((name) => {
      const git = join(process.env.HOME!, name, 'git');
      mkdirSync(join(git, '..'));
      writeFileSync(git, '', { mode: 0o755 });
      return git;
    });
    pretend('darwin');
    vi.stubEnv('PATH', '/usr/bin:/bin');
    expect(findProgram(['git'], () => recorded)).toBe(recorded);
    expect(findProgram(['git'], () => `${recorded}-gone`)).toBe('/usr/bin/git');
    vi.stubEnv('PATH', `${join(brewed!, '..')}:/usr/bin`);
    expect(findProgram(['git'], () => recorded)).toBe(brewed);
  },
);
