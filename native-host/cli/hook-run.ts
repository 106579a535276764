// `dualbrain hook run EVENT`, as git and the agents call it. It skips the parser and the operations table, since an
// agent waits for it twice in every turn.
import { text } from 'node:stream/consumers';
import { describeError, ERRORS, Failure } from '../../shared/errors/index.ts';
import { printable } from '../../shared/printable.ts';
import { paragraphs } from '../../shared/text.ts';
import { readGates } from '../gates/record.ts';
import { endTurn, startTurn } from '../gates/stop.ts';
import { repositoryTop, resolveWorkspace, type Workspace } from '../guard/workspace.ts';
import { isInsideJob } from '../models/codex/job-mark.ts';
import { checkText } from '../operations/check-text.ts';
import { repositoryOf } from '../review/ledger/dismissals.ts';

/** What Claude Code, Codex and Gemini CLI all send. Cursor runs Claude Code's hooks too, and counts blocks in `loop_count`. */
type TurnEvent = { cwd?: string; session_id?: string; stop_hook_active?: boolean; loop_count?: number };

const TO_AGENT = `This is dualbrain's stop gate, which the user installed. Before you say that the work is done, fix or answer any open finding, and call dualbrain's \`review\` tool with \`branch: true\` and this work's topic, if it has one (or run \`dualbrain review --branch\`). If the work is unfinished, or the user wants no review now, say that it is not approved, and stop: the gate does not ask twice about the same code.`;

const WAY_OUT = 'To push without an approval, add --no-verify.';

export async function runHook([event, remote = 'origin']: string[]): Promise<void> {
  const isTurn = event === 'turn-start' || event === 'turn-end';
  try {
    if (isTurn) await onTurn(event);
    else if (event === 'pre-push') await onPush(remote);
    else throw new Failure('usage', 'The event must be pre-push, turn-start or turn-end.', '');
  } catch (thrown) {
    const { code, message } = describeError(thrown);
    process.stderr.write(printable(`dualbrain: ${message} [${code}]\n`));
    // An error stops a push, since nothing vouches for it. It never holds up an agent.
    if (isTurn) return;
    if (event === 'pre-push') process.stderr.write(`${WAY_OUT}\n`);
    process.exitCode = ERRORS[code].exit;
  }
}

const workspaceAt = (folder: string): Workspace => resolveWorkspace({ offered: [folder], confined: false });

async function onTurn(event: 'turn-start' | 'turn-end'): Promise<void> {
  const input = JSON.parse(await text(process.stdin)) as TurnEvent;
  const { cwd = process.cwd(), session_id: session = '' } = input;
  const wasBlocked = Boolean(input.stop_hook_active || input.loop_count);
  // The agent that started a Codex task answers for its edits.
  if (isInsideJob() || repositoryTop(cwd) === undefined) return;
  const repository = repositoryOf(cwd);
  if (!readGates().some((gate) => gate.name === 'stop' && gate.repository === repository)) return;

  const workspace = workspaceAt(cwd);
  if (event === 'turn-start') return startTurn(workspace.root, session);
  const due = await endTurn(workspace, session, wasBlocked);
  if (!due) return;
  const reason = printable(paragraphs(checkText(due, 'mcp'), TO_AGENT));
  process.stdout.write(`${JSON.stringify({ decision: 'block', reason })}\n`);
}

async function onPush(remote: string): Promise<void> {
  const input = await text(process.stdin);
  if (input === '' && process.env.PRE_COMMIT_REMOTE_NAME)
    throw new Failure(
      'usage',
      'pre-commit does not tell the hooks in its config all that is being pushed.',
      'Take dualbrain out of that file, and run `dualbrain hook install pre-push`.',
    );
  const refusals = await (await import('../gates/push.ts')).checkPush(workspaceAt(process.cwd()), remote, input);
  if (refusals.length === 0) return;
  const reports = refusals.flatMap(({ ref, result, command }) => [
    `dualbrain stopped the push of ${ref}.`,
    checkText(result, 'cli'),
    `${result.unread.length === 0 ? 'After a fix, this' : 'This'} review is due:\n  ${command}`,
  ]);
  process.stderr.write(printable(`${paragraphs(...reports, WAY_OUT)}\n`));
  process.exitCode = 1;
}
