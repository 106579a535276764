import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { type PlatformPath, posix, win32 } from 'node:path';
import { systemCode } from '../../shared/errors/index.ts';
import { statePath } from '../system/paths.ts';
import { findProgram } from '../system/programs.ts';

/** All that decides where things go. It is a value, so that any system's layout can be worked out on any other. */
export type Machine = {
  platform: 'linux' | 'darwin' | 'win32';
  home: string;
  state: string;
  node: string;
  env: NodeJS.ProcessEnv;
};

export function thisMachine(): Machine {
  const platform = process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux';
  return { platform, home: homedir(), state: statePath(), node: process.execPath, env: process.env };
}

export const pathRules = ({ platform }: Machine): PlatformPath => (platform === 'win32' ? win32 : posix);

/** Turns a place from the tables in manifests/, such as `{config}/Code`, into a path. */
export function locate(machine: Machine, place: string): string {
  const { platform, home, env } = machine;
  const config = {
    linux: env.XDG_CONFIG_HOME || `${home}/.config`,
    darwin: `${home}/Library/Application Support`,
    win32: env.APPDATA || `${home}/AppData/Roaming`,
  }[platform];
  const folders: Record<string, string> = {
    home,
    config,
    program: `${machine.state}/program`,
    chrome: (platform === 'linux' && env.CHROME_CONFIG_HOME) || config,
    claude: env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
    claudeState: env.CLAUDE_CONFIG_DIR || home,
    codex: env.CODEX_HOME || `${home}/.codex`,
    gemini: env.GEMINI_CLI_HOME || home,
  };
  return pathRules(machine).resolve(place.replace(/^\{(\w+)\}/, (whole, name: string) => folders[name] ?? whole));
}

/** macOS denies access to a browser's profile, which shows that it is there. */
export function isPresent(path: string): boolean {
  try {
    statSync(path);
    return true;
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

/** A program that the user has installed. Under `npx`, PATH also holds packages' own, which do not last. */
export function installedProgram(name: string): string | undefined {
  const names = process.platform === 'win32' ? ['exe', 'cmd', 'bat'].map((type) => `${name}.${type}`) : [name];
  const found = findProgram(names, () => undefined);
  return found && !/node_modules[\\/]\.bin/.test(found) ? found : undefined;
}
