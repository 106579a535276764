// What a review would send, and the button that sends exactly that.
import type { ComponentChildren } from 'preact';
import { reviewerLabel, reviewersNamed } from '../../../shared/findings.ts';
import { isLive } from '../../../shared/job.ts';
import { idBeside, type ReviewChoice, type ReviewPreview } from '../../../shared/popup-messages.ts';
import { overview } from '../background-link.ts';
import { useActor, useQuery } from '../calls.ts';
import { bytesIn, joined, kilobytes, listed, proThisWeek } from '../format.ts';
import { counted, t, worded } from '../i18n.ts';
import { verdictStatus } from '../job-status.ts';
import { openJob, route } from '../route.ts';
import { ArchiveContents } from './archive.tsx';
import { Button, Checkbox } from './controls.tsx';
import { Enclosures } from './enclosures.tsx';
import { FindingRows } from './findings.tsx';
import { BackBar, ErrorNotice, Loading, Notice, Page, Section } from './layout.tsx';
import { Notes } from './result.tsx';
import type { FormEditor } from './form-editor.ts';
import { ExactText } from './text.tsx';
import { UploadToSave } from './uploads.tsx';

/** Nothing tells the host of an edit, so while there is nothing to send it is asked again. */
const IDLE_PREVIEW_MS = 3000;

type PreviewPageProps = {
  name: string;
  top: ComponentChildren;
  /** The form. */
  children: ComponentChildren;
  choice: ReviewChoice | undefined;
  /** Stands in for the preview while there is no choice. */
  placeholder: ComponentChildren;
  editor: FormEditor;
  onSent: (job: string) => void;
  onShowMessage: (shows: boolean) => void;
};

export function PreviewPage(props: PreviewPageProps): ComponentChildren {
  const { name, top, children, choice, placeholder, editor, onSent, onShowMessage } = props;
  const { form, edit, bind } = editor;
  const subject = `${name} ${form.scope}`;
  const liveReviews = overview.value?.jobs?.filter(({ kind, state }) => kind === 'review' && isLive(state));
  const version = liveReviews?.map(({ id }) => id).join();
  const {
    value: preview,
    error,
    isCurrent,
  } = useQuery('review preview', choice, {
    subject,
    version,
    isTyped: true,
    repeatMs: IDLE_PREVIEW_MS,
    repeatsIf: (result) => result.error?.code === 'nothing_to_review' || result.value?.standing !== undefined,
  });
  const actor = useActor(JSON.stringify(choice));

  async function send(): Promise<void> {
    const job =
      choice && preview && (await actor.act('review send', { ...choice, topic: preview.topic, seal: preview.seal }));
    if (job) onSent(job.id);
  }
  // With nothing to send, the main button leads to the job that has the answer, or will have it.
  const named = actor.isBusy ? undefined : (preview?.running ?? preview?.standing?.job);
  const other = named && idBeside(choice && 'id' in choice ? choice.id : '', named);
  const mainButton = other ? (
    <Button
      key="other"
      look="primary"
      label={t(preview?.running ? 'showRunning' : 'showResult')}
      onPress={() => openJob(other)}
    />
  ) : (
    <Button
      key="send"
      look="primary"
      label={sendLabel(form.reviewer)}
      isOff={!preview || !isCurrent || actor.isBusy}
      onPress={send}
    />
  );

  if (route.value.showsMessage && !error && choice && !other) {
    const texts = preview ? textsOf(preview) : [];
    return (
      <Page
        name={`message ${name}`}
        isReady={preview !== undefined}
        top={<BackBar title={preview ? totalsOf(preview) : ''} onBack={() => onShowMessage(false)} />}
        error={actor.error}
        buttons={mainButton}
      >
        {!preview && <Loading label={t('packing')} />}
        {texts.map((text, index) => (
          <Section title={texts.length > 1 ? t('messageOf', index + 1, texts.length) : t('exactMessage')}>
            <ExactText text={text} />
          </Section>
        ))}
      </Page>
    );
  }

  const goesOn = (preview?.round ?? 1) > 1 || error?.code === 'topic_blocked';
  const newTopic = form.topic.trim() === '' && (goesOn || form.isNewTopic) && <Checkbox {...bind('isNewTopic')} />;
  const buttons = (
    <>
      <Button label={t('viewMessage')} isOff={!preview || other !== undefined} onPress={() => onShowMessage(true)} />
      {mainButton}
    </>
  );
  return (
    <Page name={`form ${name}`} top={top} error={actor.error} buttons={buttons}>
      {children}
      {preview && (
        <div class="occasion" aria-busy={!isCurrent}>
          <strong>{joined(!other && t('round', preview.round), preview.topic)}</strong>
          <span class="hint">
            {joined(worded(preview.covers), preview.openFindings > 0 && t('stillOpen', preview.openFindings))}
          </span>
        </div>
      )}
      {newTopic}
      {preview && choice ? (
        <div class="stack preview" aria-busy={!isCurrent}>
          {other ? <NothingToSend preview={preview} /> : <Contents preview={preview} choice={choice} />}
        </div>
      ) : error ? (
        <ErrorNotice error={error} tone="warn">
          {error.code === 'change_does_not_fit' && (
            <Button label={t('previewPartial')} onPress={() => edit({ partial: true })} />
          )}
        </ErrorNotice>
      ) : choice ? (
        <Loading label={t('packing')} />
      ) : (
        placeholder
      )}
    </Page>
  );
}

