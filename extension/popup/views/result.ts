import { inReadingOrder, placeOf } from '../../../shared/findings.ts';
import type { Execution, Finding, Job, Source } from '../../../shared/job.ts';
import { type Child, h, type View } from '../dom.ts';
import { counted, t } from '../i18n.ts';
import { fileName, longText, notice, notShownRows, prose, rows, section, webLink } from './parts.ts';

export function result(job: Job): View {
  const findings = inReadingOrder(job.findings).map(findingCard);
  return h(
    'div.stack',
    {},
    job.stale && notice('warn', t('stale')),
    findings.length > 0 && section(counted('finding', findings.length), h('ul.findings', {}, ...findings)),
    job.answer && section(t(job.verdict ? 'reviewerSays' : 'answer'), h('div.answer', {}, ...longText(job.answer))),
    rows(t('fixed'), job.fixed ?? [], ({ title, severity }) => [h('span', {}, title), h('span.hint', {}, severity)]),
    rows(t('sources'), job.sources, sourceRow),
    job.execution && execution(job.execution),
    notShownRows(t('notShown'), job.notShown),
    rows(t('notes'), job.notes, (note) => [h('span', {}, ...prose(note))]),
  );
}

function findingCard(finding: Finding): View {
  const { severity, title, quote, detail, verified, removed, status } = finding;
  return h(
    'li',
    {},
    h('h4', {}, h(`span.severity.${severity}`, {}, severity), h('span', {}, title)),
    h(
      'p.place',
      {},
      fileName(placeOf(finding)),
      removed && h('span.tag.quiet', {}, t('removedCode')),
      !verified && h('span.tag.warn', {}, t('unverified')),
      status === 'disputed' && h('span.tag.quiet', {}, t('disputed')),
    ),
    quote && h('pre', {}, quote),
    detail && h('p.answer', {}, detail),
  );
}

/** The title is a model's word, so the host that the link leads to stands beside it. */
function sourceRow({ url, title }: Source): Child[] {
  return [webLink(url, title || url), h('span.hint', {}, URL.parse(url)?.host)];
}

function execution({ commands, changedFiles, open }: Execution): View {
  return h(
    'div.stack',
    {},
    rows(t('changedFiles'), changedFiles, (path) => [fileName(path)]),
    rows(t('commands'), commands, ({ command, exitCode }) => [
      h('span.path', {}, command),
      exitCode !== null && h(`span.tag.${exitCode === 0 ? 'quiet' : 'bad'}`, {}, t('exitCode', exitCode)),
    ]),
    rows(t('openInCodex'), [open.command], (command) => [h('span.path', {}, command)]),
  );
}
