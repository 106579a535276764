import type { ComponentChildren } from 'preact';
import { findersOf, namesFinders, inReadingOrder, placeOf } from '../../../shared/findings.ts';
import type { Finding } from '../../../shared/job.ts';
import type { DiffLine, JobView } from '../../../shared/popup-messages.ts';
import { useActor } from '../calls.ts';
import { draft } from '../drafts.ts';
import { counted, t, worded } from '../i18n.ts';
import { Button, TextField } from './controls.tsx';
import { ErrorNotice, Rows, Section, Tag } from './layout.tsx';
import { Markdown, Path, Prose } from './text.tsx';

export function Findings({ job }: { job: JobView }): ComponentChildren {
  const { id, findings, fixed, withdrawn, dismissed, lines, fixedSince } = job;
  return (
    <>
      {findings.length > 0 && (
        <Section title={counted('finding', findings.length)}>
          <ul class="findings">
            {inReadingOrder(findings).map((finding) => (
              <FindingCard
                key={finding.id}
                job={id}
                finding={finding}
                lines={lines?.[finding.id]}
                showsFinders={namesFinders({ findings, chats: job.chats })}
                isFixedSince={fixedSince?.includes(finding.id)}
              />
            ))}
          </ul>
        </Section>
      )}
      <FindingRows title={t('fixed')} findings={fixed} />
      <FindingRows title={t('withdrawn')} findings={withdrawn} />
      <Rows title={t('dismissed')} items={dismissed}>
        {(finding) => <DismissedRow key={finding.id} job={id} finding={finding} />}
      </Rows>
    </>
  );
}

export const FindingRows = ({ title, findings }: { title: string; findings?: Finding[] }): ComponentChildren => (
  <Rows title={title} items={findings}>
    {(finding) => <Headline finding={finding} />}
  </Rows>
);

const Headline = ({ finding: { id, severity, title, own } }: { finding: Finding }): ComponentChildren => (
  <span class="headline">
    <span class={`severity ${severity}`}>{severity}</span>
    <span class="words">
      <Prose text={own ? worded(own.title) : title} isOwn={false} />
    </span>
    <span class="finding-id">{id}</span>
  </span>
);

type FindingCardProps = {
  job: string;
  finding: Finding;
  lines?: DiffLine[];
  showsFinders: boolean;
  isFixedSince?: boolean;
};

function FindingCard({ job, finding, lines, showsFinders, isFixedSince }: FindingCardProps): ComponentChildren {
  const { id, quote, detail, suggestion, verified, removed, status, own } = finding;
  return (
    <li class={lines && 'with-lines'}>
      <div class="finding">
        <h4>
          <Headline finding={finding} />
        </h4>
        <p class="place">
          <Path path={placeOf(finding)} />
          {removed && <Tag label={t('removedCode')} />}
          {!verified && <Tag tone="warn" label={t('unverified')} />}
          {(status === 'open' || status === 'disputed') && <Tag label={t(`finding_${status}`)} />}
          {isFixedSince && <Tag tone="good" label={t('fixedSince')} />}
          {(showsFinders || own) && findersOf(finding).map((name) => <Tag tone="busy" label={name} />)}
        </p>
        {quote && !lines && <pre>{quote}</pre>}
        {detail && <Markdown text={own ? worded(own.detail) : detail} />}
        {suggestion && (
          <div>
            <p class="hint">{t('suggestion')}</p>
            <pre class="suggestion">{suggestion}</pre>
          </div>
        )}
        {!isFixedSince && <Dismissal job={job} finding={id} />}
      </div>
      {lines && <DiffLines lines={lines} />}
    </li>
  );
}

const SIGNS = { '+': 'added', '-': 'removed', ' ': 'unchanged' };

const DiffLines = ({ lines }: { lines: DiffLine[] }): ComponentChildren => (
  <table class="diff">
    <tbody>
      {lines.map(({ sign, line, text, isQuoted }) => (
        <tr class={SIGNS[sign]} aria-current={isQuoted}>
          <td>{line}</td>
          <td>{sign}</td>
          <td>{text}</td>
        </tr>
      ))}
    </tbody>
  </table>
);

const focus = (box: HTMLElement | null): void => box?.querySelector('textarea')?.focus();

/** Giving the reason is the person's confirmation. */
function Dismissal({ job, finding }: { job: string; finding: string }): ComponentChildren {
  const [reason, setReason] = draft('reasons', `${job} ${finding}`);
  const { act, isBusy, error } = useActor();
  if (reason === undefined) return <Button look="plain" label={t('dismiss')} onPress={() => setReason('')} />;
  async function dismiss(): Promise<void> {
    if (await act('finding dismiss', { id: job, finding, reason }, true)) setReason(undefined);
  }
  return (
    <div class="dismissal" ref={focus}>
      <TextField id={`reason-${finding}`} label={t('dismissReason')} rows={2} value={reason} onChange={setReason} />
      <p class="hint">{t('dismissHint')}</p>
      <ErrorNotice error={error} />
      <div class="buttons">
        <Button label={t('cancel')} onPress={() => setReason(undefined)} />
        <Button
          look="danger"
          label={t('dismissFinding', finding)}
          isOff={isBusy || reason.trim() === ''}
          onPress={dismiss}
        />
      </div>
    </div>
  );
}

function DismissedRow({ job, finding }: { job: string; finding: Finding }): ComponentChildren {
  const { act, isBusy, error } = useActor();
  const undo = (): unknown => act('finding dismiss', { id: job, finding: finding.id, undo: true });
  return (
    <>
      <div>
        <Headline finding={finding} />
        <span class="hint below">{finding.reason}</span>
        <ErrorNotice error={error} />
      </div>
      <Button look="plain" label={t('undo')} isOff={isBusy} onPress={undo} />
    </>
  );
}
