// A throwaway Windows under Wine, with Node, git and the built package.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../setup/run.ts';
import { DIST, type Sandbox } from '../support/sandbox.ts';
import { CC, GIT, windowsNode } from './install.ts';

export const NODE = 'C:\\Program Files\\nodejs\\node.exe';
export const PACKAGE = 'C:\\npm\\dualbrain\\cli.js';
export const HOME = 'C:\\Users\\张 伟';
export const STATE = `${HOME}\\AppData\\Local\\dualbrain\\Data`;

export type Windows = Awaited<ReturnType<typeof startWindows>>;
type Options = { cwd?: string; env?: Record<string, string>; windowsVerbatimArguments?: boolean };

export async function startWindows({ dir, home }: Sandbox) {
  const prefix = join(dir, 'wine');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
    WINEPATH: 'C:\\Program Files\\nodejs;C:\\Program Files\\Git\\cmd',
  };
  const wine = (program: string, ...args: string[]) => execFileSync(program, args, { env, stdio: 'ignore' });
  /** Where Linux sees a path on drive C. */
  const onLinux = (path: string) =>
    join(
      prefix,
      'drive_c',
      path
        .slice(3)
        .replace(/^Users/, 'users')
        .replaceAll('\\', '/'),
    );

  mkdirSync(prefix);
  const server = spawn('wineserver', ['--foreground', '--persistent'], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const stopped = once(server, 'exit');
  wine('wineboot', '-i');
  wine('wine', 'winecfg', '-v', 'win10');
  cpSync(windowsNode(), onLinux(NODE));
  cpSync(GIT, onLinux('C:\\Program Files\\Git\\cmd\\git.exe'));
  cpSync(DIST, join(onLinux(PACKAGE), '..'), { recursive: true });
  cpSync(join(import.meta.dirname, 'launcher.cjs'), onLinux('C:\\launcher.cjs'));
  execFileSync(CC, [join(import.meta.dirname, 'in-job-object.c'), '-o', onLinux('C:\\in-job-object.exe')]);
  mkdirSync(onLinux(`${HOME}\\AppData\\Local`), { recursive: true });

  const [token, log] = [randomUUID(), join(dir, 'launcher.log')];
  const output = openSync(log, 'w');
  const launcher = spawn('wine', [NODE, 'C:\\launcher.cjs', token], { env, stdio: ['ignore', output, output] });
  const announced = () => Number(/^\d+$/m.exec(readFileSync(log, 'utf8'))?.[0]);
  while (!announced()) {
    if (launcher.exitCode !== null) throw new Error(`Node did not start under Wine:\n${readFileSync(log, 'utf8')}`);
    await sleep(100);
  }

  /** The Linux command line that stands for a Windows one. */
  function commandFor(command: string[], options: Options = {}) {
    const user = { USERPROFILE: HOME, APPDATA: `${HOME}\\AppData\\Roaming`, LOCALAPPDATA: `${HOME}\\AppData\\Local` };
    const request = {
      port: announced(),
      token,
      command,
      options: { cwd: HOME, ...options, env: { ...user, ...options.env } },
    };
    return { command: process.execPath, args: [join(import.meta.dirname, 'client.mjs'), JSON.stringify(request)] };
  }

  function start(command: string[], options?: Options, input?: string) {
    const linux = commandFor(command, options);
    return run(linux.command, linux.args, { env }, input);
  }

  async function dualbrain(args: string[], options?: Options) {
    const result = await start([NODE, PACKAGE, '--json', ...args], options);
    if (!result.stdout) throw new Error(`No output: ${JSON.stringify(result)}`);
    return { ...result, value: JSON.parse(result.stdout) };
  }

  // On this signal the server ends the programs of its prefix.
  return { onLinux, commandFor, start, dualbrain, stop: () => (server.kill('SIGINT'), stopped) };
}
