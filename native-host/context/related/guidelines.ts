// The guidelines that a project keeps for reviewers and agents. A review reads them as they stood before the change,
// so that a change cannot write its own rules.
import { folderOf } from '../../guard/ignore-rules.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import type { View } from '../evidence/view.ts';
import { type Section, sizeOf, splitSection } from '../pack/pack.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';

/** These hold for the folder that they lie in. Those written for reviews come first. */
const IN_ANY_FOLDER = [
  'REVIEW.md',
  '.cursor/BUGBOT.md',
  '.greptile/rules.md',
  '.opencodereview/rule.json',
  '.roborev.toml',
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
];

/** These name in their front matter the files that they are for. */
const WITH_GLOBS = /^\.github\/instructions\/.+\.instructions\.md$|^\.cursor\/rules\/.+\.mdc$/;

/** The files that there are, and a way to their text. */
type Source = { paths: Set<string>; read(paths: string[]): Promise<(SafeText | undefined)[]> };

/** For a review: the rules for the folders of `paths`, in at most `room` characters. */
export async function guidelinesFor(snapshot: Snapshot, paths: string[], room: number): Promise<Section[]> {
  const before = new Set((await snapshot.view()).allPaths());
  for (const change of snapshot.changes) {
    if (change.before) before.add(change.path);
    else before.delete(change.path);
  }
  const read: Source['read'] = async (named) => (await snapshot.texts(named)).map((texts) => texts.before);
  return guidelinesFrom({ paths: before, read }, paths, room);
}

/** For a question, which judges no change: the rules as they are now. */
export function guidelinesIn(view: View, paths: string[], room: number): Promise<Section[]> {
  async function textAt(path: string): Promise<SafeText | undefined> {
    const found = await view.locate(path);
    const [content] = 'path' in found ? await view.read([found.path]) : [];
    return content && 'text' in content ? content.text : undefined;
  }
  return guidelinesFrom({ paths: new Set(view.paths()), read: (named) => Promise.all(named.map(textAt)) }, paths, room);
}

async function guidelinesFrom(source: Source, paths: string[], room: number): Promise<Section[]> {
  const folders = new Set(['', ...paths.map(folderOf)]);
  for (const folder of folders) folders.add(folderOf(folder));
  const deepestFirst = [...folders].sort((a, b) => b.length - a.length);
  const named = [
    ...IN_ANY_FOLDER.flatMap((name) => deepestFirst.map((folder) => folder + name)),
    ...[...source.paths].filter((path) => path.startsWith('.') && WITH_GLOBS.test(path)),
  ].filter((path) => source.paths.has(path));
  const texts = await source.read(named);

  const rules = new Map<SafeText, string>();
  for (const [index, text] of texts.entries()) {
    const path = named[index] as string;
    const body = text && (await textOf(path, text, paths));
    // CLAUDE.md is often a link to AGENTS.md, or one line that names it.
    if (body && !rules.has(body) && !/^@?[\w./-]+$/.test(body)) rules.set(body, path);
  }
  return shared(
    [...rules].map(([body, path]) => ({
      path,
      title: safe`Project rules from ${safeName(path)}`,
      body,
      excused: true,
    })),
    room,
  );
}

async function textOf(path: string, text: SafeText, changed: string[]): Promise<SafeText | undefined> {
  if (path.endsWith('.roborev.toml'))
    return redact(/^review_guidelines\s*=\s*("""|'''|"|')([^]*?)\1/m.exec(text)?.[2]?.trim() ?? '');
  if (!WITH_GLOBS.test(path)) return sliceSafe(text, 0, text.trimEnd().length);
  const [whole = '', front = ''] = /^---\n([^]*?)\n---\n/.exec(text) ?? [];
  const globs = /^(?:applyTo|globs):(.*(?:\n\s*- .*)*)/m.exec(front)?.[1]?.match(/(?:\{[^}]*\}|[^\s,"'[\]])+/g) ?? [];
  const { default: picomatch } = await import('picomatch');
  const matches = (glob: string): boolean =>
    changed.some((file) => picomatch.isMatch(file, glob, { dot: true, basename: !glob.includes('/') }));
  return /^alwaysApply:\s*true/m.test(front) || globs.some(matches)
    ? sliceSafe(text, whole.length, text.trimEnd().length)
    : undefined;
}

/** Short files stay whole, and long ones share what is left. */
function shared(sections: Section[], room: number): Section[] {
  const fitted = new Map<Section, Section>();
  let left = room;
  for (const [done, section] of sections.toSorted((a, b) => a.body.length - b.body.length).entries()) {
    const share = left / (sections.length - done);
    const start = { ...section, title: safe`${section.title} (its start)` };
    const piece = sizeOf(section) <= share ? section : { ...start, body: splitSection(start, Math.floor(share))[0] };
    if (piece.body === '') continue;
    fitted.set(section, piece);
    left -= sizeOf(piece);
  }
  return sections.flatMap((section) => fitted.get(section) ?? []);
}
