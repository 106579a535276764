import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { CLI, createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
afterAll(() => sandbox.dispose());
mkdirSync(sandbox.state);

/** Linux lets anyone mount a small disk that only one command sees. */
function onSmallDisk(script: string) {
  const { root, write } = sandbox.repository({ 'a.ts': 'one\n' });
  write({ 'a.ts': 'two\n' });
  const start = `mount -t tmpfs -o size=32m disk "$DUALBRAIN_HOME" || exit
    dualbrain() { "$NODE" "$CLI" "$@" 2>&1 < /dev/null; echo "status $?"; }`;
  const env = { ...sandbox.env, NODE: process.execPath, CLI };
  return spawnSync('unshare', ['-Urm', 'sh', '-c', `${start}\n${script}`], { cwd: root, env, encoding: 'utf8' });
}

const SET_UP = 'dualbrain setup --user-data-dir "$HOME/browser" --agents none > /dev/null';
const FILL = 'cat /dev/zero > "$DUALBRAIN_HOME/filler" 2> /dev/null';

describe.skipIf(onSmallDisk('true').status !== 0)('a disk that cannot be written', () => {
  test.each([
    ['full', FILL, 'disk_full'],
    ['read-only', 'mount -o remount,ro,bind "$DUALBRAIN_HOME"', 'disk_read_only'],
  ])('is named by each command that needs it, and `run` exits as its command did: %s', (_, spoil, code) => {
    const commands = [
      'config max_parts 2',
      'review --reviewer codex',
      'doctor',
      "run -- sh -c 'echo password=ab12cd34; exit 7'",
    ];
    const { stdout } = onSmallDisk([SET_UP, spoil, ...commands.map((command) => `dualbrain ${command}`)].join('\n'));
    const [config, review, doctor, run] = stdout.split(/(?<=^status \d+\n)/m);
    for (const output of [config, review, doctor]) expect(output).toMatch(new RegExp(`\\[${code}\\][^]*status 3`));
    expect(run).toMatch(/not recorded: The disk is [^]*status 7/);
  });

  test('is freed by `prune`, if it is full', () => {
    const { stdout } = onSmallDisk(`dualbrain run -- seq 50000 > /dev/null
      ${FILL}; dualbrain prune --all; dualbrain config max_parts 2`);
    expect(stdout).toMatch(/Recorded runs deleted: 1\.\nstatus 0\n2\nstatus 0\n$/);
  });
});
