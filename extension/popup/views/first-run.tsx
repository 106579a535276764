import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useActor } from '../calls.ts';
import { type MessageKey, t } from '../i18n.ts';
import { go } from '../route.ts';
import { Button, ChatGptLink } from './controls.tsx';
import { EmptyState, ErrorNotice, Page } from './layout.tsx';

export function FirstRun(): ComponentChildren {
  return (
    <Page name="first run">
      <EmptyState
        picture={<img src="/icons/icon-128.png" alt="" />}
        title={t('firstRunTitle')}
        text={t('firstRunText')}
      >
        <blockquote>{t('firstRunPrompt')}</blockquote>
        <Button look="primary" label={t('firstRunAction')} onPress={() => go({ section: 'review' }, '#tab-review')} />
        <SignInCheck />
      </EmptyState>
    </Page>
  );
}

/** Only on request: the check opens a tab at chatgpt.com, which a glance at the popup must not do. */
function SignInCheck(): ComponentChildren {
  const { act, isBusy, error } = useActor();
  const [finding, setFinding] = useState<MessageKey>('firstRunSignIn');
  async function check(): Promise<void> {
    const page = await act('check sign-in', {});
    if (page) setFinding(page.signedIn ? 'signedIn' : 'signInUnclear');
  }
  return (
    <div class="sign-in">
      {error ? (
        <ErrorNotice error={error} tone="warn" />
      ) : (
        <p class="hint" role="status">
          {t(isBusy ? 'checkingSignIn' : finding)}
        </p>
      )}
      <div class="buttons">
        {error && <ChatGptLink />}
        <Button label={t('checkSignIn')} onPress={check} isOff={isBusy} />
      </div>
    </div>
  );
}
