// Pairs an answer's claims with the findings that are known already. It does no I/O.
import type { Finding } from '../../../shared/job.ts';
import type { Claim } from '../../dialogue/reply.ts';
import { isRaisedAgain } from '../findings/code.ts';
import { bearsOutId, hasSameTitle, isSameDefect, type Placed } from '../findings/likeness.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import type { Dismissal } from '../ledger/dismissals.ts';
import type { Tracked } from '../ledger/findings.ts';
import type { Answer } from './answer.ts';

/** A known finding. `now` is at its present place. */
export type Candidate = { known: Tracked; now: Finding; dismissal?: Dismissal; isFromOtherChat: boolean };

/** A claim, redacted and at its checked place. `read` gives it as a finding, filled in from the one that it repeats. */
export type Statement = { claim: Claim; placed: Placed; read(this: void, before?: Finding): Omit<Finding, 'id'> };

type Match = (statement: Statement, candidate: Candidate, answer: Answer) => boolean;

const isRepeat = (placed: Placed, now: Finding): boolean => hasSameTitle(placed, now) && placed.line === now.line;

/** The surest first. */
const IN_OWN_CHAT: Match[] = [
  ({ claim, placed }, { now }) => claim.id === now.id && bearsOutId(placed, now),
  ({ placed }, { now }) => isRepeat(placed, now),
  ({ placed }, { now }) => hasSameTitle(placed, now),
  ({ claim }, { dismissal }) => dismissal !== undefined && claim.title !== '',
];

/** Another chat of the job numbers its findings from F1 too, so an id says nothing there. */
const inOtherChat: Match = ({ placed, read }, { now }, { reviewer }) =>
  now.by.includes(reviewer) ? isRepeat(placed, now) : isSameDefect(read(), now);

/** Each finding is paired with one claim at most. */
export function pairUp(
  statements: Statement[],
  candidates: Candidate[],
  answer: Answer,
  code: ReviewedCode,
): Map<Statement, Candidate> {
  const pairs = new Map<Statement, Candidate>();
  const taken = new Set<Candidate>();
  function pairBy(matches: Match, among: Candidate[]): void {
    for (const statement of statements.filter((each) => !pairs.has(each))) {
      const found = among.find(
        (each) => !taken.has(each) && matches(statement, each, answer) && staysWithinDismissal(statement, each, code),
      );
      if (!found) continue;
      pairs.set(statement, found);
      taken.add(found);
    }
  }
  const own = candidates.filter(({ isFromOtherChat }) => !isFromOtherChat);
  const others = candidates.filter(({ isFromOtherChat }) => isFromOtherChat);
  for (const matches of IN_OWN_CHAT) pairBy(matches, own);
  pairBy(inOtherChat, others);
  return pairs;
}

/** A dismissal covers only what the person saw. Anything more is a new finding, whatever id it bears. */
function staysWithinDismissal({ placed, read }: Statement, { now, dismissal }: Candidate, code: ReviewedCode): boolean {
  return !dismissal || isRaisedAgain({ ...read(now), detail: placed.detail || now.detail }, dismissal, code);
}
