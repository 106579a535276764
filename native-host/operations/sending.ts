// What `ask` and `review` share: attachments, dry runs, and the start of a job that goes to ChatGPT.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Enclosure } from '../../shared/job.ts';
import { english } from '../../shared/phrases.ts';
import type { ArchiveView, Preview } from '../../shared/popup-messages.ts';
import { firstFew, lines, paragraphs } from '../../shared/text.ts';
import { isUploadName } from '../../shared/uploads.ts';
import { warmBrowser } from '../browser/warm.ts';
import type { AttachmentRequest } from '../context/evidence/attachments.ts';
import { currentRoot } from '../guard/current-workspace.ts';
import { MAX_FILE_BYTES } from '../guard/read-file.ts';
import { safeName } from '../guard/text.ts';
import type { Workspace } from '../guard/workspace.ts';
import { remarksInEnglish } from '../jobs/in-english.ts';
import { proCountText } from '../jobs/message-count.ts';
import { recallTopic } from '../jobs/topics.ts';
import { writeAtomically } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { projectRules } from '../system/projects.ts';
import { findingText, folderLine } from './job-text.ts';
import type { Caller, Reply } from './operation.ts';
import { type Submission, submit } from './submit.ts';

const MOST_LISTED = 20;

export async function attachmentsOf(given: string[] = [], caller: Caller): Promise<AttachmentRequest> {
  const files = given.filter(Boolean);
  const isTerminal = caller.face === 'cli';
  const input = isTerminal && files.includes('-') ? await caller.readInput({ limit: MAX_FILE_BYTES }) : undefined;
  return { files, input, mayLeaveWorkspace: isTerminal && caller.isPerson };
}

/** Agents in an editor run their commands on a terminal too, so a person is asked. Without a yes, the popup asks. */
export async function confirmUploads(
  { files }: AttachmentRequest,
  { root, folder }: Workspace,
  caller: Caller,
): Promise<boolean> {
  const names = files.filter((name) => isUploadName(name) && existsSync(resolve(folder, name)));
  if (names.length === 0 || caller.face !== 'cli' || projectRules(root).uploads) return false;
  return caller.confirm(`Secrets in a picture or a PDF cannot be masked. Upload ${names.join(', ')} as it is?`);
}

/** A new chat's tab loads while the worker starts, unless the message must wait for a person first. */
export function submitToChat<Request>(job: Submission<Request>, caller: Caller): Promise<Reply> {
  const { root } = job.workspace;
  // Only the worker can tell which topic such a review is on, so it opens the tab.
  const isOnUsualTopic = job.kind === 'review' && !job.topic;
  const isNewChat = !isOnUsualTopic && !recallTopic({ workspace: root, kind: job.kind, topic: job.topic ?? null });
  if (isNewChat && (caller.face === 'popup' || !projectRules(root).approve)) warmBrowser();
  return submit(job, caller);
}

/** The summary comes first. An agent gets the messages as a file, since they would fill its context. */
export function previewReply(worded: Preview, caller: Caller): Reply {
  const files = worded.files.map((file) => ({ ...file, path: english(file.path) }));
  const archive = worded.archive && {
    ...worded.archive,
    leftOut: remarksInEnglish({ notShown: worded.archive.leftOut, notes: [] }).notShown,
  };
  const preview = { findings: [], ...worded, ...remarksInEnglish(worded), files, archive };
  const texts = [preview.message, ...preview.furtherParts];
  const findings = preview.findings.map((finding) => findingText(finding, true));
  if (preview.messages === 0) {
    const why = findings.length > 0 ? 'No reviewer has anything to read' : 'Nothing has changed since the last round';
    const summary = lines(`${why}, so nothing would be sent.`, folderLine(currentRoot()));
    return { json: preview, text: paragraphs(summary, ...findings) };
  }
  const summary = paragraphs(summaryOf(preview, texts), ...findings);
  const messages = paragraphs(
    ...texts.flatMap((text, index) => [`======== message ${index + 1} of ${texts.length} ========`, text]),
  );
  if (caller.face !== 'mcp') return { json: preview, text: paragraphs(summary, messages) };
  const file = statePath('previews', `${preview.seal.hash.slice(0, 16)}.md`);
  writeAtomically(file, messages);
  return { json: preview, text: paragraphs(summary, `The exact text is in ${file}`) };
}

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function archiveLines({ file, bytes, masks, files, leftOut }: ArchiveView<string>): string {
  const size = `${Math.ceil(bytes / 1000).toLocaleString('en')} kB`;
  return lines(
    `Archive: ${counted(files.length, 'file')} in ${size}, with ${counted(masks, 'secret')} masked. The exact zip is ${file}`,
    leftOut.length > 0 &&
      `Not in the archive: ${firstFew(
        leftOut.map(({ path, reason }) => `${safeName(path)} (${reason})`),
        5,
      )}`,
  );
}

function summaryOf(preview: Preview<string>, texts: string[]): string {
  const { messages, characters, masks, files, notShown, notes, archive, pro } = preview;
  const pathsOf = (role: Enclosure['role']): string[] => [
    ...new Set(files.filter((file) => file.role === role).map(({ path }) => path)),
  ];
  const sizes =
    messages > 1
      ? ` (${texts.map(({ length }) => length.toLocaleString('en')).join(' + ')}), each in a chat of its own`
      : '';
  const held = [
    pathsOf('change').length > 0 && counted(pathsOf('change').length, 'changed file'),
    pathsOf('context').length > 0 && `context from ${counted(pathsOf('context').length, 'other file')}`,
    pathsOf('attachment').length > 0 && counted(pathsOf('attachment').length, 'attachment'),
    ...pathsOf('background').slice(0, MOST_LISTED),
  ].filter(Boolean);
  const gaps = notShown.toSorted((a, b) => Number(a.excused ?? true) - Number(b.excused ?? true));
  return lines(
    `Dry run: ${counted(messages, 'message')} of ${counted(characters, 'character')}${sizes}. Nothing was sent.`,
    folderLine(currentRoot()),
    held.length > 0 && `Holds: ${held.join(', ')}`,
    pathsOf('upload').length > 0 && `Uploads, which are not masked: ${pathsOf('upload').join(', ')}`,
    archive && archiveLines(archive),
    `Masked: ${counted(masks, 'secret')}`,
    gaps.length === 0 ? 'Not shown: nothing' : 'Not shown:',
    ...gaps
      .slice(0, MOST_LISTED)
      .map(
        ({ path, reason, excused }) =>
          `  ${path.replaceAll('\n', '\\n')}: ${reason}${excused === false ? ' (prevents an approval)' : ''}`,
      ),
    gaps.length > MOST_LISTED && `  and ${gaps.length - MOST_LISTED} more`,
    pro && (pro.sent > 0 || pro.limit !== null) && proCountText(pro),
    ...notes,
  );
}
