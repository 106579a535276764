// `ask` in its four modes.
import { systemCode } from '../../shared/errors/index.ts';
import type { JobResult } from '../../shared/job.ts';
import { readAttachments } from '../context/evidence/attachments.ts';
import { diffSection } from '../context/snapshot/changed-files.ts';
import { workspaceEvidence } from '../context/evidence/evidence.ts';
import { latestRuns, runSection } from '../runs/runs.ts';
import { openSnapshot, type Snapshot, takeSnapshot } from '../context/snapshot/snapshot.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { ModelChoice } from '../models/model.ts';
import type { Conversation } from './conversation.ts';
import { holdDialogue, sendOpening, STILL_ASKING } from './dialogue.ts';
import { compose, currentLimits, type Opening, ownWords } from './messages.ts';
import { GROUND_RULES, paragraphs, ROLES } from './prompts.ts';
import type { Reply } from './reply.ts';

type Mode = Exclude<keyof typeof ROLES, 'review'>;
export type AskRequest = ModelChoice & { prompt: string; mode: Mode; files: string[] };
export type Question = { workspace: Workspace; mode: Mode; prompt: SafeText; choice: ModelChoice; opening: Opening };

const explores = (mode: Mode): boolean => mode === 'plan' || mode === 'diagnose';

/** `diagnose` leaves a snapshot of the uncommitted change in `folder`. */
export async function prepareQuestion(workspace: Workspace, request: AskRequest, folder: string): Promise<Question> {
  const { mode, model, effort } = request;
  const limits = { ...currentLimits(), ...(!explores(mode) && { max_parts: 1, evidence_rounds: 0 }) };
  const prompt = ownWords(request.prompt);
  const attached = await readAttachments(workspace, request.files);
  const [change, runs] =
    mode === 'diagnose' ? await Promise.all([changeIn(workspace, folder), latestRuns(workspace)]) : [];
  // It saves the model a round of evidence.
  const top =
    mode === 'plan' && (await workspaceEvidence(workspace)({ type: 'list', path: '' }, limits.context_budget / 10));
  const opening = compose({
    instructions: paragraphs(ROLES[mode], GROUND_RULES, top && top.outcome !== 'refused' && top.text),
    words: safe`## The request\n\n${prompt}`,
    sections: [
      ...attached.sections,
      ...(runs ?? []).filter(({ exitCode }) => exitCode !== 0).map(runSection),
      ...(change?.files ?? []).map(diffSection),
    ],
    notShown: [...attached.notShown, ...(change?.notShown ?? [])],
    limits,
  });
  return { workspace, mode, prompt, choice: { model, effort }, opening };
}

/** A failure can be diagnosed without a diff. */
async function changeIn(
  workspace: Workspace,
  folder: string,
): Promise<Pick<Snapshot, 'files' | 'notShown'> | undefined> {
  try {
    return await takeSnapshot(workspace, { type: 'uncommitted' }, folder);
  } catch (error) {
    const code = systemCode(error);
    if (code === 'nothing_to_review' || code === 'not_a_repository') return undefined;
    if (code === 'change_too_large')
      return { files: [], notShown: [{ path: 'the uncommitted changes', reason: 'too large' }] };
    throw error;
  }
}

export async function answerQuestion(
  { workspace, mode, opening }: Question,
  conversation: Conversation,
  folder: string,
): Promise<Pick<JobResult, 'answer' | 'incomplete'>> {
  if (!explores(mode)) return { answer: (await sendOpening(conversation, opening)).at(-1)?.answer ?? null };
  const evidence = openSnapshot(folder)?.evidence ?? workspaceEvidence(workspace);
  const { conclusion, prose } = await holdDialogue(conversation, { opening, evidence, objection });
  return conclusion ? { answer: conclusion.prose } : { answer: prose || null, incomplete: true };
}

function objection(reply: Reply): SafeText | undefined {
  if (reply.type === 'evidence') return STILL_ASKING;
  if (reply.type === 'malformed') return reply.problem;
  return reply.prose === '' ? safe`it holds no answer` : undefined;
}
