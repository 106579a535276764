import type { NotShown } from '../../../shared/job.ts';
import { english } from '../../../shared/phrases.ts';
import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { groupBy } from '../../../shared/group-by.ts';

const HEADER = safe`### Not shown`;
const DEPTHS = [Infinity, 4, 3, 2, 1];

type ListLine = { text: SafeText; files: number };

/**
 * Names what a model does not get to see, grouped by reason, in at most `room` characters. What blocks an approval
 * comes first. Where the names do not fit, folders stand for their files, the deepest first.
 */
export function listOmissions(notShown: NotShown[], room: number): SafeText {
  if (notShown.length === 0) return safe``;
  const blockingFirst = notShown.toSorted((a, b) => Number(a.excused ?? false) - Number(b.excused ?? false));
  const byReason = [...groupBy(blockingFirst, ({ reason }) => english(reason))];
  let entries: ListLine[] = [];
  for (const depth of DEPTHS) {
    entries = byReason.flatMap(([reason, items]) => entriesFor(reason, items, depth));
    const whole = joinSafe([HEADER, ...entries.map(({ text }) => text)], safe`\n`);
    if (whole.length <= room) return whole;
  }

  const rest = (count: number): SafeText => safe`(${count} more, with no room to name them)`;
  const lines = [HEADER];
  let left = notShown.length;
  let size = HEADER.length + 1 + rest(left).length;
  if (size > room) return safe``;
  for (const { text, files } of entries) {
    if ((size += text.length + 1) > room) break;
    lines.push(text);
    left -= files;
  }
  return joinSafe([...lines, rest(left)], safe`\n`);
}

/** One line for each path, or for each folder at `depth` that holds several. */
function entriesFor(reason: string, items: NotShown[], depth: number): ListLine[] {
  const paths = items.map(({ path }) => english(path));
  const entries = [...groupBy(paths, (path) => folderAt(path, depth) ?? path)].map(([name, [first, ...others]]) => {
    const files = others.length + 1;
    const text = files > 1 ? safe`- ${safeName(name)} (${files} files)` : safe`- ${safeName(first ?? name)}`;
    return { text, files };
  });
  return [{ text: safe`${safeName(reason)}:`, files: 0 }, ...entries];
}

function folderAt(path: string, depth: number): string | undefined {
  const folders = path.split('/').slice(0, -1);
  return folders.length >= depth ? `${folders.slice(0, depth).join('/')}/` : undefined;
}

/** Several messages may each name the same omission. */
export function distinctOmissions(notShown: NotShown[]): NotShown[] {
  return [...new Map(notShown.map((item) => [`${english(item.path)}\0${english(item.reason)}`, item])).values()];
}
