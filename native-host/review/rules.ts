// What a round's replies amount to.
import type { Finding, NotShown, Verdict } from '../../shared/job.ts';
import { safeName } from '../guard/text.ts';
import type { JobRecord } from '../jobs/store.ts';
import type { Dialogue } from '../dialogue/dialogue.ts';
import type { OpenFinding, Round } from './topic.ts';
import { isSerious, type Ledger } from './ledger.ts';

const MOST_FIXES = 2;
/** Findings this many lines apart or fewer are in the same place, as patches move code about. */
const SAME_PLACE = 10;

export const hasGaps = (notShown: NotShown[]): boolean => notShown.some(({ excused }) => !excused);

const ids = (findings: Finding[]): string => findings.map(({ id }) => id).join(', ');

/** The verdict, with the reason wherever it is not the reviewer's last word. */
export function decide(
  { replies, conclusion }: Dialogue,
  { open, held }: Ledger,
  notShown: NotShown[],
): { verdict: Verdict; why?: string } {
  if (conclusion?.type !== 'verdict')
    return { verdict: 'incomplete', why: 'The reviewer gave no valid verdict, even when asked to restate it.' };
  if (!conclusion.approves) return { verdict: 'changes_requested' };

  const overruled = (verdict: Verdict, reason: string): ReturnType<typeof decide> => ({
    verdict,
    why: `The reviewer's approval does not count: ${reason}.`,
  });
  const serious = open.map(({ finding }) => finding).filter(isSerious);
  const unanswered = held.filter(isSerious);
  if (unanswered.length > 0)
    return overruled('changes_requested', `it was shown neither a fix nor a reply for ${ids(unanswered)}`);
  if (serious.length > 0) return overruled('changes_requested', `a P0 or P1 finding is open (${ids(serious)})`);
  if (replies.some((reply) => reply.type === 'verdict' && !reply.approves))
    return overruled('changes_requested', 'it asked for changes to an earlier part');
  if (hasGaps(notShown))
    return overruled(
      'incomplete',
      'a part of the change was not shown. Mend what is listed, or review the change in smaller pieces',
    );
  return { verdict: 'approved' };
}

/** Findings that two fixes have not closed. A minor one counts only where no serious one stands in the way. */
export function stuckFindings(open: OpenFinding[]): Finding[] {
  const serious = open.filter(({ finding }) => isSerious(finding));
  return (serious.length > 0 ? serious : open).filter(({ fixes }) => fixes >= MOST_FIXES).map(({ finding }) => finding);
}

/** Notes are in dualbrain's voice, so they name only a file that exists. */
const placeOf = ({ id, file, line, verified }: Finding): string =>
  verified ? `${id} at ${safeName(file)}:${line}` : id;

export function blockedReport(stuck: Finding[], { id, topic }: JobRecord): string {
  const name = topic !== null && /^\w[\w ./-]*$/.test(topic) ? `"${topic}"` : 'TOPIC';
  return (
    `Blocked: still open after two fixes: ${stuck.map(placeOf).join(', ')}. A person must decide whether the approach or ` +
    `the finding is wrong. In a terminal, \`dualbrain history ${name}\` shows each attempt, and ` +
    `\`dualbrain resume ${id}\` reopens the topic.`
  );
}

/** Says so when this round and the two before it all hit one place. */
export function hotSpotNote(findings: Finding[], earlier: Round[]): string | undefined {
  const isNear = (a: Finding, b: Finding): boolean =>
    a.id === b.id ||
    (a.file === b.file && a.line !== null && b.line !== null && Math.abs(a.line - b.line) <= SAME_PLACE);
  // A round with no verdict only carries findings over.
  const lastTwo = earlier.filter(({ verdict }) => verdict !== 'incomplete').slice(-2);
  const hot = findings.filter(
    (finding) => lastTwo.filter((round) => round.findings.some((other) => isNear(finding, other))).length === 2,
  );
  return hot.length > 0
    ? `Three rounds running have hit the same place (${hot.map(placeOf).join(', ')}). The design there wants simplifying, not another patch.`
    : undefined;
}
