// Answers a model's requests to see more.
import { ERRORS, Failure } from '../../../shared/errors/index.ts';
import { english, phrase } from '../../../shared/phrases.ts';
import type { Refused } from '../../guard/read-file.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { asRequested } from '../../guard/untag.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { type Displayed, remarksOn } from '../display/display.ts';
import { openRepository } from '../git/git.ts';
import { linesOf, numbered } from '../pack/listing.ts';
import type { Section } from '../pack/pack.ts';
import { type ChangedFile, diffSection } from '../snapshot/changed-files.ts';
import { collect } from '../snapshot/collect.ts';
import type { EvidenceRequest } from './requests.ts';
import { revisionView } from './revision-view.ts';
import { definitions, search } from './search.ts';
import { type Content, folderView, type View } from './view.ts';

/** Answers one request. A bad one is refused, never thrown. Recorded runs are served by whoever attached them. */
export type Evidence = (request: Exclude<EvidenceRequest, { type: 'run_output' }>) => Promise<Section[] | Refused>;

/** The workspace as it is now, in git or outside it. */
export async function currentView({ root }: Workspace): Promise<View> {
  const repository = openRepository(root);
  if (!repository) return folderView(root);
  const change = await collect(repository, { type: 'uncommitted' });
  const texts = new Map(
    change.shown.map(({ path, after }) => [
      path,
      after?.text === undefined ? undefined : { ...after, text: after.text },
    ]),
  );
  return revisionView(repository, { ...change, newTexts: async (paths) => paths.map((path) => texts.get(path)) });
}

/** Evidence with no snapshot: the workspace as it is at the first request. */
export function workspaceEvidence(workspace: Workspace): Evidence {
  let view: Promise<View> | undefined;
  return evidenceFrom(() => (view ??= currentView(workspace)), []);
}

export function evidenceFrom(view: () => Promise<View>, files: ChangedFile[]): Evidence {
  const answer: Evidence = async (request) => {
    const current = await view();
    if (request.type === 'search') return search(current, request);
    if (request.type === 'definition') return definitions(current, request);
    // A changed link has a diff of its own, wherever it leads.
    const own =
      request.type === 'diff' && files.some(({ path }) => path === request.path) && current.allows(request.path);
    const named = /^\.?\/?$/.test(request.path) ? '' : request.path;
    // These give only what is allowed, so the top folder will do where the workspace is a part of it.
    const isAll = named === '' && (request.type === 'list' || request.type === 'diff');
    const found = own || isAll ? { path: named } : await current.locate(named);
    if ('refused' in found) return found;
    if (request.type === 'list') return list(current, found.path);
    if (request.type === 'log') return log(current, found.path);
    if (request.type === 'diff') return diff(current, found.path, files);
    const [content] = (await current.read([found.path])) as [Content];
    const section = 'refused' in content ? content : linesSection(found.path, content, request.from, request.to);
    return 'refused' in section ? section : [section];
  };
  return (request) =>
    answer(request).catch((error: unknown): Refused => {
      // Its own words may hold an absolute path, or a rule that names what is withheld.
      if (error instanceof Failure) return { refused: ERRORS[error.code].cause };
      throw error;
    });
}

/** The lines `from` to `to` of a text, numbered from 1. `to` may lie past the end. */
export function linesSection(path: string, shown: Displayed, from = 1, to = Infinity): Section | Refused {
  const all = linesOf(shown.text);
  if (!Number.isInteger(from) || from < 1 || !(to >= from))
    return { refused: 'the range must go upwards from line 1 or later' };
  if (from > Math.max(all.length, 1)) return { refused: `the file has only ${all.length} lines` };
  const lines = all.slice(from - 1, to).map((line, index) => numbered(from + index, line));
  const range = all.length === 0 ? safe`empty` : safe`lines ${from}-${from + lines.length - 1} of ${all.length}`;
  return {
    path,
    title: safe`${safeName(path)} (${joinSafe([range, ...remarksOn(shown)], safe`; `)})`,
    body: joinSafe(lines, safe`\n`),
  };
}

/** A model's own words go back to it here, so they carry no tag that would confirm a guess at a secret. */
export function refusalText(what: string, { refused }: Refused): SafeText {
  const [subject, reason] = [what, english(refused)].map((text) =>
    sliceSafe(
      asRequested(() => safeName(text)),
      0,
      300,
    ),
  ) as [SafeText, SafeText];
  return safe`Refused ${subject}: ${reason}`;
}

function list(view: View, path: string): Section[] | Refused {
  const folder = path === '' ? '' : `${path}/`;
  const below = view.paths().filter((file) => file.startsWith(folder));
  const names = new Set(below.map((file) => file.slice(folder.length).replace(/\/.*/s, '/')));
  if (names.size === 0) return { refused: 'no folder with files that may be shown' };
  const body = joinSafe([...names].sort().map(safeName), safe`\n`);
  return [{ path: folder || './', title: safe`Files in ${safeName(folder || './')}`, body }];
}

async function log(view: View, path: string): Promise<Section[] | Refused> {
  // Otherwise the messages of the commits to a withheld folder would tell what is in it.
  const isShown = path === '' || view.paths().some((file) => `${file}/`.startsWith(`${path}/`));
  if (!isShown) return { refused: 'no file or folder that may be shown' };
  const commits = (await view.log?.(path)) ?? [];
  if (commits.length === 0) return { refused: 'no commit has touched it' };
  const body = joinSafe(
    commits.map((commit) => sliceSafe(redact(commit), 0, 1500)),
    safe`\n\n`,
  );
  return [
    { path: phrase('file_log', path || './'), title: safe`The latest commits to ${safeName(path || './')}`, body },
  ];
}

async function diff(view: View, path: string, files: ChangedFile[]): Promise<Section[] | Refused> {
  const isAsked = (name?: string): boolean => path === '' || `${name}/`.startsWith(`${path}/`);
  const asked = files.filter((file) => (isAsked(file.path) || isAsked(file.oldPath)) && view.allows(file.path));
  if (asked.length > 0) return asked.map(diffSection);
  const [content] = (await view.read([path])) as [Content];
  return 'refused' in content ? content : { refused: 'not a part of the change' };
}
