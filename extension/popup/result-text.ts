import type { Finding, Job } from '../../shared/job.ts';
import { printable } from '../../shared/printable.ts';
import { t } from './i18n.ts';
import { statusOf } from './job-status.ts';

export const placeOf = ({ file, line }: Finding): string => (line === null ? file : `${file}:${line}`);

export const bySeverity = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => a.severity.localeCompare(b.severity));

/** A result for the clipboard, with whatever qualifies it. It may well be pasted into a terminal. */
export function resultText(job: Job): string {
  const { label, tone } = statusOf(job);
  const paragraphs = [
    (job.kind === 'review' || tone !== 'good') && label,
    job.stale && t('stale'),
    job.answer,
    ...bySeverity(job.findings).map(findingText),
    list(
      t('sources'),
      job.sources.map(({ title, url }) => `${title} ${url}`),
    ),
    list(
      t('notShown'),
      job.notShown.map(({ path, reason }) => `${path}: ${reason}`),
    ),
  ];
  return printable(paragraphs.filter(Boolean).join('\n\n'));
}

function findingText(finding: Finding): string {
  const { severity, title, quote, detail, verified, removed } = finding;
  const remark = verified ? removed && t('removedCode') : t('unverified');
  const head = `${severity} ${placeOf(finding)} ${title}${remark ? ` (${remark})` : ''}`;
  return [head, quote && quote.replaceAll(/^/gm, '> '), detail].filter(Boolean).join('\n');
}

function list(title: string, items: string[]): string | false {
  return items.length > 0 && [title, ...items.map((item) => `- ${item}`)].join('\n');
}
