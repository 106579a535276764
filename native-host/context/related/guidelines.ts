// The guidelines that a project keeps for reviewers and agents. They are read as they stood before the change, so that
// a change cannot write its own rules.
import { folderOf } from '../../guard/ignore-rules.ts';
import { redact } from '../../guard/redact.ts';
import { safe, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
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

/** The rules for the folders of `paths`, in at most `room` characters. */
export async function guidelinesFor(snapshot: Snapshot, paths: string[], room: number): Promise<Section[]> {
  const folders = new Set(paths.map(folderOf));
  for (const folder of folders) folders.add(folderOf(folder));
  const view = await snapshot.view();
  const changed = snapshot.changes;
  const [written, existed] = [
    new Set(changed.map(({ path }) => path)),
    changed.filter(({ before }) => before).map(({ path }) => path),
  ];
  const wasThere = (path: string): boolean =>
    written.has(path) ? existed.includes(path) : view.entry(path) !== undefined;
  const deepestFirst = [...folders].sort((a, b) => b.length - a.length);
  const named = [
    ...IN_ANY_FOLDER.flatMap((name) => deepestFirst.map((folder) => folder + name)),
    ...new Set([...view.allPaths(), ...existed].filter((path) => path.startsWith('.') && WITH_GLOBS.test(path))),
  ].filter(wasThere);
  const texts = await snapshot.texts(named);

  const rules = new Map<SafeText, string>();
  for (const [index, { before }] of texts.entries()) {
    const path = named[index] as string;
    const body = before && (await textOf(path, before, paths));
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
