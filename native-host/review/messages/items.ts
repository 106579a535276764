// What a part must hold: changed files and open findings.
import type { Finding } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { type ChangedFile, diffSection } from '../../context/snapshot/changed-files.ts';
import type { Enclosed } from '../../dialogue/messages.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe } from '../../guard/safe-text.ts';

/** A changed file or an open finding. `file` is the changed file that it belongs with. */
export type ReviewItem = Enclosed & { file: string; change?: ChangedFile; finding?: Finding };

export function changeItem(change: ChangedFile): ReviewItem {
  const { path, oldPath, status, diff } = change;
  const count = (sign: RegExp): number => diff.match(sign)?.length ?? 0;
  const about = {
    role: 'change',
    status,
    oldPath: oldPath && redact(oldPath),
    added: count(/\n\+/g),
    removed: count(/\n-/g),
  } as const;
  return { ...diffSection(change), file: path, change, about };
}

/** Tells a reviewer that sees only a part what else has changed. */
export function changeList(files: ChangedFile[], room: number): ReviewItem {
  const lines = files.map(({ title }) => title);
  let size = 0;
  const named = lines.filter(({ length }) => (size += length + 1) <= room - 80);
  const more = named.length < lines.length ? [safe`(${lines.length - named.length} more)`] : [];
  const title = safe`All files of the change`;
  return {
    path: phrase('change_list'),
    file: '',
    title,
    body: joinSafe([...named, ...more], safe`\n`),
    excused: true,
  };
}
