// The hops that are files: the stable copy, the manifests, the launchers and the agents' configs.
import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import { HOST_NAME, VERSION } from '../../../shared/identity.ts';
import { parseJson } from '../../../shared/text.ts';
import { ifPresent, readText, removePath, writeAtomically } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import type { Added } from '../addition.ts';
import { type Agent, chooseAgents, serverAddition } from '../agents.ts';
import { refuseInsideAppPackage } from '../app-package.ts';
import { EXTENSION_ORIGIN } from '../browsers.ts';
import { attempt } from '../changes.ts';
import { launcherPath } from '../launchers.ts';
import { locate, type Machine } from '../machine.ts';
import { canRun, planAddition } from '../plans.ts';
import { type Install, manifestsInUse, readInstall } from '../record.ts';
import type { Observation } from './check.ts';

type HostManifest = { name?: string; type?: string; path?: string; allowed_origins?: string[] };

const broken = (cause: string, fix?: string): Failure => new Failure('setup_broken', cause, fix);
const isInPlace = (added: Added): boolean => ['unchanged', 'kept'].includes(planAddition(added, added).action);

function requireInstall(): Install {
  const install = readInstall();
  if (!install) throw new Failure('not_set_up');
  return install;
}

export function checkCopy(machine: Machine): Observation {
  // In there, every file and key would seem to be in place.
  refuseInsideAppPackage(machine);
  const { version, files } = requireInstall();
  const program = locate(machine, '{program}');
  const missing = files.find((file) => !existsSync(join(program, file)));
  if (missing)
    throw broken(`${join(program, missing)} is missing.`, 'Run `dualbrain setup` from the package or the checkout.');
  if (version !== VERSION) {
    const cause = `This dualbrain is ${VERSION}, but browsers and agents run ${version}.`;
    throw new Failure('version_mismatch', cause, 'Run `dualbrain setup` with the newer one.');
  }
  // The host listens and registers there.
  for (const folder of ['', 'run', 'browsers']) ifPresent(() => accessSync(statePath(folder), constants.W_OK));
  // A full disk passes that, and a job needs more than its last free block.
  const probe = statePath(`.doctor-${process.pid}`);
  writeAtomically(probe, Buffer.alloc(256 * 1024));
  removePath(probe);
  return `${version} in ${program}`;
}

export function checkManifests(machine: Machine): Observation {
  const install = requireInstall();
  const manifests = manifestsInUse(install);
  if (manifests.length === 0) throw broken('The host is registered with no browser.');
  for (const { path } of manifests) {
    const fault = manifestFault(readText(path), launcherPath(machine, 'host'));
    if (fault) throw broken(`${path} ${fault}.`);
  }
  const unset = install.added.find((added) => added.kind === 'registry' && !isInPlace(added));
  if (unset) throw broken(`The registry key ${unset.path} does not name the host's manifest.`);
  return manifests.map(({ label }) => label).join(', ');
}

/** What a browser would object to. */
function manifestFault(text: string | undefined, launcher: string): string | undefined {
  if (text === undefined) return 'is missing';
  const manifest = parseJson(text) as HostManifest | null | undefined;
  if (manifest === undefined) return 'is not valid JSON';
  if (manifest?.name !== HOST_NAME || manifest.type !== 'stdio') return 'does not describe the host';
  if (!manifest.allowed_origins?.includes(EXTENSION_ORIGIN)) return "does not allow the extension's id";
  return manifest.path === launcher ? undefined : `names ${manifest.path}, which is not this installation's launcher`;
}

export function checkLaunchers(machine: Machine): Observation {
  for (const path of [launcherPath(machine, 'host'), launcherPath(machine, 'command')]) {
    if (!existsSync(path)) throw broken(`${path} is missing.`);
    if (!canRun(path)) throw broken(`${path} is not executable.`);
  }
  return launcherPath(machine, 'host');
}

export function checkAgents(machine: Machine): Observation {
  const added = readInstall()?.added.filter(({ hop }) => hop === 'agents') ?? [];
  for (const entry of added) {
    const { label, path } = entry;
    const fix = 'Run `dualbrain setup`, or to do without it, `dualbrain setup --agents none`.';
    if (!isInPlace(entry)) throw broken(`The ${label} in ${path} is missing or has changed.`, fix);
    if (entry.kind === 'server' && !existsSync(entry.value.command)) {
      throw broken(`The ${label} in ${path} runs ${entry.value.command}, which is gone.`);
    }
  }
  const without = chooseAgents(machine).filter((agent) => !hasServer(machine, agent));
  if (without.length > 0) {
    const [names, ids] = [without.map(({ name }) => name).join(', '), without.map(({ id }) => id).join(',')];
    return { remark: `Not added to ${names}. \`dualbrain setup --agents ${ids}\` does that.` };
  }
  return (
    added.map(({ label }) => label).join(', ') || { remark: 'No agent was found. The command line works without one.' }
  );
}

function hasServer(machine: Machine, agent: Agent): boolean {
  const server = serverAddition(machine, agent);
  return !['added', 'refused'].includes(attempt(server, true, () => planAddition(server)).action);
}
