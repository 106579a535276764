// What dualbrain finds by itself: a part of the change that cannot be shown, and a secret that the change adds. Such a
// finding is never stored in the ledger. Its key is made of the edit, so a dismissal holds only for those bytes.
import { join } from 'node:path';
import { groupBy } from '../../../shared/group-by.ts';
import type { Finding, HiddenFile, Severity } from '../../../shared/job.ts';
import { english, phrase, type Phrase, type PhraseCode } from '../../../shared/phrases.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import { sureSecretsIn } from '../../guard/sure-secrets.ts';
import { digest } from '../../system/digest.ts';
import { fields, type Repository } from '../git/git.ts';
import { blobId, type Change } from '../git/objects.ts';
import { readTreeState } from '../git/tree-state.ts';
import { openSubmodule, readOnDisk, stampOf, statIfReadable } from '../git/worktree.ts';
import { isTest } from '../related/paths.ts';
import type { LoadedChange } from './sides.ts';

/** `path` is not redacted, unlike the finding's file. */
export type OwnFinding = { path: string; finding: Finding & { key: string } };

type Words = { severity: Severity; line: number | null; title: Phrase; detail: Phrase };

function ownFinding(path: string, content: unknown, { severity, line, title, detail }: Words): OwnFinding {
  const key = digest(title.code, path, content).slice(0, 32);
  const own = { title, detail: redactWording(detail) as Phrase };
  const place = { file: redact(path), line, quote: '', verified: true };
  const words = { title: english(own.title), detail: english(own.detail), own };
  return { path, finding: { id: `D-${key.slice(0, 6)}`, key, severity, ...place, ...words, by: ['dualbrain'] } };
}

const editOf = ({ before, after }: Partial<Change> = {}): unknown[] =>
  [before, after].map((side) => (side ? [side.mode, side.oid] : null));

/** `edit` is missing for what git does not list, such as a folder that it ignores. */
export async function unseenFinding(
  repository: Repository,
  { path, reason }: HiddenFile,
  edit: Change | undefined,
  onDisk: boolean,
): Promise<OwnFinding> {
  const content = [editOf(edit), onDisk ? await unlistedContent(repository, path, edit) : []];
  const words = { title: phrase('cannot_show'), detail: phrase('check_it_yourself', reason) };
  return ownFinding(path, content, { severity: 'P1', line: null, ...words });
}

/** What is on disk at a path beyond its edit: the work in an inner repository, or files that git ignores. */
async function unlistedContent(repository: Repository, path: string, edit?: Change): Promise<unknown[]> {
  const inner = openSubmodule(repository, path);
  if (!inner) return edit ? [] : ignoredContent(repository, path);
  const { head, differing } = await readTreeState(inner.root);
  return head === edit?.after?.oid ? differing : [head, ...differing];
}

async function ignoredContent({ git, top }: Repository, path: string): Promise<string[][]> {
  const files = fields(await git(['ls-files', '-z', '--others', '--', path]));
  return files.map((file) => {
    const bytes = readOnDisk(join(top, file));
    return [file, Buffer.isBuffer(bytes) ? blobId(bytes, null) : stampOf(statIfReadable(join(top, file)))];
  });
}

/** One finding for each file that gains a secret. One that only moves is not new, unless it comes out of a test. */
export function secretFindings(changes: LoadedChange[], untracked: Set<string>): OwnFinding[] {
  let old: Map<string, { path: string }[]> | undefined;
  function wasThere(value: string, path: string): boolean {
    old ??= groupBy(changes.flatMap(secretsBefore), (secret) => secret.value);
    return old.get(value)?.some((place) => isTest(path) || !isTest(place.path)) ?? false;
  }

  return changes.flatMap((change) => {
    const { path, after } = change;
    const text = after?.text ?? '';
    const secret = sureSecretsIn(text).find(({ value }) => !wasThere(value, path));
    if (!secret) return [];
    const [severity, advice] = gravityOf(path, untracked);
    const line = text.slice(0, secret.start).split('\n').length;
    const title = phrase(secret.kind === 'token' ? 'adds_token' : 'adds_private_key');
    return ownFinding(path, editOf(change), { severity, line, title, detail: phrase(advice) });
  });
}

function secretsBefore({ before }: LoadedChange): { path: string; value: string }[] {
  return before ? sureSecretsIn(before.text ?? '').map(({ value }) => ({ path: before.path, value })) : [];
}

function gravityOf(path: string, untracked: Set<string>): [Severity, advice: PhraseCode] {
  if (isTest(path)) return ['P3', 'secret_in_test'];
  return untracked.has(path) ? ['P2', 'secret_untracked'] : ['P1', 'remove_secret'];
}
