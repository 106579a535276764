// What a model that may read the workspace is shown before it asks.
import { Failure, systemCode } from '../../shared/errors/index.ts';
import type { NotShown } from '../../shared/job.ts';
import { phrase } from '../../shared/phrases.ts';
import type { Archive } from '../context/archive/archive.ts';
import type { Attachments } from '../context/evidence/attachments.ts';
import { currentView } from '../context/evidence/evidence.ts';
import { openRepository } from '../context/git/git.ts';
import { readBranches } from '../context/git/trunk.ts';
import { fit, type Section } from '../context/pack/pack.ts';
import { filesAbout } from '../context/related/files-about.ts';
import { guidelinesIn } from '../context/related/guidelines.ts';
import { namedCode } from '../context/related/named-code.ts';
import { repositoryMap } from '../context/related/repository-map.ts';
import { type ChangedFile, diffSection } from '../context/snapshot/changed-files.ts';
import { type Scope, type Snapshot, takeSnapshot } from '../context/snapshot/snapshot.ts';
import { repositoryAt } from '../context/snapshot/survey.ts';
import { archiveFor } from '../dialogue/archive.ts';
import type { Enclosed } from '../dialogue/messages.ts';
import { redact } from '../guard/redact.ts';
import { safe } from '../guard/safe-text.ts';
import type { Workspace } from '../guard/workspace.ts';
import { describeScope } from '../review/messages/prompts.ts';
import { branchScope } from '../review/subject/choose.ts';
import { nextScope, type Subject } from '../review/subject/subject.ts';
import { latestRuns, runSection } from '../runs/runs.ts';
import { digest } from '../system/digest.ts';

/** The most characters of each, and its largest share of a message. */
const ROOM = { map: [12_000, 1 / 6], rules: [8000, 1 / 8], code: [48_000, 1 / 2], change: [20_000, 1 / 4] } as const;

/** One with an `id` goes only once to a chat. */
export type Background = Enclosed & { id?: string };

export type Surroundings = { background: Background[]; notShown: NotShown[]; archive?: Archive };

type Terms = {
  /** `finding` is a question about one, to a chat that `hasChange` if it has reviewed it. */
  purpose: 'plan' | 'diagnose' | 'finding';
  hasChange: boolean;
  /** The review that it is about. Without one, it is about the work in progress. */
  subject?: Subject;
  takesArchive: boolean;
  request: string;
  attachments: Attachments;
  /** That of one message. */
  size: number;
  /** The snapshot and the archive are left here. */
  folder: string;
};

export async function gatherSurroundings(workspace: Workspace, terms: Terms): Promise<Surroundings> {
  const { purpose, subject, request, attachments, folder } = terms;
  const roomFor = (what: keyof typeof ROOM): number => Math.floor(Math.min(ROOM[what][0], terms.size * ROOM[what][1]));
  const isDiagnosis = purpose === 'diagnose';
  const [{ snapshot, isTooLarge }, runs] = await Promise.all([
    subject ? reviewedWork(workspace, folder, subject) : workInProgress(workspace, folder, isDiagnosis),
    isDiagnosis ? latestRuns(workspace) : [],
  ]);
  const failures = runs.filter(({ exitCode }) => exitCode !== 0).map(runSection);
  // With a change too large to record, no file can be read as it now stands.
  if (isTooLarge)
    return { background: failures, notShown: [{ path: phrase('whole_change'), reason: phrase('too_large') }] };
  const view = await (snapshot?.view() ?? currentView(workspace));

  const attached = [...attachments.named, ...attachments.matched];
  const logs = [...failures, ...(isDiagnosis ? attachments.named : [])].map(({ body }) => body);
  const about = purpose === 'finding' ? [] : await filesAbout(view, request);
  const code = await namedCode(view, { request, logs, about }, roomFor('code'));
  const changed = snapshot?.files.map(({ path }) => path) ?? [];
  const attachedPaths = attached.map(({ path }) => path).filter((path) => typeof path === 'string');
  const near = [...code.map(({ file }) => file), ...attachedPaths, ...changed];
  const rules = await guidelinesIn(view, near, roomFor('rules'));
  const isNameEnough = ({ path, status }: ChangedFile): boolean =>
    isDiagnosis && (status === 'deleted' || (status === 'added' && attachedPaths.includes(path)));
  const whole = snapshot && !terms.hasChange ? changeIn(snapshot, isNameEnough) : [];
  const change = isDiagnosis ? { sections: whole, omitted: [] } : fit(whole, roomFor('change'));

  const context = code
    .filter((section) => !attached.some((other) => other.path === section.file && holdsAll(other, section)))
    .map(({ file, ...section }): Enclosed => ({ ...section, about: { role: 'context', path: redact(file) } }));
  const map = purpose === 'plan' ? [repositoryMap(view.paths(), roomFor('map'))] : [];
  const once = [
    ...rules.map((section) => ({ ...section, id: digest(section.body).slice(0, 16) })),
    ...[...map, ...context, ...change.sections].map((section) => ({
      ...section,
      id: digest(section.title, section.body).slice(0, 16),
    })),
  ];
  return {
    background: [...failures, ...once],
    notShown: terms.hasChange ? [] : [...(snapshot?.notShown ?? []), ...change.omitted],
    archive: terms.takesArchive
      ? await archiveFor(async () => view, { root: workspace.root, near, folder, attachments })
      : undefined,
  };
}

