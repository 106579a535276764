// What messages hold, and what they leave out.
import type { ComponentChildren } from 'preact';
import { groupBy } from '../../../shared/group-by.ts';
import type { Enclosure, NotShown } from '../../../shared/job.ts';
import { english } from '../../../shared/phrases.ts';
import { joined } from '../format.ts';
import { counted, t, worded } from '../i18n.ts';
import { Rows, Tag } from './layout.tsx';
import { Path } from './text.tsx';

type EnclosuresProps = { files: Enclosure[]; notShown: NotShown[]; totals: string };

/** A file that is split over messages, or goes to two reviewers, is one row. One that is sent in part says so. */
export function Enclosures({ files, notShown, totals }: EnclosuresProps): ComponentChildren {
  const pieces = [...groupBy(files, ({ role, path }) => `${role} ${english(path)}`).values()] as [
    Enclosure,
    ...Enclosure[],
  ][];
  const isMain = ([{ role }]: (typeof pieces)[number]): boolean => role !== 'context' && role !== 'background';
  // Uploads come first, since nothing in them is masked.
  const isUpload = ([{ role }]: (typeof pieces)[number]): number => Number(role === 'upload');
  const main = pieces.filter(isMain).toSorted((a, b) => isUpload(b) - isUpload(a));
  const others = pieces.filter((each) => !isMain(each));
  const sent = new Set(files.filter(({ role }) => role !== 'context').map(({ path }) => english(path)));
  const cuts = new Map(notShown.map((item) => [english(item.path), item]));
  const row = (each: (typeof pieces)[number]): ComponentChildren => {
    const masks = each.reduce((sum, piece) => sum + piece.masks, 0);
    // A preview's other messages hold the rest of a file that was split.
    const isCut = each.some((piece) => piece.isCut && piece.message === undefined);
    return (
      <EnclosureRow
        file={{ ...each[0], masks, isCut }}
        cut={each[0].role === 'context' ? undefined : cuts.get(english(each[0].path))}
      />
    );
  };
  return (
    <>
      {main.length === 0 && <h3>{t('toSend', totals)}</h3>}
      <Rows title={t('toSend', joined(counted('file', main.length), totals))} items={main}>
        {row}
      </Rows>
      <Rows title={t('alsoSent', others.length)} items={others} isFolded={main.length > 0}>
        {row}
      </Rows>
      <Omissions title={t('notSent')} notShown={notShown.filter(({ path }) => !sent.has(english(path)))} />
    </>
  );
}

function EnclosureRow({ file, cut }: { file: Enclosure; cut?: NotShown }): ComponentChildren {
  const { path, role, status, oldPath, masks, isCut, added, removed } = file;
  return (
    <>
      <span>
        {typeof path === 'string' ? <Path path={path} /> : worded(path)}
        {oldPath && <span class="hint below">{t('renamedFrom', oldPath)}</span>}
        {cut && <span class="hint below">{worded(cut.reason)}</span>}
      </span>
      {status && status !== 'modified' && (
        <Tag tone={status === 'deleted' ? 'bad' : 'quiet'} label={t(`file_${status}`)} />
      )}
      {role === 'archive' && <Tag label={t('wholeRepository')} />}
      {(cut || isCut) && <Tag tone="warn" label={t('inPart')} />}
      {masks > 0 && <Tag tone="warn" label={counted('secret', masks)} />}
      {added !== undefined && (
        <span class="lines">
          <ins>+{added}</ins>
          <del>−{removed}</del>
        </span>
      )}
    </>
  );
}

/** What stands in the way of an approval comes first. */
export function Omissions({ title, notShown }: { title: string; notShown: NotShown[] }): ComponentChildren {
  const isBlocking = ({ excused }: NotShown): number => Number(excused === false);
  return (
    <Rows title={title} items={notShown.toSorted((a, b) => isBlocking(b) - isBlocking(a))}>
      {({ path, reason }) => (
        <>
          {typeof path === 'string' ? <Path path={path} /> : <span>{worded(path)}</span>}
          <span class="hint">{worded(reason)}</span>
        </>
      )}
    </Rows>
  );
}
