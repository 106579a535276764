// Operations for a person at the popup. They have no command and no tool, so that no agent can call them.
import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { type Finding, isLive, type Job } from '../../shared/job.ts';
import type { PopupOperations, ProjectChoice } from '../../shared/popup-messages.ts';
import type { Workspace } from '../guard/workspace.ts';
import { pendingMessage } from '../jobs/approval.ts';
import { sendCommand } from '../jobs/client.ts';
import { listJobs, readJob } from '../jobs/store.ts';
import { markSeen } from '../jobs/unseen.ts';
import type { ReviewOrder } from '../review/runner.ts';
import { projectRules, projectsFile } from '../system/projects.ts';
import { jobId, jobOptions } from './arguments.ts';
import { edit } from '../jobs/edit.ts';
import { pageOfJobs } from './job-list.ts';
import { currentJob } from './job-reply.ts';
import { type Caller, defineOperation, type Operation } from './operation.ts';
import { reviewingProviders } from '../search/providers.ts';
import { settingsFile } from '../system/settings.ts';
import { dismiss, reviewOptions, reviewRequest, submitPreviewed } from './review.ts';
import { dispatch } from './submit.ts';

const RECENT_JOBS = 100;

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

const noLongerWaits = (): Failure =>
  new Failure('wrong_state', 'This message no longer waits.', 'Look at the job again.');

const jobOperations = [
  forPopup(
    'job history',
    'List a page of the jobs that match.',
    {
      search: z.string().optional(),
      labels: z.record(z.string(), z.string()).optional(),
      id: z.string().optional(),
      workspace: z.string().optional(),
      page: z.int().min(0),
    },
    pageOfJobs,
  ),

  forPopup(
    'job view',
    "Get all that a job's page shows.",
    { id: jobId, withLines: z.boolean() },
    async ({ id, withLines }, caller) => (await import('./job-view.ts')).viewOf(await readJob(id), withLines, caller),
  ),

  forPopup(
    'job stale',
    'Say whether the reviewed files have changed.',
    { id: jobId },
    async ({ id }) => (await currentJob(await readJob(id))).stale,
  ),

  forPopup('job seen', 'Note that the person has seen how a job ended.', { id: jobId }, async ({ id }) => {
    markSeen(id);
    return null;
  }),

  forPopup(
    'pending upload',
    'Get a file of the message with this hash.',
    { id: jobId, hash: z.string(), index: z.int() },
    async ({ id, hash, index }) => {
      const pending = pendingMessage(await readJob(id));
      const upload = pending?.hash === hash ? pending.uploads?.[index] : undefined;
      if (!upload) throw noLongerWaits();
      return readFileSync(upload.file, 'base64');
    },
  ),

  forPopup(
    'unanswered upload',
    'Get a file of the message with this marker.',
    { id: jobId, marker: z.string(), index: z.int() },
    async ({ id, marker, index }) => {
      const upload = (await import('../dialogue/by-hand.ts')).uploadsOf(await readJob(id), marker)[index];
      if (!upload) throw noLongerWaits();
      return readFileSync(upload.file, 'base64');
    },
  ),

  forPopup(
    'decide',
    'Approve or reject the message with this hash.',
    { id: jobId, hash: z.string(), approved: z.boolean() },
    async ({ id, ...decision }) => {
      if (await sendCommand(await readJob(id), { type: 'decide', ...decision })) return null;
      throw noLongerWaits();
    },
  ),

  forPopup(
    'paste answer',
    'Go on with a job from an answer that was copied by hand.',
    { id: jobId, answer: z.string(), link: z.string().optional() },
    async ({ id, answer, link }, caller) => {
      const record = await readJob(id);
      const marker = (await import('../dialogue/by-hand.ts')).checkPastedAnswer(record, answer);
      if (!isLive(record.state))
        await dispatch({ type: 'resume', id, pastedAnswer: answer, pastedLink: link }, false, caller);
      else if (!(await sendCommand(record, { type: 'paste', marker, answer, link }))) throw noLongerWaits();
      return { id };
    },
  ),

  // A call reaches a linked machine by its `id`, which the command calls `job`.
  forPopup(
    'finding dismiss',
    'Dismiss a finding, or undo that.',
    { id: jobId, finding: z.string(), reason: z.string().optional(), undo: z.boolean().optional() },
    async ({ id, ...ruling }, caller) => (await dismiss.call({ job: id, ...ruling }, caller)).json as Finding,
  ),

  forPopup('check sign-in', 'Look at chatgpt.com as a job would, and send nothing.', {}, async () => {
    const { probeOwnPage } = await import('../models/chatgpt/inspect.ts');
    const { blocker, signedIn } = await probeOwnPage((stage) => {
      // A job would wait for the person, but uncovering the window closes the popup, and with it this check.
      if (stage === 'window_hidden') throw new Failure('tab_hidden');
    });
    if (blocker) throw Failure.from(blocker);
    return { signedIn: signedIn === true };
  }),
];

