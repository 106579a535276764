// Installs, removes and checks the gates.
import { existsSync } from 'node:fs';
import { Failure } from '../../../shared/errors/index.ts';
import { paragraphs } from '../../../shared/text.ts';
import { repositoryAt } from '../../context/snapshot/survey.ts';
import { type Gate, type GateName, gatesBesides, isSameGate, readGates, writeGates } from '../../gates/record.ts';
import { startTurn } from '../../gates/stop.ts';
import { repositoryOf } from '../../review/ledger/dismissals.ts';
import { describeChanges, exitStatus, firstError, type SetupChange, type SetupReply } from '../changes.ts';
import type { Observation } from '../doctor/check.ts';
import { type Machine, thisMachine } from '../machine.ts';
import { addPushHook, hooksFolder, removePushHook } from './push-hook.ts';
import { addStopHooks, hookedAgents, removeStopHooks } from './stop-hooks.ts';

export const GATES_ADVICE = `Two optional gates keep unreviewed work from passing as done. In a project, \`dualbrain hook install pre-push\` stops
a push that is not approved, and \`dualbrain hook install stop\` tells an agent what is unread or open as it ends a turn.`;

const INSTALLED = {
  'pre-push': 'A push from this repository now needs an approval. `git push --no-verify` skips the gate.',
  stop: 'An agent that edits this project is now told what is unread or open when it ends its turn. Restart any that is running.',
};

async function gateAt(name: GateName, root: string): Promise<Gate> {
  const gate = { name, repository: repositoryOf(root), top: repositoryAt(root).top };
  return name === 'pre-push' ? { ...gate, hooks: await hooksFolder(gate) } : gate;
}

export async function installGate(name: GateName, root: string, agents?: string, dryRun = false): Promise<SetupReply> {
  const machine = thisMachine();
  const gate = await gateAt(name, root);
  const changes = name === 'stop' ? addStopHooks(machine, agents, dryRun) : await addPushHook(machine, gate, dryRun);
  if (dryRun || changes.every(({ error }) => error)) return replyOf(changes, dryRun);

  writeGates([...gatesBesides(gate), gate]);
  if (name === 'stop') await startTurn(root, '');
  const isNewToCodex = changes.some(({ label, action }) => label.startsWith('Codex') && action !== 'unchanged');
  const approval = isNewToCodex && 'Codex skips its hooks until you approve them: enter /hooks in Codex.';
  return replyOf(changes, dryRun, paragraphs(INSTALLED[name], approval));
}

export async function removeGate(name: GateName, root: string, dryRun = false): Promise<SetupReply> {
  const here = await gateAt(name, root);
  const recorded = readGates().find((gate) => isSameGate(gate, here));
  const changes = await takeOut(recorded ?? here, gatesBesides(here), dryRun);
  const isRemoved = recorded || changes.length > 0;
  return replyOf(changes, dryRun, `The ${name} gate is ${isRemoved ? 'now off' : 'not installed'} in ${here.top}`);
}

/** For `uninstall`. */
export async function removeAllGates(dryRun: boolean): Promise<SetupChange[]> {
  const gates = readGates();
  const changes: SetupChange[] = [];
  for (const [index, gate] of gates.entries()) changes.push(...(await takeOut(gate, gates.slice(index + 1), dryRun)));
  return changes;
}

/** The agents' hooks go with the last stop gate. */
async function takeOut(gate: Gate, staying: Gate[], dryRun: boolean): Promise<SetupChange[]> {
  const others = staying.filter(({ name, repository }) => name === gate.name && existsSync(repository));
  const changes =
    gate.name === 'pre-push'
      ? await removePushHook(thisMachine(), gate, others, dryRun)
      : others[0]
        ? []
        : removeStopHooks(dryRun);
  if (!dryRun && !firstError(changes)) writeGates(gatesBesides(gate));
  return changes;
}

function replyOf(changes: SetupChange[], dryRun: boolean, remark?: string): SetupReply {
  const error = firstError(changes);
  const last = dryRun ? 'Dry run: nothing was changed.' : !error && remark;
  return {
    json: { dryRun, changes, error },
    text: paragraphs(describeChanges(changes), last),
    exit: exitStatus(error),
  };
}

/** For `doctor`. A gate is whole if installing it again would add nothing. */
export async function checkGates(machine: Machine): Promise<Observation> {
  const gates = readGates().filter(({ top }) => existsSync(top));
  for (const gate of gates) {
    const changes =
      gate.name === 'stop'
        ? addStopHooks(machine, hookedAgents() || undefined, true)
        : await addPushHook(machine, gate, true);
    const fault = changes.find(({ action }) => action !== 'unchanged' && action !== 'kept');
    if (!fault) continue;
    throw new Failure(
      'setup_broken',
      `The ${fault.label} in ${fault.path} is missing or has changed.`,
      `In ${gate.top}, run \`dualbrain hook install ${gate.name}\`, or \`dualbrain hook remove ${gate.name}\`.`,
    );
  }
  return gates.map(({ name, top }) => `${name} in ${top}`).join(', ') || 'None. See `dualbrain hook --help`.';
}
