// What `setup` and `uninstall` say.
import { dirname } from 'node:path';
import { isLaterVersion, VERSION } from '../../shared/identity.ts';
import { paragraphs, type Part } from '../../shared/text.ts';
import { knownBrowsers, knownLinks } from '../browser/registry.ts';
import { liveJobs } from '../jobs/live.ts';
import { type SetupChange, describeChanges, exitStatus, firstError, type SetupReply } from './changes.ts';
import { confinementWarnings, linkAdvice } from './confinement.ts';
import { GATES_ADVICE } from './gates/gates.ts';
import { setUp, type SetupOptions } from './install.ts';
import { launcherPath } from './launchers.ts';
import { installedProgram, locate, type Machine, thisMachine } from './machine.ts';
import { readInstall } from './record.ts';
import { endRunningHosts } from './running-hosts.ts';
import { uninstall } from './uninstall.ts';

const NOTICE = `What you are agreeing to: an agent can send redacted code from its workspace to ChatGPT, where your account's
memory, connectors and training settings apply. To keep it apart, use temporary chats (\`dualbrain config
temporary_chat true\`), a ChatGPT project (\`dualbrain config chatgpt_project URL\`) or a separate browser profile.
OpenAI's terms restrict automated use of ChatGPT, and the risk to the account is yours.`;

const ALLOWING = `Some, such as Antigravity and Codex Desktop, do not say
which folder is open. Their first call in a project is refused until you press Allow in dualbrain's popup, or run
\`dualbrain project add\` there.`;

export async function runSetup(options: SetupOptions): Promise<SetupReply> {
  const machine = thisMachine();
  const earlier = readInstall();
  const changes = setUp(machine, options);
  // A live job is not disturbed: the next one to start replaces an outdated host.
  if (!options.dryRun && changes[0]?.action === 'updated' && (await liveJobs()).length === 0) await endRunningHosts();
  const notice = earlier ? null : NOTICE;
  const warnings = knownLinks().length > 0 ? [] : confinementWarnings(machine);
  const next = options.dryRun || changes[0]?.error ? [] : nextSteps(machine, changes, earlier?.version);
  const extension = locate(machine, '{program}/extension');
  const fields = { extension, command: launcherPath(machine, 'command'), notice, warnings, next };
  return outcome(changes, options.dryRun, fields, [notice, notice && GATES_ADVICE, ...warnings, ...next]);
}

export async function runUninstall(dryRun: boolean): Promise<SetupReply> {
  const machine = thisMachine();
  const changes = await uninstall(machine, dryRun);
  if (changes.length === 0)
    return outcome(changes, dryRun, {}, ['dualbrain is not set up: there is nothing to remove.']);
  const last = firstError(changes)
    ? 'Mend what was refused, then run `dualbrain uninstall` again.'
    : `Remove the extension at chrome://extensions. Job history and settings stay in ${machine.state}`;
  return outcome(changes, dryRun, {}, [dryRun ? null : last]);
}

function outcome(changes: SetupChange[], dryRun: boolean, fields: object, remarks: Part[]): SetupReply {
  const error = firstError(changes);
  const heading = dryRun ? 'Dry run: nothing was changed. This is what would be.' : null;
  const text = paragraphs(heading, describeChanges(changes), ...remarks);
  return { json: { dryRun, changes, ...fields, error }, text, exit: exitStatus(error) };
}

function nextSteps(machine: Machine, changes: SetupChange[], earlierVersion: string | undefined): string[] {
  const serverChanged = ({ label, action }: SetupChange): boolean =>
    label.endsWith('MCP server') && ['added', 'updated'].includes(action);
  // The extension reloads by itself only for a higher version.
  const needsReload = changes[0]?.action === 'updated' && !isLaterVersion(VERSION, earlierVersion ?? '');
  const bin = dirname(launcherPath(machine, 'command'));
  return [
    !installedProgram('dualbrain') && `To have the \`dualbrain\` command, add this folder to PATH: ${bin}`,
    changes.some(serverChanged) && `Restart your agents, so that they load dualbrain. ${ALLOWING}`,
    knownBrowsers().length === 0
      ? knownLinks().length === 0 && loadUnpacked(machine)
      : needsReload && 'Reload dualbrain at chrome://extensions.',
  ].filter((step) => step !== false);
}

function loadUnpacked(machine: Machine): string {
  const shortcut = machine.platform === 'darwin' ? 'Cmd+Shift+G' : 'Ctrl+L';
  const lead = linkAdvice(machine) ? 'A browser on this machine takes one step instead.' : 'One step is yours.';
  return `${lead} In the browser that is signed in to ChatGPT, open chrome://extensions, turn on Developer mode,
choose Load unpacked and pick this folder (${shortcut} lets you paste it):

  ${locate(machine, '{program}/extension')}

Leave Developer mode on, or the browser disables the extension.
Then \`dualbrain doctor --live\` proves the whole path with one small message.`;
}
