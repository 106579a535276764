import { inReadingOrder, placeOf } from '../../shared/findings.ts';
import type { Finding, Job } from '../../shared/job.ts';
import { printable } from '../../shared/printable.ts';
import { lines, paragraphs } from '../../shared/text.ts';
import { t } from './i18n.ts';
import { statusOf } from './job-status.ts';

/** A result for the clipboard, with whatever qualifies it. It may well be pasted into a terminal. */
export function resultText(job: Job): string {
  const { label, tone } = statusOf(job);
  const text = paragraphs(
    (job.kind === 'review' || tone !== 'good') && label,
    job.stale && t('stale'),
    job.answer,
    ...inReadingOrder(job.findings).map(findingText),
    list(
      t('sources'),
      job.sources.map(({ title, url }) => `${title} ${url}`),
    ),
    list(
      t('notShown'),
      job.notShown.map(({ path, reason }) => `${path}: ${reason}`),
    ),
  );
  return printable(text);
}

function findingText(finding: Finding): string {
  const { severity, title, quote, detail, verified, removed } = finding;
  const remark = verified ? removed && t('removedCode') : t('unverified');
  const head = `${severity} ${placeOf(finding)} ${title}${remark ? ` (${remark})` : ''}`;
  return lines(head, quote && quote.replaceAll(/^/gm, '> '), detail);
}

function list(title: string, items: string[]): string | false {
  return items.length > 0 && [title, ...items.map((item) => `- ${item}`)].join('\n');
}
