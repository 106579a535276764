// Which findings are open after a round, and which it closed.
import type { Finding, NotShown, Severity } from '../../shared/job.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import { redact } from '../guard/redact.ts';
import { digest } from '../system/digest.ts';
import type { Claim } from '../dialogue/reply.ts';
import type { OpenFinding, ReviewerName } from './topic.ts';
import { isDisputed, surroundingsOf } from './disputes.ts';
import { locatorFor } from './locate.ts';
import { OPEN_FINDINGS } from './open-findings.ts';

type Hearing = {
  snapshot: Snapshot;
  reviewer: ReviewerName;
  /** From all of the round's replies. */
  claims: Claim[];
  earlier: OpenFinding[];
  /** Every id that the topic has given out. */
  usedIds: string[];
  reply?: string;
  notShown: NotShown[];
  /** The reviewer gave a valid verdict, so its silence on a finding means something. */
  concluded: boolean;
};

export type Ledger = {
  open: OpenFinding[];
  fixed: Finding[];
  /** Open, though the reviewer left them out. */
  held: Finding[];
};

export const isSerious = ({ severity }: Pick<Finding, 'severity'>): boolean => severity <= 'P1';
const graver = (a: Severity, b: Severity): Severity => (a < b ? a : b);

export async function updateLedger(hearing: Hearing): Promise<Ledger> {
  const { snapshot, reviewer, earlier } = hearing;
  const code = digest(
    snapshot.base,
    snapshot.files.map(({ title, diff }) => [title, diff]),
    snapshot.notShown.map(({ path }) => path),
  );
  const locate = locatorFor(snapshot);
  const newId = idSource(hearing.usedIds);
  const unlisted = new Set(earlier);
  const open: OpenFinding[] = [];
  // Those with an id go first, so that a look-alike cannot take their place.
  const claims = distinct(hearing.claims);
  const before = new Map(
    claims.toSorted((a, b) => Number(!a.id) - Number(!b.id)).map((claim) => [claim, takeMatch(unlisted, claim)]),
  );
  for (const claim of claims) {
    const known = before.get(claim);
    const place = await locate(claim);
    const finding: Finding = {
      id: known?.finding.id ?? newId(claim.id),
      // The bar is never lowered: a finding keeps its severity for as long as it is open.
      severity: graver(claim.severity, known?.finding.severity ?? claim.severity),
      ...place,
      file: redact(place.file),
      quote: redact(claim.quote),
      title: redact(claim.title),
      detail: redact(claim.detail),
      ...(known && { status: (await isDisputed(known, { ...hearing, code })) ? 'disputed' : 'open' }),
    };
    const fixes = known ? known.fixes + Number(known.code !== code) : 0;
    open.push({ finding, byCodex: reviewer === 'codex' || known?.byCodex === true, code, fixes });
  }
  const listed = open.map(({ finding }) => finding);
  for (const known of open) known.surroundings = await surroundingsOf(known.finding, listed, snapshot);

  const held = [...unlisted].filter((known) => !mayClose(known, code, hearing));
  for (const known of held) {
    const { file, line, verified, removed } = await locate(known.finding);
    open.push({ ...known, finding: { ...known.finding, file: redact(file), line, verified, removed, status: 'open' } });
  }
  const fixed = [...unlisted].filter((known) => !held.includes(known));
  return {
    open,
    fixed: fixed.map(({ finding }) => ({ ...finding, status: 'fixed' })),
    held: held.map(({ finding }) => finding),
  };
}

const sameTitle = (a: Claim, b: Claim): boolean => a.file === b.file && a.title.toLowerCase() === b.title.toLowerCase();

function samePlace(a: Claim, b: Claim): boolean {
  if (a.line !== null && a.line === b.line) return true;
  return a.quote === b.quote && (a.line === b.line || (a.id !== undefined && a.id === b.id));
}

/** A reviewer may repeat a finding in each part, or number each part's findings from 1 again. The last wording stands. */
function distinct(claims: Claim[]): Claim[] {
  const kept: Claim[] = [];
  for (const claim of claims) {
    const index = kept.findIndex((other) => sameTitle(other, claim) && samePlace(other, claim));
    const same = kept[index];
    if (same) kept[index] = { ...claim, id: claim.id ?? same.id, severity: graver(claim.severity, same.severity) };
    else kept.push(claim);
  }
  return kept;
}

/** A reviewer that forgets the id has not fixed one finding and found its twin. */
function takeMatch(unlisted: Set<OpenFinding>, claim: Claim): OpenFinding | undefined {
  const candidates = [...unlisted];
  const match =
    candidates.find(({ finding }) => finding.id === claim.id) ??
    candidates.find(({ finding }) => sameTitle(finding, claim));
  if (match) unlisted.delete(match);
  return match;
}

/** The reviewer's own id is kept where it is plain and free, since that is the one it will use again. */
function idSource(usedIds: string[]): (wanted?: string) => string {
  const used = new Set(usedIds.map((id) => id.toLowerCase()));
  let count = 0;
  return (wanted) => {
    let id = wanted && /^\w[\w.-]{0,31}$/.test(wanted) ? wanted : `F${++count}`;
    while (used.has(id.toLowerCase())) id = `F${++count}`;
    used.add(id.toLowerCase());
    return id;
  };
}

/** Asking again, with the same code and no argument, must not make a serious finding go away. Nor must hiding its file. */
function mayClose(
  { finding, code: then }: OpenFinding,
  code: string,
  { concluded, reply, notShown }: Hearing,
): boolean {
  const isHidden = notShown.some(({ path, excused }) => !excused && (path === finding.file || path === OPEN_FINDINGS));
  return concluded && !isHidden && (then !== code || reply !== undefined || !isSerious(finding));
}
