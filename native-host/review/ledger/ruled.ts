// A stored result with the dismissals that were made or undone after it. It opens no ledger, so a list of jobs can use it.
import type { Finding, JobResult } from '../../../shared/job.ts';
import { allDismissals, asDismissed, type Dismissal } from './dismissals.ts';
import { excusedBy } from './own-findings.ts';
import { decide } from './verdict.ts';

type Result = Pick<JobResult, 'verdict' | 'findings' | 'dismissed' | 'objections' | 'notShown' | 'notes'>;

export function withRulings(
  job: string,
  result: Result,
): Pick<JobResult, 'verdict' | 'findings' | 'notShown'> & { dismissed: Finding[] } {
  const { verdict, findings: open, dismissed: ruledOut = [] } = result;
  const all = [...open, ...ruledOut];
  const rulings = all.length > 0 ? allDismissals() : [];
  const now = all.map(({ dismissal, ...finding }): Finding => {
    const ruling = rulings.find((each) => each.id === dismissal || isAbout(each, finding, job));
    if (ruling) return asDismissed(finding, ruling);
    return dismissal ? { ...finding, status: 'open', reason: undefined } : finding;
  });
  const [findings, dismissed] = [now.filter(({ dismissal }) => !dismissal), now.filter(({ dismissal }) => dismissal)];
  const notShown = excusedBy(dismissed, result.notShown);
  const isUnanswered = verdict === null || (verdict === 'incomplete' && !onlyWaitsForPerson(result));
  if (isUnanswered || all.length === 0) return { verdict, findings, dismissed, notShown };

  // Format 2 did not store what a request for changes rested on.
  const objected = (verdict === 'approved' ? ruledOut : all).map(({ id }) => id);
  const { objections = objected.length > 0 ? [objected] : [] } = result;
  const hasGaps = notShown.some(({ excused }) => !excused);
  return { verdict: decide({ findings, objections, hasGaps }), findings, dismissed, notShown };
}

/** The key of dualbrain's own finding is made of its edit, which another repository may have too. */
function isAbout({ key, jobs, finding: then }: Dismissal, finding: Finding, job: string): boolean {
  if (key && finding.key && !finding.own) return key === finding.key;
  return jobs.includes(job) && then.id === finding.id;
}

/** Every reviewer gave a verdict, and a file that could not be shown has a finding. */
function onlyWaitsForPerson({ notShown, notes }: Result): boolean {
  const lacksVerdict = notes.some((note) => typeof note !== 'string' && /^(?:no|missing)_verdict$/.test(note.code));
  return !lacksVerdict && notShown.some(({ key }) => key);
}
