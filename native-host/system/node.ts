// Finds a Node that works. An upgrade, as Homebrew's, deletes the old Node or its libraries, also under a running process.
import { spawnSync } from 'node:child_process';
import { Failure } from '../../shared/errors/index.ts';
import { shellQuote } from '../../shared/text.ts';

/** Where version managers and package managers keep Node. */
const USUAL_NODES = [
  '/opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node /snap/bin/node',
  '"$HOME"/.volta/bin/node "$HOME"/.nvm/versions/node/*/bin/node "$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node "$HOME"/.local/share/fnm/aliases/default/bin/node',
  '"$HOME/Library/Application Support/fnm/aliases/default/bin/node"',
];

const NODE_MOVED = 'Node has moved, or no longer starts.';
const INSTALL_NODE = 'Install Node 20.19 or later, then run `dualbrain setup`.';

/** Shell code that sets `node` to the first that works: `preferred`, one on PATH, or one in a usual place. */
export function findNodeScript(preferred: string): string {
  return `works() {
  # A relative entry in PATH would find a program in the repository.
  case "$node" in /*) ;; *) return 1 ;; esac
  case "$("$node" --version 2>/dev/null </dev/null)" in v[2-9][0-9].*) ;; *) return 1 ;; esac
}
find_node() {
  IFS=:
  for folder in $PATH; do node="$folder/node"; works && return; done
  for node in ${USUAL_NODES.join(' \\\n    ')}; do
    works && return
  done
  echo ${shellQuote(`dualbrain: ${NODE_MOVED} ${INSTALL_NODE}`)} >&2
  exit 3
}
node=${shellQuote(preferred)}
works || find_node`;
}

/** The Node for a child of a process that may have run for long. Windows lets nobody delete a program that runs. */
export function workingNode(): string {
  if (process.platform === 'win32') return process.execPath;
  const script = `${findNodeScript(process.execPath)}\nprintf %s "$node"`;
  const { stdout, error } = spawnSync('/bin/sh', ['-c', script], { encoding: 'utf8' });
  if (error) throw error;
  if (!stdout) throw new Failure('setup_broken', NODE_MOVED, INSTALL_NODE);
  return stdout;
}