function holdsAll(attachment: Section, { body }: Section): boolean {
  const lines = new Set(attachment.body.split('\n'));
  return body.split('\n').every((line) => line === '...' || lines.has(line));
}

function changeIn({ files, scope }: Snapshot, isNameEnough: (file: ChangedFile) => boolean): Section[] {
  const subject = describeScope(scope);
  return files.map((file) => {
    const { title, body, ...section } = diffSection(file);
    return { ...section, title: safe`${title}, in ${subject}`, body: isNameEnough(file) ? safe`` : body };
  });
}

type Work = { snapshot?: Snapshot; isTooLarge?: boolean };

/** Commits are taken as they were reviewed. Uncommitted work is on disk only while its branch is checked out. */
async function reviewedWork(workspace: Workspace, folder: string, subject: Subject): Promise<Work> {
  const { scope, base, head, branch } = subject;
  const take = (wanted: Scope): Promise<Work> => workIn(workspace, wanted, folder).catch(whyNone);
  // Without a snapshot, the files on disk would pass for the reviewed ones.
  async function takeCommits(wanted: Scope): Promise<Work> {
    const work = await take(wanted);
    if (work.snapshot || work.isTooLarge) return work;
    throw new Failure('bad_ref', 'The reviewed code is not here.', 'Check it out or fetch it, and ask again.');
  }

  if (scope.type === 'commit') return takeCommits({ ...scope, ref: head ?? scope.ref });
  if (scope.type === 'base') return takeCommits({ ...scope, ref: base ?? scope.ref, head: head ?? scope.head });
  const repository = repositoryAt(workspace.root);
  const branches = await readBranches(repository.git);
  if (branch === undefined || branch === branches.current) return take(await nextScope(repository, branches, subject));
  return takeCommits({ type: 'base', ref: base ?? branch, head: branch, paths: scope.paths });
}

async function workIn(workspace: Workspace, scope: Scope, folder: string): Promise<Work> {
  return { snapshot: await takeSnapshot(workspace, scope, folder) };
}

/** The branch's work, or the uncommitted part of it where that cannot be had. */
async function workInProgress(workspace: Workspace, folder: string, isDiagnosis: boolean): Promise<Work> {
  const repository = openRepository(workspace.root);
  if (!repository) return {};
  const take = (scope: Scope): Promise<Work> => workIn(workspace, scope, folder);

  const branch = await branchScope(repository, await readBranches(repository.git))
    .then(take)
    .catch(whyNone);
  const work = branch.snapshot ? branch : await take({ type: 'uncommitted' }).catch(whyNone);
  if (!isDiagnosis || mayHoldFault(work)) return work;
  const withLastCommit = await take({ type: 'uncommitted', since: 'HEAD~' }).catch(whyNone);
  return withLastCommit.snapshot ? withLastCommit : work;
}

/** New files alone, such as the failure's log, leave the last commit under suspicion. */
function mayHoldFault({ snapshot, isTooLarge = false }: Work): boolean {
  if (!snapshot) return isTooLarge;
  return snapshot.commits.length > 0 || snapshot.changes.some(({ before }) => before);
}

/** A question can be answered without a diff. */
function whyNone(error: unknown): Work {
  const code = systemCode(error) ?? '';
  if (['nothing_to_review', 'bad_ref', 'history_missing'].includes(code)) return {};
  if (code === 'change_too_large') return { isTooLarge: true };
  throw error;
}
