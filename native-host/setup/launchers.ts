// The scripts through which browsers and agents start the stable copy. They get a bare PATH, and write nothing.
import { COMMAND_FILE } from '../../shared/popup-messages.ts';
import { shellQuote } from '../../shared/text.ts';
import { findNodeScript } from '../system/node.ts';
import type { FileAddition } from './addition.ts';
import { locate, type Machine, thisMachine } from './machine.ts';

type Role = 'command' | 'host';

/** For Windows programs that can neither start a batch file nor set a variable. */
export const NODE_LAUNCHER = '{program}/bin/dualbrain.cjs';

const NODE_SCRIPT = `// Written by \`dualbrain setup\`.
const { resolve } = require('node:path');
process.env.DUALBRAIN_HOME = resolve(__dirname, '../..');
require((process.argv[1] = resolve(__dirname, '../cli.js')));
`;

export function launcherPath(machine: Machine, role: Role): string {
  const name = role === 'host' ? 'dualbrain-host' : 'dualbrain';
  return locate(machine, `{program}/bin/${name}${machine.platform === 'win32' ? '.bat' : ''}`);
}

export function launchers(machine: Machine): FileAddition[] {
  const script = machine.platform === 'win32' ? batchFile : shellScript;
  const scripts = (['host', 'command'] as const).map((role): FileAddition => ({
    kind: 'file',
    hop: 'launcher',
    label: role === 'host' ? 'Launcher' : 'Command',
    path: launcherPath(machine, role),
    content: script(machine, role),
    executable: true,
  }));
  const forPopup = locate(machine, `{program}/extension/${COMMAND_FILE}`);
  scripts.push({
    kind: 'file',
    hop: 'launcher',
    label: "Popup's command",
    path: forPopup,
    content: typedCommand(machine),
  });
  if (machine.platform !== 'win32') return scripts;
  const path = locate(machine, NODE_LAUNCHER);
  return [...scripts, { kind: 'file', hop: 'launcher', label: 'Command for hooks', path, content: NODE_SCRIPT }];
}

/** What a person types to run dualbrain, whether or not it is on PATH. */
export function typedCommand(machine: Machine = thisMachine()): string {
  const path = launcherPath(machine, 'command');
  // PowerShell takes a quoted path for a string, so cmd.exe runs it, in either shell.
  if (machine.platform === 'win32') return /^[\w:\\.-]+$/.test(path) ? path : `cmd /c call "${path}"`;
  const home = path.startsWith(`${machine.home}/`) ? `${machine.home}/` : '';
  const rest = path.slice(home.length);
  return (home && '~/') + (/^[\w/.-]+$/.test(rest) ? rest : shellQuote(rest));
}

/** How an agent starts dualbrain. Some split `command` at spaces, and some cannot start a batch file. */
export function commandLine(machine: Machine, ...args: string[]): { command: string; args: string[] } {
  return machine.platform === 'win32'
    ? { command: machine.node, args: [locate(machine, '{program}/cli.js'), ...args] }
    : { command: '/bin/sh', args: [launcherPath(machine, 'command'), ...args] };
}

function shellScript(machine: Machine, role: Role): string {
  const program = shellQuote(locate(machine, '{program}/cli.js'));
  // Codex from npm is itself a script that looks for `node`.
  const start = role === 'host' ? `PATH="$PATH:\${node%/*}" exec "$node" ${program} native` : `exec "$node" ${program}`;
  return `#!/bin/sh
# Written by \`dualbrain setup\`.
export DUALBRAIN_HOME=${shellQuote(machine.state)}
${findNodeScript(machine.node)}
${start} "$@"
`;
}

/** cmd.exe reads a batch file in the console's code page, so the state folder is named by `%~dp0`, the file's own. */
function batchFile({ node }: Machine, role: Role): string {
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    // Unless it is given another, chcp swallows standard input.
    ...(/[^ -~]/.test(node) ? ['chcp 65001 >nul <nul'] : []),
    'set "DUALBRAIN_HOME=%~dp0..\\.."',
    `set "DUALBRAIN_NODE=${node.replaceAll('%', '%%')}"`,
    // This searches PATH alone. A bare `node` would be looked for in the current folder first.
    'if not exist "%DUALBRAIN_NODE%" for %%n in (node.exe) do set "DUALBRAIN_NODE=%%~$PATH:n"',
    'if not exist "%DUALBRAIN_NODE%" set "DUALBRAIN_NODE=%ProgramFiles%\\nodejs\\node.exe"',
    `"%DUALBRAIN_NODE%" "%~dp0..\\cli.js" ${role === 'host' ? 'native ' : ''}%*`,
    '',
  ].join('\r\n');
}
