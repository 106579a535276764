import type { ComponentChildren } from 'preact';
import type { PendingView } from '../../../shared/popup-messages.ts';
import { isArchive } from '../../../shared/uploads.ts';
import type { Actor } from '../calls.ts';
import { bytesIn, joined, kilobytes } from '../format.ts';
import { counted, t } from '../i18n.ts';
import { ArchiveContents } from './archive.tsx';
import { Button, GrantButton } from './controls.tsx';
import { Enclosures } from './enclosures.tsx';
import { Notice, Section } from './layout.tsx';
import { ExactText } from './text.tsx';
import { UploadToSave, UploadView } from './uploads.tsx';

export function Approval({ id, pending }: { id: string; pending: PendingView }): ComponentChildren {
  const { message, hash, uploads = [], files, notShown, masks, archive } = pending;
  const bytes = uploads.reduce((sum, upload) => sum + upload.bytes, bytesIn(message));
  const totals = joined(kilobytes(bytes), masks > 0 ? counted('secret', masks) : t('nothingMasked'));
  return (
    <>
      {!uploads.every(isArchive) && <Notice>{t('uploadsUnmasked')}</Notice>}
      {uploads.map((upload, index) => {
        const View = isArchive(upload) ? UploadToSave : UploadView;
        return <View key={hash + index} source={{ id, hash, index }} upload={upload} />;
      })}
      {archive && <ArchiveContents archive={archive} />}
      <Enclosures files={files} notShown={notShown} totals={totals} />
      <Section title={t('exactMessage')}>
        <ExactText text={message} />
      </Section>
    </>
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
