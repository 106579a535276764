// When a dialogue gets the archive, and what its result says about that.
import { english, phrase, type Phrase, type Wording } from '../../shared/phrases.ts';
import type { Archive } from '../context/archive/archive.ts';
import { viewOfArchive } from '../context/archive/stored.ts';
import type { Attachments } from '../context/evidence/attachments.ts';
import type { View } from '../context/evidence/view.ts';
import type { JobRecord } from '../jobs/store.ts';
import { UPLOAD_LIMITS } from '../models/chatgpt/uploader.ts';
import { digest } from '../system/digest.ts';
import { createExclusively } from '../system/files.ts';
import { statePath } from '../system/paths.ts';
import { projectRules } from '../system/projects.ts';
import type { Conclusion } from './conclusion.ts';
import type { Opening } from './messages.ts';

type Terms = { root: string; near: string[]; folder: string; attachments: Attachments };

/** Nothing, unless a person has switched it on for the project and the message has room for one more file. */
export async function archiveFor(view: () => Promise<View>, terms: Terms): Promise<Archive | undefined> {
  if (!projectRules(terms.root).archive || terms.attachments.uploads.length >= UPLOAD_LIMITS.files) return undefined;
  const { buildArchive } = await import('../context/archive/archive.ts');
  return buildArchive(await view(), terms);
}

const says = (note: Wording, code: Phrase['code']): note is Phrase => typeof note !== 'string' && note.code === code;

/** The notes of a dialogue with ChatGPT, with what there is to say about its archive or the lack of one. */
export function withArchiveNotes(
  notes: Wording[],
  conclusion: Conclusion,
  { archive }: Opening,
  { workspace }: JobRecord,
): Wording[] {
  if (archive && conclusion.archive === 'opened') return notes.flatMap((note) => withoutCitations(note, archive));
  if (archive)
    return notes.some((note) => says(note, 'archive_not_uploaded')) ? notes : [...notes, phrase('archive_unopened')];

  const hasAsked = conclusion.replies.slice(0, -1).some(({ type }) => type === 'evidence');
  if (!hasAsked || projectRules(workspace).archive) return notes;
  const isFirstTime = createExclusively(statePath('archive-hints', digest(workspace).slice(0, 32)), '');
  return isFirstTime ? [...notes, phrase('archive_hint')] : notes;
}

/** The page draws a cited file like one that the model made, but only the second holds a missing part of the answer. */
function withoutCitations(note: Wording, zip: Archive): Wording[] {
  if (!says(note, 'made_files')) return [note];
  const { files } = viewOfArchive(zip);
  const names = note.values.flatMap((value) => english(value).split(', '));
  const made = names.filter((name) => !name.includes(zip.name) && !isCitation(name, files));
  return made.length > 0 ? [phrase('made_files', made.join(', '))] : [];
}

/** A bare name such as `PLAN.md` may be a new file, so it takes a folder or a line as well. */
export function isCitation(name: string, files: string[]): boolean {
  const path = name.replace(/^(?:.*?\/)??repository\//, '').replace(/(?:\?|:\d|#L\d).*/, '');
  return files.includes(path) && /[/:#]/.test(name);
}
