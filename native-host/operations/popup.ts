// Operations for a person at the popup. They have no command and no tool, so that no agent can call them.
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import type { Job } from '../../shared/job.ts';
import type { PopupOperations } from '../../shared/popup-messages.ts';
import { pendingMessage } from '../jobs/approval.ts';
import { sendCommand } from '../jobs/client.ts';
import { listJobs, readJob } from '../jobs/store.ts';
import { projectRules, projectsFile } from '../system/projects.ts';
import { jobId, jobOptions, workspace } from './arguments.ts';
import { edit } from './edit.ts';
import { reviewOptions, reviewRequest, submitPreviewed } from './review.ts';
import { type Caller, defineOperation, type Operation } from './operation.ts';
import { dispatch } from './submit.ts';
import type { ReviewOrder } from '../review/runner.ts';

const RECENT_JOBS = 100;

export async function recentWorkspaces(): Promise<string[]> {
  const roots = (await listJobs({ limit: RECENT_JOBS })).map((record) => record.workspace);
  return [...new Set(roots)].filter((root) => existsSync(root));
}

/** Holds the result to the type that the popup expects. */
function forPopup<Name extends keyof PopupOperations, Shape extends Record<string, z.ZodType>>(
  name: Name,
  description: string,
  input: Shape,
  run: (input: z.infer<z.ZodObject<Shape>>, caller: Caller) => Promise<PopupOperations[Name][1]>,
): Operation {
  return defineOperation({
    name,
    description,
    input,
    popup: true,
    run: async (given, caller) => ({ json: await run(given, caller), text: '' }),
  });
}

const pending = forPopup(
  'pending message',
  'Get the message that waits for approval.',
  { id: jobId },
  async ({ id }) => pendingMessage(await readJob(id)) ?? null,
);

const decide = forPopup(
  'decide',
  'Approve or reject the message with this hash.',
  { id: jobId, hash: z.string(), approved: z.boolean() },
  async ({ id, ...decision }) => {
    if (await sendCommand(await readJob(id), { type: 'decide', ...decision })) return null;
    throw new Failure('wrong_state', 'This message no longer waits for approval.', 'Look at the job again.');
  },
);

const unanswered = forPopup(
  'unanswered message',
  'Get the message at which a job stopped.',
  { id: jobId },
  async ({ id }) => (await import('../dialogue/by-hand.ts')).unansweredMessage(await readJob(id)) ?? null,
);

const paste = forPopup(
  'paste answer',
  'Go on with a job from an answer that was copied by hand.',
  { id: jobId, answer: z.string() },
  async ({ id, answer }, caller) => {
    (await import('../dialogue/by-hand.ts')).checkPastedAnswer(await readJob(id), answer);
    await dispatch({ type: 'resume', id, pastedAnswer: answer }, false, caller);
    return { id };
  },
);

const choices = forPopup('project choices', 'List the projects, those with recent jobs first.', {}, async () => {
  const { projects } = projectsFile.read();
  const roots = new Set([...(await recentWorkspaces()), ...Object.keys(projects)]);
  return [...roots].map((root) => {
    const rules = projectRules(root);
    return {
      root,
      registered: root in projects,
      ...rules,
      inheritsApproval: rules.approve && !projects[root]?.approve,
    };
  });
});

const signIn = forPopup('check sign-in', 'Look at chatgpt.com as a job would, and send nothing.', {}, async () => {
  const { blocker, signedIn } = await (await import('../models/chatgpt/inspect.ts')).probePage();
  if (blocker) throw Failure.from(blocker);
  return { signedIn: signedIn === true };
});

const revoke = forPopup(
  'project revoke',
  'Switch off one rule of a project.',
  { dir: z.string(), rule: z.enum(['approve', 'fullAccess', 'uploads']) },
  async ({ dir, rule }, caller) => {
    if (!projectsFile.read().projects[dir]?.[rule]) return null;
    if (rule === 'approve' && !(await caller.confirm(`Let agents send from ${dir} without your approval?`))) {
      throw new Failure('confirmation_needed');
    }
    await edit(() => projectsFile.set(['projects', dir, rule], false));
    return null;
  },
);

const revisions = forPopup(
  'revisions',
  'List branches and commits to review.',
  { workspace },
  async (input, caller) => {
    const { listRevisions } = await import('../context/git/revisions.ts');
    return listRevisions((await caller.workspace(input.workspace)).root);
  },
);

const reviewChoice = { ...reviewOptions, workspace: z.string(), topic: jobOptions.topic };

async function orderFor(choice: z.infer<z.ZodObject<typeof reviewChoice>>, caller: Caller): Promise<ReviewOrder> {
  return { workspace: await caller.workspace(choice.workspace), topic: choice.topic, request: reviewRequest(choice) };
}

const preview = forPopup('review preview', 'Show what a review would send.', reviewChoice, async (choice, caller) =>
  (await import('../review/runner.ts')).previewReview(await orderFor(choice, caller)),
);

const send = forPopup(
  'review send',
  'Start the review that was previewed.',
  { ...reviewChoice, seal: z.object({ markers: z.array(z.string().regex(/^END-[A-Z0-9]{8}$/)), hash: z.string() }) },
  async ({ seal, ...choice }, caller) =>
    (await submitPreviewed(await orderFor(choice, caller), seal, caller)).json as Job,
);

export const popupOperations = [pending, decide, unanswered, paste, choices, signIn, revoke, revisions, preview, send];
