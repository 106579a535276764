import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { describeError, Failure } from '../../shared/errors/index.ts';
import type { Call, CallResult } from '../../shared/popup-messages.ts';
import { resolveWorkspace, type Workspace } from '../guard/workspace.ts';
import { listJobs } from '../jobs/store.ts';
import { OPERATIONS } from '../operations/table.ts';
import { openChannel } from '../system/channel.ts';
import { projectsFile } from '../system/projects.ts';
import { timeoutSignal } from '../system/timer.ts';

/** The popup never waits for a job to end, only for one to start or stop. */
const CALL_TIMEOUT_MS = 120_000;

/** The life of the host's child: it answers calls until the host closes its input, and finishes those under way. */
export async function servePopupCalls(): Promise<void> {
  const host = openChannel<Call, CallResult>(process.stdin, process.stdout);
  for await (const call of host.messages) {
    void callOperation(call).then(
      (value) => host.send({ type: 'result', id: call.id, value }),
      (error: unknown) => host.send({ type: 'result', id: call.id, error: describeError(error) }),
    );
  }
}

async function callOperation({ operation: name, input, confirmed }: Call): Promise<unknown> {
  const operation = OPERATIONS.find((each) => each.popup && each.name === name);
  if (!operation) throw new Failure('usage', `The popup has no operation named ${name}.`, '');
  const reply = await operation.call(input, {
    face: 'popup',
    isPerson: true,
    wantsJson: true,
    signal: timeoutSignal(CALL_TIMEOUT_MS),
    workspace: async (requested = '') =>
      name === 'project add' ? typedWorkspace(requested) : knownWorkspace(requested),
    progress() {},
    confirm: async () => confirmed,
    readInput: async () => '',
  });
  return reply.json;
}

/** A project, or the workspace of a job. It is that very folder, also inside a larger one that is known. */
async function knownWorkspace(root: string): Promise<Workspace> {
  const isKnown = Object.hasOwn(projectsFile.read().projects, root) || (await listJobs({ root, limit: 1 })).length > 0;
  if (!isKnown) throw new Failure('workspace_not_allowed');
  if (!existsSync(root)) throw new Failure('workspace_missing', `${root} is no longer there.`);
  const { folder } = resolveWorkspace({ requested: root, offered: [], confined: false });
  return { root: folder, folder };
}

/** No shell has read the path, and Windows' "Copy as path" puts it in quotes. */
function typedWorkspace(typed: string): Workspace {
  const path = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[\\/])/, () => homedir());
  if (isAbsolute(path)) return resolveWorkspace({ requested: path, offered: [], confined: false });
  throw new Failure('bad_workspace', `${path} is not a full path.`, 'Start it at the root, or with ~.');
}
