import { Failure } from '../../../shared/errors/index.ts';
import type { Refusal } from '../../guard/read-file.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe, safeLines, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { withoutTags } from '../../guard/untag.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { type ChangedFile, diffSection } from '../snapshot/changed-files.ts';
import { collect } from '../snapshot/collect.ts';
import { openRepository } from '../git/git.ts';
import { pack, type Section } from '../pack/pack.ts';
import { revisionView } from './revision-view.ts';
import { type Content, folderView, type View } from './view.ts';

export type EvidenceRequest =
  | { type: 'read_file'; path: string; from?: number; to?: number }
  | { type: 'search'; text: string }
  | { type: 'list'; path: string }
  | { type: 'diff'; path: string };

type Served = {
  /** A header and fenced content, or the refusal with its reason. Never longer than the cap. */
  text: SafeText;
  outcome: 'whole' | 'cut' | 'refused';
};

/** Answers one request of a model in at most `cap` characters. A bad request is refused, never thrown. */
export type Evidence = (request: EvidenceRequest, cap: number) => Promise<Served>;

const MAX_NAME = 1000;
const SEARCH_BATCH = 64;
const AROUND_MATCH = 150;

/** Evidence with no snapshot: the workspace as it is at the first request, in git or outside it. */
export function workspaceEvidence({ root }: Workspace): Evidence {
  let view: Promise<View> | undefined;
  return evidenceFrom(() => (view ??= currentView(root)), []);
}

async function currentView(root: string): Promise<View> {
  const repository = openRepository(root);
  if (!repository) return folderView(root);
  const change = await collect(repository, { type: 'uncommitted' });
  const texts = new Map(change.shown.map(({ path, after }) => [path, after?.text]));
  return revisionView(repository, { ...change, newTexts: async (paths) => paths.map((path) => texts.get(path)) });
}

export function evidenceFrom(view: () => Promise<View>, files: ChangedFile[]): Evidence {
  return async (request, cap) => {
    const subject = request.type === 'search' ? request.text : request.path;
    const found = await answer(request, subject, cap).catch((error: unknown): Refusal => {
      if (error instanceof Failure) return { refused: error.message };
      throw error;
    });
    if ('refused' in found) {
      const name = sliceSafe(withoutTags(safeName(subject)), 0, 200);
      const text = safe`Refused ${safeName(request.type)} ${name}: ${withoutTags(safeName(found.refused))}`;
      return { text: sliceSafe(text, 0, Math.max(cap, 0)), outcome: 'refused' };
    }
    const { parts, notShown } = pack(found, { budget: cap, maxParts: 1 });
    return { text: parts[0] ?? safe``, outcome: notShown.length > 0 ? 'cut' : 'whole' };
  };

  async function answer(request: EvidenceRequest, subject: string, cap: number): Promise<Section[] | Refusal> {
    if (subject.length > MAX_NAME) return { refused: `longer than ${MAX_NAME} characters` };
    const current = await view();
    if (request.type === 'search') return search(current, request.text, cap);
    // A changed link has a diff of its own, wherever it leads.
    const own =
      request.type === 'diff' && files.some(({ path }) => path === request.path) && current.allows(request.path);
    const found = own ? { path: request.path } : await current.locate(request.path === '/' ? '' : request.path);
    if ('refused' in found) return found;
    if (request.type === 'list') return list(current, found.path);
    if (request.type === 'read_file') return readLines(current, found.path, cap, request.from, request.to);
    return diff(current, found.path, files);
  }
}

/** The lines `from` to `to` of a text, counted from 1. `to` may lie past the end. */
export function lineRange(text: SafeText, from = 1, to = Infinity): { lines: SafeText[]; title: SafeText } | Refusal {
  const all = safeLines(text);
  if (all.at(-1) === '') all.pop();
  if (!Number.isInteger(from) || from < 1 || !(to >= from))
    return { refused: 'the range must go upwards from line 1 or later' };
  if (from > Math.max(all.length, 1)) return { refused: `the file has only ${all.length} lines` };
  const lines = all.slice(from - 1, to);
  const title = all.length === 0 ? safe`empty` : safe`lines ${from}-${from + lines.length - 1} of ${all.length}`;
  return { lines, title };
}

async function readLines(view: View, path: string, cap: number, from = 1, to?: number): Promise<Section[] | Refusal> {
  const [content] = (await view.read([path])) as [Content];
  const range = 'refused' in content ? content : lineRange(content.text, from, to);
  if ('refused' in range) return range;
  const body = joinSafe(
    range.lines.slice(0, cap + 1).map((line, index) => safe`${from + index}: ${line}`),
    safe`\n`,
  );
  return [{ path, title: safe`${safeName(path)} (${range.title})`, body }];
}

function list(view: View, path: string): Section[] | Refusal {
  const folder = path === '' ? '' : `${path}/`;
  const below = view.paths().filter((file) => file.startsWith(folder));
  const names = new Set(below.map((file) => file.slice(folder.length).replace(/\/.*/s, '/')));
  if (names.size === 0) return { refused: 'no folder with files that may be shown' };
  const body = joinSafe([...names].sort().map(safeName), safe`\n`);
  return [{ path: folder || './', title: safe`Files in ${safeName(folder || './')}`, body }];
}

async function diff(view: View, path: string, files: ChangedFile[]): Promise<Section[] | Refusal> {
  const isAsked = (name?: string): boolean => path === '' || `${name}/`.startsWith(`${path}/`);
  const asked = files.filter((file) => (isAsked(file.path) || isAsked(file.oldPath)) && view.allows(file.path));
  if (asked.length > 0) return asked.map(diffSection);
  const [content] = (await view.read([path])) as [Content];
  return 'refused' in content ? content : { refused: 'not a part of the change' };
}

/** Matches are found and counted in redacted text only, so that no answer tells whether a guess at a secret was right. */
async function search(view: View, text: string, cap: number): Promise<Section[] | Refusal> {
  if (text.trim() === '' || /[\0\r\n]/.test(text)) return { refused: 'the text must be one line that is not empty' };
  const candidates = await view.mayContain(text);
  const matches: SafeText[] = [];
  let size = 0;
  for (let start = 0; start < candidates.length && size <= cap; start += SEARCH_BATCH) {
    const paths = candidates.slice(start, start + SEARCH_BATCH);
    for (const [index, content] of (await view.read(paths)).entries()) {
      if ('refused' in content) continue;
      for (const match of matchesIn(paths[index] as string, content.text, text)) {
        if (size > cap) break;
        matches.push(match);
        size += match.length + 1;
      }
    }
  }
  const count = size > cap ? safe`more than fit here` : safe`${matches.length}`;
  const title = safe`Lines with ${withoutTags(redact(JSON.stringify(text)))}: ${count}`;
  return [{ path: 'further matches', title, body: joinSafe(matches, safe`\n`) }];
}

function* matchesIn(path: string, content: SafeText, text: string): Generator<SafeText> {
  const name = safeName(path);
  for (const [index, line] of safeLines(content).entries()) {
    const at = line.indexOf(text);
    if (at < 0) continue;
    const [start, end] = [Math.max(at - AROUND_MATCH, 0), at + text.length + AROUND_MATCH];
    const [lead, trail] = [start > 0 ? safe`…` : safe``, end < line.length ? safe`…` : safe``];
    yield safe`${name}:${index + 1}: ${lead}${sliceSafe(line, start, end)}${trail}`;
  }
}
