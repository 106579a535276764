import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../shared/errors/index.ts';
import { liveJobs } from '../jobs/live.ts';
import { ifPresent } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { type Settings, settingsFile } from '../system/settings.ts';
import type { Added, SetupPlan } from './addition.ts';
import { refuseInsideAppPackage } from './app-package.ts';
import { attempt, type SetupChange, firstError } from './changes.ts';
import { removeAllGates } from './gates/gates.ts';
import { locate, type Machine } from './machine.ts';
import { planRemoval } from './plans.ts';
import { type Install, installPath, readInstall } from './record.ts';
import { endRunningHosts } from './running-hosts.ts';
import { planCopyRemoval } from './stable-copy.ts';

/** Removes what `setup` and `hook install` recorded, and nothing else. Jobs, projects, providers and the user's settings stay. */
export async function uninstall(machine: Machine, dryRun: boolean): Promise<SetupChange[]> {
  refuseInsideAppPackage(machine);
  const install = readInstall();
  if (!install) return removeAllGates(dryRun);
  if (!dryRun && (await liveJobs()).length > 0) throw new Failure('jobs_live');
  const remove = (added: Added): SetupChange => attempt(added, dryRun, () => planRemoval(added));

  const changes = [
    ...(await removeAllGates(dryRun)),
    ...install.added.filter(({ hop }) => hop !== 'launcher').map(remove),
    attempt({ label: 'Paths of git and Codex', path: statePath('settings.json') }, dryRun, () => planSettings(install)),
  ];
  // What could not be removed still points at the program, which is also what can try again.
  if (firstError(changes)) return changes;
  const program = locate(machine, '{program}');
  changes.push(
    ...install.added.filter(({ hop }) => hop === 'launcher').map(remove),
    attempt({ label: 'Host and extension', path: program }, dryRun, () => planCopyRemoval(program, install)),
  );
  if (!dryRun && !firstError(changes)) await forget(install, program);
  return changes;
}

function planSettings(install: Install): SetupPlan {
  const settings = settingsFile.read();
  const ours = Object.keys(install.settings).filter(
    (name) => settings[name as keyof Settings] === install.settings[name],
  );
  return {
    action: ours.length > 0 ? 'removed' : 'unchanged',
    carryOut: () => ours.forEach((name) => settingsFile.set([name], undefined)),
  };
}

async function forget(install: Install, program: string): Promise<void> {
  await endRunningHosts();
  for (const registry of ['browsers', 'links']) rmSync(statePath(registry), { recursive: true, force: true });
  const inProgram = ifPresent(() => readdirSync(program, { recursive: true, withFileTypes: true })) ?? [];
  const ownFolders = inProgram
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
  const folders = [program, ...ownFolders, ...install.folders].toSorted((a, b) => b.length - a.length);
  folders.forEach(removeIfEmpty);
  // Windows keeps the folder that a host runs in until the host has ended.
  for (let tries = 0; process.platform === 'win32' && existsSync(program) && tries < 50; tries++) {
    await sleep(100);
    folders.forEach(removeIfEmpty);
  }
  rmSync(installPath());
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It has gone, or holds something that is not ours.
  }
}
