import table from '../../manifests/agents.json' with { type: 'json' };
import skill from '../../manifests/skill.md?raw';
import { Failure } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';
import type { Addition, Server } from './addition.ts';
import { codexFields } from './codex-entry.ts';
import { commandLine, launcherPath, NODE_LAUNCHER } from './launchers.ts';
import { installedProgram, isPresent, locate, type Machine } from './machine.ts';

export type Agent = {
  id: string;
  name: string;
  /** The agent is installed if one of these programs is, or one of the places in `signs` exists. */
  programs: string[];
  signs: string[];
  /** The file that lists MCP servers, the key that they are under, and the `type` that an entry needs there. */
  config: string;
  key: string;
  type?: string;
  skills: string;
  hooks?: string;
  sidecars?: { folder: string; switches: string };
};

const AGENTS: Agent[] = table;
const NAME = 'dualbrain';
/** The hook waits for as long as the job runs, and the longest that a setting allows is a day. */
const HOOK_TIMEOUT_SECONDS = 24 * 60 * 60;

/** The agents in a list such as `claude,codex`, or without one, those that are installed. */
export function chooseAgents(machine: Machine, list?: string): Agent[] {
  if (list === undefined) return AGENTS.filter((agent) => isInstalled(machine, agent));
  if (list === 'none') return [];
  return [...new Set(list.split(',').map((name) => agentNamed(name.trim())))];
}

function isInstalled(machine: Machine, { signs, programs }: Agent): boolean {
  return signs.some((place) => isPresent(locate(machine, place))) || programs.some(installedProgram);
}

function agentNamed(wanted: string): Agent {
  const plain = (name: string): string => name.toLowerCase().replaceAll(/[ _-]/g, '');
  const agent = AGENTS.find(({ id, name }) => [id, plain(name)].includes(plain(wanted)));
  if (agent) return agent;
  const ids = AGENTS.map(({ id }) => id).join(', ');
  throw new Failure('usage', `There is no agent "${wanted}".`, `--agents takes none, or a list of: ${ids}.`);
}

export function serverAddition(machine: Machine, agent: Agent): Addition {
  const value = {
    ...(agent.type && { type: agent.type }),
    ...start(machine, 'mcp'),
    ...(agent.id === 'codex' && codexFields(locate(machine, agent.config))),
  };
  return { kind: 'server', ...at(machine, agent, 'MCP server', agent.config), keys: [agent.key, NAME], value };
}

export function skillAddition(machine: Machine, agent: Agent): Addition {
  const place = `${agent.skills}/${NAME}/SKILL.md`;
  return { kind: 'file', ...at(machine, agent, 'skill', place), content: skill, editable: true };
}

/** What wakes an idle agent when its job ends. Only some agents can be woken. */
export function wakeUps(machine: Machine, agent: Agent): Addition[] {
  if (agent.hooks) {
    const hook = {
      type: 'command',
      ...hookCommand(machine, agent),
      asyncRewake: true,
      timeout: HOOK_TIMEOUT_SECONDS,
    };
    const value = { matcher: `mcp__${NAME}__.*`, hooks: [hook] };
    return [{ kind: 'hook', ...at(machine, agent, 'hook', agent.hooks), keys: ['hooks', 'PostToolUse'], value }];
  }
  if (!agent.sidecars) return [];
  const { folder, switches } = agent.sidecars;
  const sidecar = {
    description: 'Tells a conversation when its dualbrain job has ended',
    ...start(machine, 'notify', agent.id),
    restart_policy: 'on-failure',
  };
  const content = `${JSON.stringify(sidecar, null, 2)}\n`;
  return [
    { kind: 'file', ...at(machine, agent, 'sidecar', `${folder}/${NAME}/sidecar.json`), content },
    {
      kind: 'switch',
      ...at(machine, agent, 'sidecar switch', switches),
      keys: ['sidecars', NAME],
      value: { enabled: true },
    },
  ];
}

function start(machine: Machine, ...args: string[]): Server {
  return { ...commandLine(machine, ...args), env: { DUALBRAIN_HOME: machine.state } };
}

/** A bare `command` goes to a shell, which on Windows may be Git Bash or PowerShell. One with `args` goes to none. */
function hookCommand(machine: Machine, agent: Agent): { command: string; args?: string[] } {
  return machine.platform === 'win32'
    ? { command: machine.node, args: [locate(machine, NODE_LAUNCHER), 'notify', agent.id] }
    : { command: `${shellQuote(launcherPath(machine, 'command'))} notify ${agent.id}` };
}

function at(machine: Machine, agent: Agent, what: string, place: string): Pick<Addition, 'hop' | 'label' | 'path'> {
  return { hop: 'agents', label: `${agent.name} ${what}`, path: locate(machine, place) };
}
