import type { ComponentChildren } from 'preact';
import { english } from '../../../shared/phrases.ts';
import type { ArchiveView } from '../../../shared/popup-messages.ts';
import { counted, t, worded } from '../i18n.ts';
import { Rows } from './layout.tsx';
import { Path } from './text.tsx';

/** What the zip of the repository holds, and what it lacks. */
export function ArchiveContents({ archive: { files, leftOut } }: { archive: ArchiveView }): ComponentChildren {
  return (
    <>
      <Rows title={t('inArchive', counted('file', files.length))} items={files} isFolded>
        {(path) => <Path path={path} />}
      </Rows>
      <Rows title={t('notInArchive', counted('file', leftOut.length))} items={leftOut} isFolded>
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
