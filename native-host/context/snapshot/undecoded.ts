import type { NotShown } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { declaringLine } from '../../guard/encodings.ts';
import { redact } from '../../guard/redact.ts';
import { changesUndecodedLine } from '../../guard/redaction/undecoded.ts';
import type { ChangedFile } from './changed-files.ts';

/** The files with a changed line that did not decode. The rest of each is sent, but the file does not count as read. */
export function undecodedAmong(files: ChangedFile[]): NotShown[] {
  return files
    .filter(({ diff }) => changesUndecodedLine(diff))
    .map(({ path }) => ({
      path: redact(path),
      reason: phrase('undecoded_line', redact(declaringLine(path))),
      excused: false,
    }));
}
