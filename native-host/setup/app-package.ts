import { mkdtempSync, realpathSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { ifPresent } from '../system/files.ts';
import type { Machine } from './machine.ts';

/**
 * What a command of a packaged Windows app, such as Claude Desktop or Codex Desktop, adds to AppData and the registry
 * goes to a store that only that app sees. Nothing tells of this but the real path of something that was just made.
 */
export function refuseInsideAppPackage({ platform, env: { LOCALAPPDATA } }: Machine): void {
  const probe = platform === 'win32' && LOCALAPPDATA && ifPresent(() => mkdtempSync(join(LOCALAPPDATA, 'dualbrain-')));
  if (!probe) return;
  const app = /\\Packages\\([^\\]+)\\LocalCache\\/i.exec(realpathSync.native(probe))?.[1];
  rmdirSync(probe);
  if (!app) return;
  throw new Failure(
    'inside_app_package',
    `This command runs inside the packaged app ${app}, and Windows hides its changes from browsers.`,
  );
}
