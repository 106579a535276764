import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Failure } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { statePath } from '../system/paths.ts';
import { settingsFile } from '../system/settings.ts';
import type { Added, Addition, SetupPlan } from './addition.ts';
import { chooseAgents, serverAddition, skillAddition, wakeUps } from './agents.ts';
import { refuseInsideAppPackage } from './app-package.ts';
import { registrations } from './browsers.ts';
import { attempt, type SetupChange } from './changes.ts';
import { launchers } from './launchers.ts';
import { installedProgram, locate, type Machine } from './machine.ts';
import { planAddition, planRemoval } from './plans.ts';
import { type Install, manifestsInUse, readInstall, writeInstall } from './record.ts';
import { planCopy } from './stable-copy.ts';

export type SetupOptions = { userDataDir?: string; agents?: string; notify?: boolean; dryRun: boolean };

export function setUp(machine: Machine, options: SetupOptions): SetupChange[] {
  if (machine.env.SUDO_USER) throw new Failure('run_as_sudo');
  refuseInsideAppPackage(machine);
  const install = readInstall() ?? { version: VERSION, files: [], retired: {}, added: [], folders: [], settings: {} };
  const additions = wantedAdditions(machine, install, options);
  const step = (what: { label: string; path: string }, plan: () => SetupPlan): SetupChange =>
    attempt(what, options.dryRun, plan);

  const program = locate(machine, '{program}');
  const copied = step({ label: 'Host and extension', path: program }, () => planCopy(program, install));
  // Nothing may be pointed at a copy that is not whole.
  if (copied.error) return [copied];
  const changes = [
    copied,
    ...additions.map((addition) => step(addition, () => planRecorded(addition, install))),
    step({ label: 'Paths of git and Codex', path: statePath('settings.json') }, () => planPrograms(install)),
  ];
  install.added = install.added.filter((added) => additions.some(({ path }) => path === added.path) || remains(added));
  if (!options.dryRun) writeInstall(install);
  return changes;
}

/** What the user has taken out, and this run was not asked to put back, is forgotten. */
function remains(added: Added): boolean {
  return attempt(added, true, () => planRemoval(added)).action !== 'unchanged';
}

function wantedAdditions(machine: Machine, install: Install, options: SetupOptions): Addition[] {
  const agents = chooseAgents(machine, options.agents);
  // Wake-ups that were asked for once are kept up to date.
  const isWanted = ({ label }: Addition): boolean =>
    options.notify || install.added.some((added) => added.label === label);
  return [
    ...launchers(machine),
    ...browserAdditions(machine, install, options.userDataDir),
    ...agents.flatMap((agent) => [
      serverAddition(machine, agent),
      skillAddition(machine, agent),
      ...wakeUps(machine, agent).filter(isWanted),
    ]),
  ];
}

/** A plain `setup` also mends the user data folders that were named before. */
function browserAdditions(machine: Machine, install: Install, userDataDir: string | undefined): Addition[] {
  if (userDataDir) return registrations(machine, resolve(userDataDir));
  const usual = registrations(machine);
  const named = manifestsInUse(install).filter(({ path }) => !usual.some((addition) => addition.path === path));
  return [...usual, ...named.flatMap(({ path }) => registrations(machine, dirname(dirname(path))))];
}

/** Plans an addition, and notes in `install` what carrying it out makes. */
function planRecorded(addition: Addition, install: Install): SetupPlan {
  const earlier = install.added.find(({ path }) => path === addition.path);
  const { action, made = earlier?.made, carryOut } = planAddition(addition, earlier);
  if (action === 'kept') return { action };
  return {
    action,
    carryOut() {
      if (addition.kind !== 'registry')
        install.folders = [...new Set([...install.folders, ...missingFolders(addition.path)])];
      carryOut?.();
      if (earlier) Object.assign(earlier, addition, { made });
      else install.added.push({ ...addition, made });
    },
  };
}

function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** A job that the browser starts has the browser's PATH. A path that the user has set stays. */
function planPrograms(install: Install): SetupPlan {
  const settings = settingsFile.read();
  const updates = (['git', 'codex'] as const).flatMap((program) => {
    const name = `${program}_path` as const;
    const found = installedProgram(program);
    const isOurs = settings[name] === undefined || settings[name] === install.settings[name];
    return found && isOurs && found !== settings[name] ? [{ name, found }] : [];
  });
  return {
    action: updates.length > 0 ? 'updated' : 'unchanged',
    carryOut() {
      for (const { name, found } of updates) {
        settingsFile.set([name], found);
        install.settings[name] = found;
      }
    },
  };
}
