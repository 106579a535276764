import type { ComponentChildren } from 'preact';
import type { ArchiveView } from '../../../shared/popup-messages.ts';
import { english } from '../../../shared/phrases.ts';
import { joined, kilobytes } from '../format.ts';
import { counted, t, worded } from '../i18n.ts';
import { Rows } from './layout.tsx';
import { Path } from './text.tsx';

/** What the zip of the repository holds, and what it lacks. */
export function ArchiveContents({ archive }: { archive: ArchiveView | undefined }): ComponentChildren {
  if (!archive) return null;
  const { files, leftOut, bytes } = archive;
  return (
    <>
      <Rows title={t('inArchive', joined(counted('file', files.length), kilobytes(bytes)))} items={files} isFolded>
        {(path) => <Path path={path} />}
      </Rows>
      <Rows title={t('notInArchive', leftOut.length)} items={leftOut} isFolded>
        {({ path, reason }) => (
          <>
            <Path path={english(path)} />
            <span class="hint">{worded(reason)}</span>
          </>
        )}
      </Rows>
    </>
  );
}
