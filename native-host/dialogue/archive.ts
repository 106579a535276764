// When a dialogue gets the archive, and what its result says about that.
import { phrase, type Wording } from '../../shared/phrases.ts';
import type { Archive } from '../context/archive/archive.ts';
import type { Attachments } from '../context/evidence/attachments.ts';
import type { View } from '../context/evidence/view.ts';
import type { JobRecord } from '../jobs/store.ts';
import { UPLOAD_LIMITS } from '../models/chatgpt/uploader.ts';
import { digest } from '../system/digest.ts';
import { createExclusively } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { projectRules } from '../system/projects.ts';
import type { Conclusion } from './conclusion.ts';

type Terms = { root: string; near: string[]; folder: string; attachments: Attachments };

/** Nothing, unless a person has switched it on for the project and the message has room for one more file. */
export async function archiveFor(view: () => Promise<View>, terms: Terms): Promise<Archive | undefined> {
  if (!projectRules(terms.root).archive || terms.attachments.uploads.length >= UPLOAD_LIMITS.files) return undefined;
  const { buildArchive } = await import('../context/archive/archive.ts');
  return buildArchive(await view(), terms);
}

/** Adds to the notes of a dialogue with ChatGPT. */
export function withArchiveNotes(
  notes: Wording[],
  { archive, replies }: Conclusion,
  { workspace }: JobRecord,
): Wording[] {
  const hasFailed = notes.some((note) => typeof note !== 'string' && note.code === 'archive_not_uploaded');
  if (archive === 'unopened' && !hasFailed) return [...notes, phrase('archive_unopened')];
  const hasAsked = replies.slice(0, -1).some(({ type }) => type === 'evidence');
  if (archive || !hasAsked || projectRules(workspace).archive) return notes;
  const isFirstTime = createExclusively(statePath('archive-hints', digest(workspace).slice(0, 32)), '');
  return isFirstTime ? [...notes, phrase('archive_hint')] : notes;
}
