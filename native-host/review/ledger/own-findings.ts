// How dualbrain's own findings stand after a person's rulings. It does no I/O.
import { isAboutUnseen } from '../../../shared/findings.ts';
import type { Finding, HiddenFile, NotShown } from '../../../shared/job.ts';
import { asDismissed, type Dismissal } from './dismissals.ts';

type OwnStanding = { findings: Finding[]; dismissed: Finding[]; notShown: HiddenFile[] };

/** `missing` is what no reviewer has read. A file that was read before a rule came to hide it needs no finding. */
export function ownStanding(all: Finding[], missing: HiddenFile[], dismissals: Dismissal[]): OwnStanding {
  const missingKeys = new Set(missing.map(({ key }) => key));
  const findings: Finding[] = [];
  const dismissed: Finding[] = [];
  for (const finding of all) {
    if (isAboutUnseen(finding) && !missingKeys.has(finding.key)) continue;
    const dismissal = dismissals.find(({ key }) => key === finding.key);
    if (dismissal) dismissed.push(asDismissed(finding, dismissal));
    else findings.push(finding);
  }
  return { findings, dismissed, notShown: excusedBy(dismissed, missing) };
}

/** A file that has a finding is excused just while that is dismissed. */
export function excusedBy<Item extends NotShown>(dismissed: Finding[], notShown: Item[]): Item[] {
  const keys = new Set(dismissed.map(({ key }) => key));
  return notShown.map((item) => (item.key ? { ...item, excused: keys.has(item.key) } : item));
}
