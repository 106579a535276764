// dualbrain's own words to a reviewer.
import { english, type Phrase } from '../../../shared/phrases.ts';
import { type Scope, subjectKind } from '../../context/snapshot/scope.ts';
import { GROUND_RULES, safeParagraphs } from '../../dialogue/prompts.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { describeScopeWith } from '../subject/scope-words.ts';

const ROLE = safe`You are an adversarial code reviewer. No flattery. Trust no claim by the author: check correctness, regressions, security and tests independently. Report only defects that this change brings in, and all of them in this one pass, each with the input or state that triggers it.`;

const AUDITOR = safe`You audit existing code. No flattery. Look for the defects that it has now: wrong results, lost data, races, security holes and failures that nothing handles. Report all of them in this one pass, each with the input or state that triggers it. Leave out style, and wishes for another design.`;

const DESIGN_REVIEWER = safe`You are an adversarial reviewer of a plan or a design, before it is built. No flattery. Check it against the repository: claims about the code that are false, steps that cannot work, callers, stored data and tests that it overlooks, acceptance criteria that cannot be checked, and a much simpler way. Report all of it in this one pass, each finding at the line of the document that must change. Leave out wording, and details that whoever builds it will settle.`;

const ROLES = { change: ROLE, audit: AUDITOR, document: DESIGN_REVIEWER };

const WHOLE_LEGEND = safe`"7:+" marks line 7 of what you review, and "-" a line that was removed since you read it. "7: " is context.`;

const LEGEND = safe`"7:+" marks added line 7 and "-" a removed line. "7: " is unchanged and only context: report it only if the change breaks it.`;

const OPEN_FINDINGS_RULE = safe`Judge each open finding by the code, not by the author's word. If it still holds, list it with its "id". If changed code has mended it, put its id in "fixed": [<id>]. If the author's reply shows that it was mistaken, put its id in "withdrawn": [<id>]. New findings have no id.`;

const PLAN_RULE = safe`Report each acceptance criterion of the plan that the change does not meet as a finding.`;

const PART_PLAN_RULE = safe`Report each acceptance criterion of the plan that this part should meet, or that no file of the whole change can meet, as a finding if it is not met.`;

export function verdictFormat({ hasSchema = false, hasFindings = false }): SafeText {
  const replacement = hasSchema
    ? safe``
    : safe`, "replacement"?: <code for the whole lines of the quote, only if that alone fixes it>`;
  const format = safe`Conclude with one JSON object${hasSchema ? safe`` : safe`, in a code fence`}:
{"marker": <marker>, "verdict": "APPROVED" | "CHANGES_REQUESTED", "findings": [{"severity": "P0".."P3", "file": <path>, "line": <number>, "quote": <exact code at that line>, "title": <text>, "detail": <the trigger, what fails, and the fix>${replacement}}]}
P0 is critical, P1 must be fixed, P2 should be, P3 is minor. Never approve beside a P0 or P1.`;
  return safeParagraphs(format, hasFindings && OPEN_FINDINGS_RULE);
}

export const scopePhrase = (scope: Scope): Phrase => describeScopeWith(scope, safeName);

export const describeScope = (scope: Scope): SafeText => redact(english(scopePhrase(scope)));

/** What is sent: the whole change, what differs from the last round, no code, or the files that nobody has read. */
export type Extent = 'whole' | 'news' | 'none' | 'rest';

export type Occasion = {
  scope: Scope;
  /** The rounds before this one. */
  rounds: number;
  extent: Extent;
  hasPlan: boolean;
  part?: [number: number, of: number];
};

function openingOf({ scope, rounds, extent }: Occasion): SafeText {
  const subject = describeScope(scope);
  if (extent === 'rest')
    return safe`Review the files below. They are a part of ${subject}, and the rest has been reviewed.`;
  if (extent === 'whole' && rounds === 0) return safe`Review ${subject}.`;
  if (extent === 'whole')
    return safe`Round ${rounds + 1}, a full review of ${subject}. It replaces what you were shown before.`;
  const news = extent === 'news' ? safe`The signs below mark only what changed` : safe`No code has changed`;
  return safe`Round ${rounds + 1} on ${subject}. ${news} since your last review, which covered the rest.`;
}

export function instructionsFor(occasion: Occasion): SafeText {
  const { scope, hasPlan, part } = occasion;
  const kind = subjectKind(scope);
  const opening = openingOf(occasion);
  const share =
    part &&
    safe`This is part ${part[0]} of ${part[1]}. Others review the other parts, so give your verdict on this one.`;
  const planRule = hasPlan && (part ? PART_PLAN_RULE : PLAN_RULE);
  const sentences = [opening, share, planRule, kind ? WHOLE_LEGEND : LEGEND].filter((each): each is SafeText =>
    Boolean(each),
  );
  return safeParagraphs(ROLES[kind ?? 'change'], GROUND_RULES, joinSafe(sentences, safe` `));
}
