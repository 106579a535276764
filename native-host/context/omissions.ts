import type { NotShown } from '../../shared/job.ts';
import { joinSafe, safe, type SafeText } from '../guard/safe-text.ts';
import { safeName } from '../guard/text.ts';
import { groupBy } from './group-by.ts';

const HEADER = safe`### Not shown`;

/** Names what a model does not get to see, grouped by reason, in at most `room` characters. What blocks an approval comes first. */
export function listOmissions(notShown: NotShown[], room: number): SafeText {
  if (notShown.length === 0) return safe``;
  const blockingFirst = notShown.toSorted((a, b) => Number(a.excused ?? false) - Number(b.excused ?? false));
  const byReason = groupBy(blockingFirst, ({ reason }) => reason);
  const entries = [...byReason].flatMap(([reason, items]) =>
    items.map(({ path }, index) =>
      index === 0 ? safe`${safeName(reason)}:\n- ${safeName(path)}` : safe`- ${safeName(path)}`,
    ),
  );
  const whole = joinSafe([HEADER, ...entries], safe`\n`);
  if (whole.length <= room) return whole;

  const rest = (count: number): SafeText => safe`(${count} more, with no room to name them)`;
  let size = HEADER.length + 1 + rest(entries.length).length;
  if (size > room) return safe``;
  const named = entries.findIndex((entry) => (size += entry.length + 1) > room);
  return joinSafe([HEADER, ...entries.slice(0, named), rest(entries.length - named)], safe`\n`);
}
