// The files that go with a message: to look at before approving it, or to save for sending it by hand.
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { UploadInfo } from '../../../shared/popup-messages.ts';
import type { InputOf } from '../background-link.ts';
import { type Actor, useActor, useQuery } from '../calls.ts';
import { kilobytes } from '../format.ts';
import { t } from '../i18n.ts';
import { isRoomy, openInTab } from '../route.ts';
import { Button } from './controls.tsx';
import { ErrorNotice, Loading } from './layout.tsx';
import { Path } from './text.tsx';

function blobUrl(base64: string, type: string): string {
  const content = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return URL.createObjectURL(new Blob([content], { type }));
}

type UploadViewProps = { source: { id: string; hash: string; index: number }; upload: UploadInfo };

export function UploadView({
  source,
  upload: { name, path = name, mediaType, bytes },
}: UploadViewProps): ComponentChildren {
  const isPdf = mediaType === 'application/pdf';
  // Chrome's PDF viewer needs a tab.
  const canShow = !isPdf || isRoomy;
  const { value: base64, error } = useQuery('pending upload', canShow ? source : undefined);
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (base64 === undefined) return undefined;
    const made = blobUrl(base64, isPdf ? 'application/pdf' : 'image/png');
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [base64]);
  return (
    <figure class="upload">
      <figcaption>
        <Path path={path} />
        <span class="hint">{kilobytes(bytes)}</span>
      </figcaption>
      {!canShow && <Button label={t('viewInTab')} onPress={openInTab} />}
      {canShow && !url && (error ? <ErrorNotice error={error} /> : <Loading />)}
      {url && (isPdf ? <iframe src={url} title={name} /> : <img src={url} alt={name} />)}
    </figure>
  );
}

/** The file's message waits for approval, is carried by hand, or is only a preview. */
type Source = UploadViewProps['source'] | { id: string; marker: string; index: number } | InputOf<'preview archive'>;

function fetchUpload(source: Source, { act }: Actor): Promise<string | undefined> {
  if ('hash' in source) return act('pending upload', source);
  return 'marker' in source ? act('unanswered upload', source) : act('preview archive', source);
}

type UploadToSaveProps = { source: Source; upload: Omit<UploadInfo, 'mediaType'> };

export function UploadToSave({ source, upload: { name, path = name, bytes } }: UploadToSaveProps): ComponentChildren {
  const actor = useActor();
  async function save(): Promise<void> {
    const base64 = await fetchUpload(source, actor);
    if (base64 === undefined) return;
    const href = blobUrl(base64, 'application/octet-stream');
    Object.assign(document.createElement('a'), { href, download: name }).click();
  }
  return (
    <>
      <div class="to-save">
        <Path path={path} />
        <span class="hint">{kilobytes(bytes)}</span>
        <Button label={t('save')} isOff={actor.isBusy} onPress={save} />
      </div>
      <ErrorNotice error={actor.error} />
    </>
  );
}
