// Writes out the phrases in a record, for terminals and programs.
import type { NotShown } from '../../shared/job.ts';
import { english, type Wording } from '../../shared/phrases.ts';

type Remarks<Words> = { notShown: NotShown<Words>[]; notes: Words[] };

/** For a job, a round or a preview. */
export function remarksInEnglish({ notShown, notes }: Remarks<Wording>): Remarks<string> {
  return {
    notShown: notShown.map((item) => ({ ...item, path: english(item.path), reason: english(item.reason) })),
    notes: notes.map(english),
  };
}
