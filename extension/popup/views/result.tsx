import type { ComponentChildren } from 'preact';
import { reviewerLabel } from '../../../shared/findings.ts';
import type { Execution, Source } from '../../../shared/job.ts';
import type { JobView } from '../../../shared/popup-messages.ts';
import type { Wording } from '../../../shared/phrases.ts';
import { joined } from '../format.ts';
import { inWords, t, worded } from '../i18n.ts';
import { ChatLink } from './controls.tsx';
import { Omissions } from './enclosures.tsx';
import { Findings } from './findings.tsx';
import { Rows, Section, Tag } from './layout.tsx';
import { Markdown, Path, Prose } from './text.tsx';

export function Result({ job }: { job: JobView }): ComponentChildren {
  return (
    <>
      <Findings job={job} />
      {job.answer && (
        <Section title={t(job.kind === 'review' ? 'reviewerSays' : 'answer')}>
          <Markdown text={job.answer} />
        </Section>
      )}
      <Rows title={t('sources')} items={job.sources}>
        {sourceRow}
      </Rows>
      {job.execution && <ExecutionLists execution={job.execution} />}
      {!job.pending && job.unanswered.length === 0 && <Omissions title={t('notShown')} notShown={job.notShown} />}
      <Notes notes={job.notes} />
      <Rows title={t('chats')} items={job.chats?.filter(({ reviewer }) => reviewer === 'chatgpt')}>
        {({ reviewer, model, link }) => (
          <>
            <span>{joined(reviewerLabel(reviewer), model)}</span>
            <ChatLink url={link} isIcon />
          </>
        )}
      </Rows>
      {job.reviewed && <p class="hint">{t('reviewed', inWords(job.reviewed))}</p>}
    </>
  );
}

export const Notes = ({ notes }: { notes: Wording[] }): ComponentChildren => (
  <Rows title={t('notes')} items={notes}>
    {(note) => (
      <span>
        <Prose text={worded(note)} />
      </span>
    )}
  </Rows>
);

/** The title is a model's word, so the host that the link leads to stands beside it. Any other address stays text. */
function sourceRow({ url, title }: Source): ComponentChildren {
  const { protocol = '', host } = URL.parse(url) ?? {};
  if (!/^https?:$/.test(protocol)) return <span>{title || url}</span>;
  return (
    <>
      <a href={url} target="_blank" rel="noreferrer">
        {title || url}
      </a>
      <span class="hint">{host}</span>
    </>
  );
}

function ExecutionLists({ execution: { commands, changedFiles, open } }: { execution: Execution }): ComponentChildren {
  return (
    <>
      <Rows title={t('changedFiles')} items={changedFiles}>
        {(path) => <Path path={path} />}
      </Rows>
      <Rows title={t('commands')} items={commands}>
        {({ command, exitCode }) => (
          <>
            <span class="path">{command}</span>
            {exitCode !== null && <Tag tone={exitCode === 0 ? 'quiet' : 'bad'} label={t('exitCode', exitCode)} />}
          </>
        )}
      </Rows>
      <Rows title={t('openInCodex')} items={[open.command]}>
        {(command) => <span class="path">{command}</span>}
      </Rows>
    </>
  );
}
