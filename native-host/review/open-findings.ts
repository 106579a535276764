// The open findings, as a later round shows them to its reviewer.
import type { Finding, NotShown } from '../../shared/job.ts';
import type { Section } from '../context/pack/pack.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import { redact } from '../guard/redact.ts';
import { joinSafe, safe, type SafeText } from '../guard/safe-text.ts';
import { withoutTags } from '../guard/untag.ts';
import type { OpenFinding, ReviewerName } from './topic.ts';

/** Names the list in `notShown`, should it not fit. */
export const OPEN_FINDINGS = 'the open findings';

export async function showFindings(
  open: OpenFinding[],
  reviewer: ReviewerName,
  snapshot: Snapshot,
): Promise<{ sections: Section[]; notShown: NotShown[] }> {
  const lines: SafeText[] = [];
  const notShown: NotShown[] = [];
  for (const { finding, byCodex } of open) {
    // Codex reads files outside the guard, and its words may repeat them.
    const isUnguarded = byCodex && reviewer !== 'codex';
    if (isUnguarded && (await isOutOfSight(finding.file, snapshot)))
      notShown.push({ path: finding.file, reason: `only Codex can judge its finding ${finding.id} on this file` });
    else lines.push(lineOf(isUnguarded && !finding.verified ? { ...finding, quote: '' } : finding));
  }
  const section = { path: OPEN_FINDINGS, title: safe`Open findings`, body: joinSafe(lines, safe`\n`) };
  return { sections: lines.length > 0 ? [section] : [], notShown };
}

async function isOutOfSight(file: string, snapshot: Snapshot): Promise<boolean> {
  const { before, after } = await snapshot.texts(file);
  return file !== '' && (after ?? before) === undefined;
}

function lineOf({ id, severity, file, line, quote, title, detail }: Finding): SafeText {
  const start = (text: string, most: number): string => withoutTags(redact(text)).slice(0, most);
  const words = { quote: start(quote, 300), title: start(title, 200), detail: start(detail, 500) };
  return withoutTags(redact(JSON.stringify({ id, severity, file, line, ...words })));
}
