// The code that a document speaks of, so that the reviewer need not spend a message asking for it.
import { filesAbout } from '../../context/related/files-about.ts';
import { namedCode } from '../../context/related/named-code.ts';
import { repositoryMap } from '../../context/related/repository-map.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import type { Enclosed } from '../../dialogue/messages.ts';
import { redact } from '../../guard/redact.ts';

const FOR_CODE = 48_000;
const FOR_MAP = 12_000;

/** Nothing, unless a document is under review. */
export async function documentContext(snapshot: Snapshot, room: number): Promise<Enclosed[]> {
  const { document } = snapshot.scope;
  if (!document) return [];
  const [view, [version]] = await Promise.all([snapshot.view(), snapshot.versions([document.path])]);
  const paths = view.paths().filter((path) => path !== document.path);
  const request = version?.text ?? '';
  const asked = { request, logs: [], about: await filesAbout(view, request) };
  const code = await namedCode(view, asked, Math.floor(Math.min(FOR_CODE, room / 2)));
  return [
    ...code
      .filter(({ file }) => file !== document.path)
      .map(({ file, ...section }): Enclosed => ({ ...section, about: { role: 'context', path: redact(file) } })),
    repositoryMap(paths, Math.floor(Math.min(FOR_MAP, room / 4))),
  ];
}
