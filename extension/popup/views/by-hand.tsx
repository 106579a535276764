// Finishing a job where the page defeats dualbrain: the person carries the message there, and the answer back.
import type { ComponentChildren } from 'preact';
import type { UnansweredMessage } from '../../../shared/popup-messages.ts';
import type { Actor } from '../calls.ts';
import { chatThatHolds } from '../chat-tabs.ts';
import { draft } from '../drafts.ts';
import { t } from '../i18n.ts';
import { Button, ChatGptLink, ChatLink, CopyButton, TextField } from './controls.tsx';
import { Section } from './layout.tsx';
import { ExactText } from './text.tsx';

export function ByHand({ id, unanswered }: { id: string; unanswered: UnansweredMessage }): ComponentChildren {
  const { message, mayBeSent, link, newChat, followsUp, others, uploads } = unanswered;
  const [answer, setAnswer] = draft('answers', id);
  const firstStep = mayBeSent ? 'byHandLook' : link || followsUp ? 'byHandSameChat' : 'byHandSend';
  return (
    <Section title={t(followsUp ? 'byHandNext' : 'byHandTitle')}>
      <ol class="steps">
        <li>
          <p>{t(firstStep)}</p>
          {uploads && <p>{t('byHandAttach', uploads.join(', '))}</p>}
          <div class="buttons">
            {/* From here on the main button waits for the answer. */}
            <CopyButton label={t('copyMessage')} text={message} onCopied={() => setAnswer(answer ?? '')} />
            {link ? <ChatLink url={link} /> : !followsUp && <ChatGptLink url={mayBeSent ? undefined : newChat} />}
          </div>
          <details>
            <summary>{t('exactMessage')}</summary>
            <ExactText text={message} />
          </details>
        </li>
        <li>
          <TextField id="answer" label={t('byHandPaste')} rows={3} isCode value={answer ?? ''} onChange={setAnswer} />
          {others > 0 && <p class="hint">{t('byHandOthers', others)}</p>}
        </li>
      </ol>
    </Section>
  );
}

export function UseAnswerButton({
  id,
  marker,
  actor,
}: {
  id: string;
  marker: string;
  actor: Actor;
}): ComponentChildren {
  const [answer = '', setAnswer] = draft('answers', id);
  async function use(): Promise<void> {
    // An empty draft keeps the main button for the next message, if there is one.
    if (await actor.act('paste answer', { id, answer, link: await chatThatHolds(marker) })) setAnswer('');
    // The error takes room from the page, and may cover the box.
    else requestAnimationFrame(() => document.querySelector('textarea')?.scrollIntoView({ block: 'nearest' }));
  }
  return <Button look="primary" label={t('useAnswer')} isOff={actor.isBusy || answer.trim() === ''} onPress={use} />;
}
