// The one message of a question, in each of the four modes.
import { Failure } from '../../shared/errors/index.ts';
import { english } from '../../shared/phrases.ts';
import { type AttachmentRequest, type Attachments, readAttachments } from '../context/evidence/attachments.ts';
import { listOmissions } from '../context/pack/omissions.ts';
import { fit, type Section, sizeOf, totalSize } from '../context/pack/pack.ts';
import { messageSize, tooLargeToAttach, withDefaults } from '../dialogue/message-size.ts';
import { compose, type Enclosed, limitsFor, type Opening, ownWords, roomIn } from '../dialogue/messages.ts';
import { GROUND_RULES, safeParagraphs } from '../dialogue/prompts.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { safeName } from '../guard/text.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { ModelChoice } from '../models/model.ts';
import { findingsOn } from '../review/messages/open-findings.ts';
import { type Background, gatherSurroundings, type Surroundings } from './background.ts';
import { findingsNamedIn, type NamedFindings } from './named-findings.ts';

const ROLES = {
  ask: safe`You advise a programmer's coding agent. Answer directly, and say what you are unsure of.`,
  plan: safe`You plan work for a coding agent. Ground the plan in the code as it is. Give ordered steps that name files, the risks, and acceptance criteria that can be checked. Prefer the smallest design that works. The agent can read the code too: leave details to it, and say what it must check first.`,
  derive: safe`Work this out from first principles. State your assumptions, show the reasoning step by step, test the result on edge cases, and say what remains unproven.`,
  diagnose: safe`You diagnose a failure for a coding agent. Give the root cause with its evidence, a minimal reproduction, and the fix. Keep what you saw apart from what you infer.`,
};

const ABOUT_REVIEW = safe`This is a question about your review, and no new round. Answer it in prose, with no verdict.`;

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
  material?: Material;
  /** Those that the prompt names. */
  findings?: NamedFindings;
};

type Material = Surroundings & { attachments: Attachments };

export type Gathered = Question & { material: Material };

/** `handed` names the findings that it gives to the chat. */
export type QuestionPlan = { opening: Opening; handed: string[] };

/** These questions can ask for evidence. */
export const explores = ({ mode, findings }: Pick<Question, 'mode' | 'findings'>): boolean =>
  mode === 'plan' || mode === 'diagnose' || findings !== undefined;

export const goesToReviewer = ({ findings }: Question): boolean => Boolean(findings?.chat ?? findings?.provider);

/** One that explores leaves a snapshot of the change in `folder`. `topicEffort` was chosen earlier, for ChatGPT. */
export async function gatherQuestion(
  workspace: Workspace,
  topic: string | null,
  request: AskRequest,
  { folder, topicEffort }: { folder: string; topicEffort?: string },
): Promise<Gathered> {
  const { mode, uploadsApproved = false } = request;
  const prompt = ownWords(request.prompt);
  const findings = await findingsNamedIn(prompt, { workspace: workspace.root, topic }, mode === 'ask');
  const isToProvider = findings?.provider !== undefined;
  const model = request.model ?? findings?.choice.model;
  const choice = isToProvider
    ? { model, effort: request.effort ?? findings.choice.effort }
    : withDefaults({ model, effort: request.effort ?? topicEffort ?? findings?.choice.effort });
  const attachments = await readAttachments(workspace, request, folder);
  const [upload] = attachments.uploads;
  if (upload && isToProvider)
    throw new Failure(
      'file_refused',
      `Cannot attach ${safeName(upload.name)}: a provider is sent only text.`,
      'Leave it out.',
    );
  const question = { workspace, mode, prompt, choice, uploadsApproved, findings };
  if (!explores(question)) return { ...question, material: { attachments, background: [], notShown: [] } };

  const surroundings = await gatherSurroundings(workspace, {
    purpose: mode === 'plan' || mode === 'diagnose' ? mode : 'finding',
    hasChange: findings?.chat !== undefined,
    subject: findings?.subject,
    takesArchive: !isToProvider,
    request: [prompt, ...(findings?.places ?? [])].join('\n'),
    attachments,
    size: messageSize(choice),
    folder,
  });
  return { ...question, material: { attachments, ...surroundings } };
}

/** Named findings and files get their room first, and must fit whole. What else does not fit is listed, and can be asked for. */
export async function planQuestion(question: Gathered, topic: string | null, given: string[]): Promise<QuestionPlan> {
  const { mode, prompt, choice, material } = question;
  const { named, matched, uploads } = material.attachments;
  const limits = { ...limitsFor(messageSize(choice)), ...(!explores(question) && { evidence_rounds: 0 }) };
  const instructions = safeParagraphs(goesToReviewer(question) && ABOUT_REVIEW, ROLES[mode], GROUND_RULES);
  const frame = { instructions, limits, uploads, archive: material.archive };
  const isNew = ({ id = '' }: Background): boolean => !given.includes(id);
  const needed = question.findings?.needed?.filter(isNew) ?? [];
  const earlier = await otherFindings(question, topic);
  const known = [...material.attachments.notShown, ...material.notShown];

  const room = roomIn(frame) - totalSize(needed);
  if (room < 0) throw new Failure('budget_too_small');
  const [largest] = named.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (largest && totalSize(named) > room) {
    const [needed, held] = [totalSize(named), room].map((size) => size.toLocaleString('en'));
    throw tooLargeToAttach(
      english(largest.path),
      `the named files have ${needed} characters, and one message holds ${held}`,
    );
  }
  const left = room - totalSize(named);
  const others: Background[] = [...earlier, ...material.background, ...matched].filter(isNew);
  const isTight = totalSize(others) + listOmissions(known, left).length > left;
  const listRoom = isTight ? Math.floor(Math.min(left / 4, 4000)) : 0;
  const { sections, omitted } = fit(others, left - listRoom);
  const attached = (section: Section): Enclosed =>
    [...named, ...matched].some(({ title }) => title === section.title)
      ? { ...section, about: { role: 'attachment' } }
      : section;
  const words = safe`## The request\n\n${prompt}`;
  const opening = compose(frame, {
    words,
    sections: [...needed, ...named, ...sections].map(attached),
    notShown: [...known, ...omitted],
    listRoom,
  });
  return { opening, handed: [...needed, ...sections].flatMap(({ id, isCut }) => (id && !isCut ? id : [])) };
}

/** The topic's open findings, but for those that the question names. */
async function otherFindings({ workspace, findings }: Question, topic: string | null): Promise<Background[]> {
  if (findings?.isFollowUp) return [];
  const name = { workspace: workspace.root, topic: findings?.topic ?? topic };
  const named = findings?.needed?.map(({ path }) => english(path)) ?? [];
  const open = await findingsOn(name, findings?.provider ?? 'chatgpt');
  return open.filter(({ path }) => !named.includes(english(path)));
}
