// The one message of a question, in each of the four modes.
import { systemCode } from '../../shared/errors/index.ts';
import type { NotShown } from '../../shared/job.ts';
import { english, phrase } from '../../shared/phrases.ts';
import { type AttachmentRequest, type Attachments, readAttachments } from '../context/evidence/attachments.ts';
import { currentView } from '../context/evidence/evidence.ts';
import { listOmissions } from '../context/pack/omissions.ts';
import { fit, type Section, sizeOf, totalSize } from '../context/pack/pack.ts';
import { repositoryMap } from '../context/related/repository-map.ts';
import { diffSection } from '../context/snapshot/changed-files.ts';
import { takeSnapshot } from '../context/snapshot/snapshot.ts';
import { notGiven } from '../dialogue/handover.ts';
import { messageSize, tooLargeToAttach, withDefaults } from '../dialogue/message-size.ts';
import { compose, type Enclosed, limitsFor, type Opening, ownWords, roomIn } from '../dialogue/messages.ts';
import { GROUND_RULES, safeParagraphs } from '../dialogue/prompts.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { ModelChoice } from '../models/model.ts';
import { findingsOn } from '../review/messages/open-findings.ts';
import { latestRuns, runSection } from '../runs/runs.ts';

const ROLES = {
  ask: safe`You advise a programmer's coding agent. Answer directly, and say what you are unsure of.`,
  plan: safe`You plan work for a coding agent. Ground the plan in the code as it is. Give ordered steps that name files, the risks, and acceptance criteria that can be checked. Prefer the smallest design that works.`,
  derive: safe`Work this out from first principles. State your assumptions, show the reasoning step by step, test the result on edge cases, and say what remains unproven.`,
  diagnose: safe`You diagnose a failure for a coding agent. Give the root cause with its evidence, a minimal reproduction, and the fix. Keep what you saw apart from what you infer.`,
};

const FOR_MAP = 12_000;

type Mode = keyof typeof ROLES;

export type AskRequest = ModelChoice & AttachmentRequest & { prompt: string; mode: Mode; uploadsApproved?: boolean };

/** What was gathered when the job began. Plain JSON. */
export type Question = {
  workspace: Workspace;
  mode: Mode;
  prompt: SafeText;
  choice: ModelChoice;
  uploadsApproved?: boolean;
  /** A question that was stored in format 1 has only its finished messages. */
  material?: { attachments: Attachments; background: Section[]; notShown: NotShown[] };
};

/** `handed` names the findings that it gives to the chat. */
export type QuestionPlan = { opening: Opening; handed: string[] };

/** These modes can ask for evidence. */
export const explores = (mode: Mode): boolean => mode === 'plan' || mode === 'diagnose';

/** `diagnose` leaves a snapshot of the uncommitted change in `folder`. */
export async function gatherQuestion(
  workspace: Workspace,
  request: AskRequest,
  folder: string,
): Promise<Required<Question>> {
  const { mode, model, effort, uploadsApproved = false } = request;
  const choice = withDefaults({ model, effort });
  const attachments = await readAttachments(workspace, request, folder);
  const found = mode === 'diagnose' ? await failureIn(workspace, folder) : { background: [], notShown: [] };
  if (mode === 'plan')
    found.background.push(
      repositoryMap((await currentView(workspace)).paths(), Math.min(FOR_MAP, messageSize(choice) / 6)),
    );
  return {
    workspace,
    mode,
    prompt: ownWords(request.prompt),
    choice,
    uploadsApproved,
    material: { attachments, ...found },
  };
}

/** The failed runs and the uncommitted change. A failure can be diagnosed without a diff. */
async function failureIn(
  workspace: Workspace,
  folder: string,
): Promise<{ background: Section[]; notShown: NotShown[] }> {
  const changeOrWhyNot = takeSnapshot(workspace, { type: 'uncommitted' }, folder).catch((error: unknown) => {
    const code = systemCode(error);
    if (code === 'nothing_to_review' || code === 'not_a_repository') return { files: [], notShown: [] };
    if (code === 'change_too_large')
      return { files: [], notShown: [{ path: phrase('whole_change'), reason: phrase('too_large') }] };
    throw error;
  });
  const [{ files, notShown }, runs] = await Promise.all([changeOrWhyNot, latestRuns(workspace)]);
  return {
    background: [...runs.filter(({ exitCode }) => exitCode !== 0).map(runSection), ...files.map(diffSection)],
    notShown,
  };
}

/** Named files get their room first, and must fit whole. What else does not fit is listed, and can be asked for. */
export async function planQuestion(
  question: Required<Question>,
  topic: string | null,
  given: string[],
): Promise<QuestionPlan> {
  const { workspace, mode, prompt, choice, material } = question;
  const { named, matched, uploads } = material.attachments;
  const limits = { ...limitsFor(messageSize(choice)), ...(!explores(mode) && { evidence_rounds: 0 }) };
  const frame = { instructions: safeParagraphs(ROLES[mode], GROUND_RULES), limits, uploads };
  const findings = notGiven(await findingsOn({ workspace: workspace.root, topic }, 'chatgpt'), given);
  const known = [...material.attachments.notShown, ...material.notShown];

  const room = roomIn(frame);
  const [largest] = named.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (largest && totalSize(named) > room) {
    const [needed, held] = [totalSize(named), room].map((size) => size.toLocaleString('en'));
    throw tooLargeToAttach(
      english(largest.path),
      `the named files have ${needed} characters, and one message holds ${held}`,
    );
  }
  const left = room - totalSize(named);
  const others = [...findings, ...material.background, ...matched];
  const isTight = totalSize(others) + listOmissions(known, left).length > left;
  const listRoom = isTight ? Math.floor(Math.min(left / 4, 4000)) : 0;
  const { sections, omitted } = fit<Section & { id?: string }>(others, left - listRoom);
  const attached = (section: Section): Enclosed =>
    [...named, ...matched].some(({ title }) => title === section.title)
      ? { ...section, about: { role: 'attachment' } }
      : section;
  const words = safe`## The request\n\n${prompt}`;
  const opening = compose(frame, {
    words,
    sections: [...named, ...sections].map(attached),
    notShown: [...known, ...omitted],
    listRoom,
  });
  return { opening, handed: sections.flatMap(({ id, isCut }) => (id && !isCut ? id : [])) };
}