function sendLabel(option: string): string {
  const [first = '', ...others] = reviewersNamed(option);
  if (others.length > 1) return t('send_all');
  return others.length > 0 ? t('send_both') : t('send_to', reviewerLabel(first));
}

const textsOf = ({ message, furtherParts }: ReviewPreview): string[] => [message, ...furtherParts];

function totalsOf(preview: ReviewPreview): string {
  const { messages, masks, archive } = preview;
  return joined(
    kilobytes(bytesIn(...textsOf(preview)) + (archive?.bytes ?? 0)),
    counted('message', messages),
    masks > 0 && counted('secret', masks),
  );
}

function NothingToSend({ preview }: { preview: ReviewPreview }): ComponentChildren {
  const { running, standing } = preview;
  if (running || !standing) return <Notice tone="busy">{t('underReview')}</Notice>;
  const { label, tone } = verdictStatus(standing.verdict, false);
  return <Notice tone={tone}>{t('verdictStands', label)}</Notice>;
}

function Contents({ preview, choice }: { preview: ReviewPreview; choice: ReviewChoice }): ComponentChildren {
  const { findings, files, notShown, notes, archive, pro } = preview;
  const reviewers = reviewersNamed(choice.reviewer ?? 'chatgpt');
  const askers = reviewers.filter((name) => name !== 'codex').map(reviewerLabel);
  const place = 'id' in choice ? { id: choice.id } : { workspace: choice.workspace };
  // An audit and a document are sent as added files, though nobody has added them.
  const isChange = !choice.audit && !choice.document;
  const rows = isChange ? files : files.map((file) => ({ ...file, status: undefined, added: undefined }));
  return (
    <>
      <FindingRows title={counted('finding', findings?.length ?? 0)} findings={findings} />
      <Enclosures files={rows} notShown={notShown} totals={totalsOf(preview)} />
      {archive && <UploadToSave source={{ ...place, name: archive.name }} upload={archive} />}
      {archive && <ArchiveContents archive={archive} />}
      <Notes notes={notes} />
      {reviewers.includes('chatgpt') && proThisWeek(pro) && <p class="hint">{proThisWeek(pro)}</p>}
      {askers.length > 0 && <p class="hint">{t('evidenceHint', listed(askers))}</p>}
      {reviewers.includes('codex') && <p class="hint">{t('codexHint')}</p>}
    </>
  );
}
