import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PendingMessage, PendingView } from '../../../shared/popup-messages.ts';
import { type Actor, useQuery } from '../calls.ts';
import { bytesIn, joined, kilobytes } from '../format.ts';
import { counted, t } from '../i18n.ts';
import { isRoomy, openInTab } from '../route.ts';
import { Button, GrantButton } from './controls.tsx';
import { Enclosures } from './enclosures.tsx';
import { ErrorNotice, Loading, Notice, Section } from './layout.tsx';
import { ExactText, Path } from './text.tsx';

export function Approval({ id, pending }: { id: string; pending: PendingView }): ComponentChildren {
  const { message, hash, uploads = [], files, notShown, masks } = pending;
  const bytes = uploads.reduce((sum, upload) => sum + upload.bytes, bytesIn(message));
  const totals = joined(kilobytes(bytes), masks > 0 ? counted('secret', masks) : t('nothingMasked'));
  return (
    <>
      {uploads.length > 0 && <Notice>{t('uploadsUnmasked')}</Notice>}
      {uploads.map((upload, index) => (
        <UploadView key={hash + index} source={{ id, hash, index }} upload={upload} />
      ))}
      <Enclosures files={files} notShown={notShown} totals={totals} />
      <Section title={t('exactMessage')}>
        <ExactText text={message} />
      </Section>
    </>
  );
}

type UploadViewProps = {
  source: { id: string; hash: string; index: number };
  upload: NonNullable<PendingMessage['uploads']>[number];
};

function UploadView({ source, upload: { name, mediaType, bytes } }: UploadViewProps): ComponentChildren {
  const isPdf = mediaType === 'application/pdf';
  // Chrome's PDF viewer needs a tab.
  const canShow = !isPdf || isRoomy;
  const { value: base64, error } = useQuery('pending upload', canShow ? source : undefined);
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (base64 === undefined) return undefined;
    const content = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const made = URL.createObjectURL(new Blob([content], { type: isPdf ? 'application/pdf' : 'image/png' }));
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [base64]);
  return (
    <figure class="upload">
      <figcaption>
        <Path path={name} />
        <span class="hint">{kilobytes(bytes)}</span>
      </figcaption>
      {!canShow && <Button label={t('viewInTab')} onPress={openInTab} />}
      {canShow && !url && (error ? <ErrorNotice error={error} /> : <Loading />)}
      {url && (isPdf ? <iframe src={url} title={name} /> : <img src={url} alt={name} />)}
    </figure>
  );
}

/**
 * They carry the hash of the message on the screen, and so can decide on no other. The next message gets new ones, so
 * that a repeated Enter cannot approve it unseen.
 */
export function ApprovalButtons({ id, hash, actor }: { id: string; hash: string; actor: Actor }): ComponentChildren {
  const decide = (approved: boolean) => (): unknown => actor.act('decide', { id, hash, approved });
  return (
    <>
      <span class="hint">{t('approvalHint')}</span>
      <Button label={t('reject')} isOff={actor.isBusy} onPress={decide(false)} />
      <GrantButton label={t('approve')} isOff={actor.isBusy} onPress={decide(true)} />
    </>
  );
}
