import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { readAttachments } from '../../native-host/context/evidence/attachments.ts';
import type { Evidence } from '../../native-host/context/evidence/evidence.ts';
import { serveEvidence } from '../../native-host/dialogue/serve-evidence.ts';
import { pack } from '../../native-host/context/pack/pack.ts';
import { type Scope, type Snapshot, takeSnapshot } from '../../native-host/context/snapshot/snapshot.ts';
import { english } from '../../shared/phrases.ts';
import { guardedSurvey, repositoryAt } from '../../native-host/context/snapshot/survey.ts';
import { createSandbox } from '../support/sandbox.ts';

export const sandbox = createSandbox();
afterAll(() => sandbox.dispose());

export const workspaceAt = (root: string) => ({ root, folder: root });
export const scratchFolder = () => mkdtempSync(join(sandbox.dir, 'folder-'));

export const snapshotOf = (root: string, scope: Scope = { type: 'uncommitted' }) =>
  takeSnapshot(workspaceAt(root), scope, scratchFolder());

/** The edits that the snapshot's scope holds now, from its base. */
export async function editsNow({ scope, base, survey }: Snapshot) {
  const fromBase = scope.type === 'uncommitted' ? { ...scope, since: base ?? undefined } : scope;
  return (await guardedSurvey(repositoryAt(survey.root), fromBase)).reviewed;
}

/** All that a reviewer could be sent of a change, with its hunks as git gives them. */
export function sent(snapshot: Snapshot) {
  const files = snapshot.files.map(({ title, diff }) => `### ${title}\n${diff}\n`);
  return [...snapshot.commits, ...files, pack([], 1_000_000, snapshot.notShown).text].join('\n');
}

/** What a model gets for one request. `cap` leaves out the room that a round keeps for its notices. */
export async function served(evidence: Evidence, request: object, cap = 5000) {
  const { text } = await serveEvidence({ evidence, workspace: workspaceAt(sandbox.dir) }, [request], 1, cap + 162);
  const outcome = text.startsWith('Refused') ? 'refused' : text.includes('over the context budget') ? 'cut' : 'whole';
  return { text, outcome };
}

export const attach = (folder: string, files: string[], root = folder) =>
  readAttachments({ root, folder }, { files }, scratchFolder());

export const titles = (files: Snapshot['files']) => files.map(({ title }) => title);

/** Whether each path that is not shown is excused. */
export const excuses = ({ notShown }: Snapshot) =>
  Object.fromEntries(notShown.map((item) => [item.path, item.excused]));

/** What is not shown, with its reasons in English. */
export const omissions = ({ notShown }: Snapshot) =>
  notShown.map((item) => ({ ...item, reason: english(item.reason) }));

export const lines = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} number ${index + 1}\n`).join('');

/** Looks like a GitHub token. */
export const token = (seed = 'a') => ['gh', 'p_', `${seed}B3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6uX`.slice(0, 36)].join('');

export { PNG } from '../review/replies.ts';
