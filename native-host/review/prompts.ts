// dualbrain's own words to a reviewer.
import type { Scope } from '../context/snapshot/scope.ts';
import { GROUND_RULES, safeParagraphs } from '../dialogue/prompts.ts';
import { joinSafe, safe, safeEnglish, safePhrase, type SafePhrase, type SafeText } from '../guard/safe-text.ts';
import { safeName } from '../guard/text.ts';

const ROLE = safe`You are an adversarial code reviewer. No flattery. Trust no claim by the author: check correctness, regressions, security and tests independently. Report only defects that this change brings in, and all of them in this one pass, each with the input or state that triggers it.`;

const LEGEND = safe`"7:+" marks added line 7 and "-" a removed line. "7: " is unchanged and only context: report it only if the change breaks it.`;

const OPEN_FINDINGS_RULE = safe`Judge each open finding by the code, not by the author's word. If it still holds, list it with its "id". If not, put its id in "fixed": [<id>]. New findings have no id.`;

const PLAN_RULE = safe`Report each acceptance criterion of the plan that the change does not meet as a finding.`;

const PART_PLAN_RULE = safe`Report each acceptance criterion of the plan that this part should meet, or that no file of the whole change can meet, as a finding if it is not met.`;

export function verdictFormat({ hasSchema = false, hasFindings = false }): SafeText {
  const format = safe`Conclude with one JSON object${hasSchema ? safe`` : safe`, in a code fence`}:
{"marker": <marker>, "verdict": "APPROVED" | "CHANGES_REQUESTED", "findings": [{"severity": "P0".."P3", "file": <path>, "line": <number>, "quote": <exact code at that line>, "title": <text>, "detail": <the trigger, what fails, and the fix>}]}
P0 is critical, P1 must be fixed, P2 should be, P3 is minor. Never approve beside a P0 or P1.`;
  return safeParagraphs(format, hasFindings && OPEN_FINDINGS_RULE);
}

export const describeScope = (scope: Scope): SafeText => safeEnglish(scopePhrase(scope));

export function scopePhrase(scope: Scope): SafePhrase {
  const paths = scope.paths && joinSafe(scope.paths.specs.map(safeName), safe`, `);
  return paths ? safePhrase('in_paths', describeRange(scope), paths) : describeRange(scope);
}

function describeRange(scope: Scope): SafePhrase {
  // A topic remembers its base by the full id.
  const name = (ref: string): SafeText => safeName(ref.replace(/^([0-9a-f]{10})[0-9a-f]{30,}$/, '$1'));
  if (scope.type === 'commit') return safePhrase('commit', name(scope.ref));
  if (scope.type === 'base')
    return scope.head
      ? safePhrase('commits_of', name(scope.head), name(scope.ref))
      : safePhrase('commits', name(scope.ref));
  if (scope.type === 'staged') return safePhrase('staged');
  return scope.since ? safePhrase('since', name(scope.since)) : safePhrase('uncommitted');
}

export type Occasion = {
  scope: Scope;
  /** The rounds before this one. */
  rounds: number;
  /** What is sent: the whole change, what the reviewer has not seen of it, or no code. */
  extent: 'whole' | 'news' | 'none';
  hasPlan: boolean;
  part?: [number: number, of: number];
};

export function instructionsFor({ scope, rounds, extent, hasPlan, part }: Occasion): SafeText {
  const subject = describeScope(scope);
  const news = extent === 'news' ? safe`The signs below mark only what changed` : safe`No code has changed`;
  const opening =
    rounds === 0
      ? safe`Review ${subject}.`
      : extent === 'whole'
        ? safe`Round ${rounds + 1}, a full review of ${subject}. It replaces all code shown before.`
        : safe`Round ${rounds + 1} on ${subject}. ${news} since round ${rounds}, which reviewed the rest.`;
  const share =
    part &&
    safe`This is part ${part[0]} of ${part[1]}. Others review the other parts, so give your verdict on this one.`;
  const sentences = [opening, share, hasPlan && (part ? PART_PLAN_RULE : PLAN_RULE), LEGEND].filter(
    (each): each is SafeText => Boolean(each),
  );
  return safeParagraphs(ROLE, GROUND_RULES, joinSafe(sentences, safe` `));
}
