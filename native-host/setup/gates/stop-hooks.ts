// The agents' hooks for the stop gate. They go in each agent's user settings and serve every project that has the
// gate, so no project gains a file with this machine's paths, and a new worktree is covered at once.
import { Failure } from '../../../shared/errors/index.ts';
import { removePath } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { readStored, writeStored } from '../../system/stored.ts';
import type { ConfigAddition, Made } from '../addition.ts';
import { chooseAgents } from '../agents.ts';
import { attempt, type SetupChange } from '../changes.ts';
import { planEntry, planEntryRemoval } from '../config-entries.ts';
import { typedCommand } from '../launchers.ts';
import { locate, type Machine } from '../machine.ts';
import { hookProgram, shellCommand } from './command.ts';

type AgentHooks = { file: string; start: string; end: string };

const HOOKS: Record<string, AgentHooks> = {
  claude: { file: '{claude}/settings.json', start: 'UserPromptSubmit', end: 'Stop' },
  codex: { file: '{codex}/hooks.json', start: 'UserPromptSubmit', end: 'Stop' },
  gemini: { file: '{gemini}/.gemini/settings.json', start: 'BeforeAgent', end: 'AfterAgent' },
};

type AddedHook = ConfigAddition & { agent: string; made?: Made };

const recordPath = (): string => statePath('stop-hooks.json');
const addedHooks = (): AddedHook[] => readStored<{ hooks: AddedHook[] }>(recordPath())?.hooks ?? [];

/** The agents that have the hooks, as `--agents` names them. */
export const hookedAgents = (): string => [...new Set(addedHooks().map(({ agent }) => agent))].join(',');

function handler(machine: Machine, agent: string, event: string): object {
  const words = ['hook', 'run', event];
  // Gemini CLI takes a missing program's exit status for a block.
  if (machine.platform !== 'win32') return { command: `${shellCommand(machine)} ${words.join(' ')} || true` };
  const [command, ...args] = [...hookProgram(machine), ...words];
  return agent === 'claude' ? { command, args } : { command: `${typedCommand(machine)} ${words.join(' ')}` };
}

function wantedHooks(machine: Machine, list: string | undefined): AddedHook[] {
  const agents = chooseAgents(machine, list);
  const able = agents.filter(({ id }) => id in HOOKS);
  if (able.length === 0 || (list !== undefined && able.length < agents.length))
    throw new Failure(
      'usage',
      `The stop gate works with Claude Code, Codex and Gemini CLI${list === undefined ? ', and none was found' : ''}.`,
      'Name one or more, as in `--agents claude,codex,gemini`.',
    );
  return able.flatMap(({ id, name }) => {
    const { file, start, end } = HOOKS[id] as AgentHooks;
    const hook = (key: string, event: string): AddedHook => ({
      kind: 'hook',
      hop: 'agents',
      agent: id,
      label: `${name} ${key} hook`,
      path: locate(machine, file),
      keys: ['hooks', key],
      value: { hooks: [{ type: 'command', ...handler(machine, id, event) }] },
    });
    return [hook(start, 'turn-start'), hook(end, 'turn-end')];
  });
}

export function addStopHooks(machine: Machine, list: string | undefined, dryRun: boolean): SetupChange[] {
  const hooks = addedHooks();
  const changes = wantedHooks(machine, list).map((hook) =>
    attempt(hook, dryRun, () => {
      const earlier = hooks.find(({ label, path }) => label === hook.label && path === hook.path);
      const { action, made = earlier?.made, carryOut } = planEntry(hook);
      return {
        action,
        carryOut() {
          carryOut?.();
          if (earlier) Object.assign(earlier, hook, { made });
          else hooks.push({ ...hook, made });
          writeStored(recordPath(), { hooks }, { durable: true });
        },
      };
    }),
  );
  return changes;
}

/** The last goes first, which gives each file back byte for byte. */
export function removeStopHooks(dryRun: boolean): SetupChange[] {
  const changes = addedHooks()
    .toReversed()
    .map((hook) => attempt(hook, dryRun, () => planEntryRemoval(hook, hook.made)));
  if (!dryRun && changes.every(({ error }) => !error)) removePath(recordPath());
  return changes;
}