const projectOperations = [
  forPopup('project choices', 'List the projects, those with recent jobs first.', {}, async () => {
    const { projects } = projectsFile.read();
    const recent = (await listJobs({ limit: RECENT_JOBS })).map((record) => record.workspace);
    const choices = [...new Set([...recent, ...Object.keys(projects)])].map((root): ProjectChoice => {
      const rules = projectRules(root);
      const inheritsApproval = rules.approve && !projects[root]?.approve;
      return { root, registered: root in projects, isMissing: !existsSync(root), ...rules, inheritsApproval };
    });
    return choices.filter(({ registered, isMissing }) => registered || !isMissing);
  }),

  forPopup(
    'project revoke',
    'Switch off one rule of a project.',
    { dir: z.string(), rule: z.enum(['approve', 'fullAccess', 'uploads', 'archive']) },
    async ({ dir, rule }, caller) => {
      if (!projectsFile.read().projects[dir]?.[rule]) return null;
      if (rule === 'approve' && !(await caller.confirm(`Let agents send from ${dir} without your approval?`))) {
        throw new Failure('confirmation_needed');
      }
      await edit(() => projectsFile.set(['projects', dir, rule], false));
      return null;
    },
  ),
];

const place = { workspace: z.string().optional(), id: jobId.optional() };
const choice = { ...place, ...reviewOptions, topic: jobOptions.topic, isNewTopic: z.boolean().optional() };

/** A next round is in its job's workspace, and its paths start where those of the last round did. */
async function workspaceAt({ workspace, id }: z.infer<z.ZodObject<typeof place>>, caller: Caller): Promise<Workspace> {
  if (id === undefined) return caller.workspace(workspace);
  const record = await readJob(id);
  const { root } = await caller.workspace(record.workspace);
  const { subjectAfter } = await import('../review/output/topic-view.ts');
  const scope = subjectAfter(record)?.scope;
  return { root, folder: (scope?.paths ?? scope?.audit)?.from ?? root };
}

async function orderFor(given: z.infer<z.ZodObject<typeof choice>>, caller: Caller): Promise<ReviewOrder> {
  const request = { ...reviewRequest(given), isNewTopic: given.isNewTopic };
  return { workspace: await workspaceAt(given, caller), topic: given.topic, request };
}

const reviewOperations = [
  forPopup('reviewer choices', 'Name the usual reviewer, and the providers.', {}, async () => ({
    usual: settingsFile.read().reviewer,
    providers: reviewingProviders(),
  })),

  forPopup('revisions', 'List branches and commits to review.', place, async (input, caller) =>
    (await import('../context/git/revisions.ts')).listRevisions((await workspaceAt(input, caller)).root),
  ),

  forPopup('review preview', 'Show what a review would send.', choice, async (input, caller) =>
    (await import('../review/output/round-preview.ts')).previewRound(await orderFor(input, caller)),
  ),

  forPopup('preview archive', "Get a preview's zip.", { ...place, name: z.string() }, async ({ name }) =>
    (await import('../context/archive/stored.ts')).readPreviewed(name).toString('base64'),
  ),

  forPopup(
    'review send',
    'Start the review that was previewed.',
    { ...choice, seal: z.object({ markers: z.array(z.string().regex(/^END-[A-Z0-9]{8}$/)), hash: z.string() }) },
    async ({ seal, ...input }, caller) => {
      const { id } = (await submitPreviewed(await orderFor(input, caller), seal, caller)).json as Job;
      return { id };
    },
  ),
];

export const popupOperations = [...jobOperations, ...projectOperations, ...reviewOperations];
