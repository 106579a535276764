// The person carries a message to ChatGPT and its answer back: by choice, or where the page defeats dualbrain.
import type { ComponentChildren } from 'preact';
import { holdsMarker } from '../../../shared/marker.ts';
import { isLive } from '../../../shared/job.ts';
import type { JobView, UnansweredMessage } from '../../../shared/popup-messages.ts';
import { isArchive } from '../../../shared/uploads.ts';
import type { Actor } from '../calls.ts';
import { chatThatHolds } from '../chat-tabs.ts';
import { draft } from '../drafts.ts';
import { bytesIn, joined, kilobytes } from '../format.ts';
import { stageLabel, t } from '../i18n.ts';
import { ArchiveContents } from './archive.tsx';
import { Button, ChatGptLink, ChatLink, CopyButton, Select, TextField } from './controls.tsx';
import { Enclosures } from './enclosures.tsx';
import { Section } from './layout.tsx';
import { ExactText } from './text.tsx';
import { UploadToSave } from './uploads.tsx';

/** Such as "Part 2 of 3 · Evidence round 1". A job's only message has no name. */
const nameOf = ({ about = [] }: UnansweredMessage): string => joined(...about.map(stageLabel));

export function ByHand({ job: { id, state, unanswered } }: { job: JobView }): ComponentChildren {
  const [answer, setAnswer] = draft('answers', id);
  const [chosen, choose] = draft('fields', 'message by hand');
  const shown = unanswered.find(({ marker }) => marker === chosen) ?? unanswered[0];
  if (!shown) return null;
  const { message, marker, followsUp, files, notShown, archive } = shown;
  const title = followsUp ? 'byHandNext' : isLive(state) ? 'byHandChosen' : 'byHandTitle';
  const options = unanswered.map((each): [string, string] => [each.marker, nameOf(each) || each.marker]);
  return (
    <>
      <Section title={joined(t(title), nameOf(shown))}>
        {unanswered.length > 1 && (
          <Select
            id="message"
            label={t('byHandOthers', unanswered.length)}
            value={marker}
            onChange={choose}
            options={options}
          />
        )}
        <ol class="steps">
          <li>
            {/* From here on the main button waits for the answer. */}
            <SendStep id={id} unanswered={shown} onCopied={() => setAnswer(answer ?? '')} />
          </li>
          <li>
            <TextField id="answer" label={t('byHandPaste')} rows={3} isCode value={answer ?? ''} onChange={setAnswer} />
          </li>
        </ol>
      </Section>
      <Enclosures files={files} notShown={notShown} totals={kilobytes(bytesIn(message))} />
      {archive && <ArchiveContents archive={archive} />}
      <details>
        <summary>{t('exactMessage')}</summary>
        <ExactText text={message} />
      </details>
    </>
  );
}

type SendStepProps = { id: string; unanswered: UnansweredMessage; onCopied: () => void };

function SendStep({ id, unanswered, onCopied }: SendStepProps): ComponentChildren {
  const { message, marker, mayBeSent, link, newChat, followsUp, choice, uploads = [] } = unanswered;
  const toChoose = joined(choice?.model, choice?.effort);
  return (
    <>
      <p>{t(mayBeSent ? 'byHandLook' : link || followsUp ? 'byHandSameChat' : 'byHandSend')}</p>
      {toChoose && <p>{t('byHandChoose', toChoose)}</p>}
      {uploads.length > 0 && <p>{t(uploads.every(isArchive) ? 'byHandAttach' : 'byHandAttachUnmasked')}</p>}
      {uploads.map((upload, index) => (
        <UploadToSave key={marker + index} source={{ id, marker, index }} upload={upload} />
      ))}
      <div class="buttons">
        <CopyButton key={marker} label={t('copyMessage')} text={message} onCopied={onCopied} />
        {link ? <ChatLink url={link} /> : !followsUp && <ChatGptLink url={mayBeSent ? undefined : newChat} />}
      </div>
    </>
  );
}

export function UseAnswerButton({ job: { id, unanswered }, actor }: { job: JobView; actor: Actor }): ComponentChildren {
  const [answer = '', setAnswer] = draft('answers', id);
  async function use(): Promise<void> {
    const answered = unanswered.find(({ marker }) => holdsMarker(answer, marker));
    const link = answered && (await chatThatHolds(answered.marker));
    // An empty draft keeps the main button for the next message, if there is one.
    if (await actor.act('paste answer', { id, answer, link })) setAnswer('');
    // The error takes room from the page, and may cover the box.
    else requestAnimationFrame(() => document.querySelector('textarea')?.scrollIntoView({ block: 'nearest' }));
  }
  return <Button look="primary" label={t('useAnswer')} isOff={actor.isBusy || answer.trim() === ''} onPress={use} />;
}
