// Lays sections out in one message, each in a fence that its content cannot close. Cuts fall on whole lines.
import type { NotShown } from '../../../shared/job.ts';
import { phrase, type Wording } from '../../../shared/phrases.ts';
import { fenceFor } from '../../../shared/text.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import { joinSafe, safe, type SafeText, sliceSafe } from '../../guard/safe-text.ts';
import { showControls } from '../../guard/text.ts';
import { listOmissions } from './omissions.ts';

export type Section = {
  /** Names it in `notShown`. */
  path: Wording;
  /** One line. A file name in it comes from `safeName`. */
  title: SafeText;
  body: SafeText;
  /** Leaving it out does not stand in the way of an approval. */
  excused?: boolean;
  /** Only its first lines are here. */
  isCut?: boolean;
};

type Fitted<S extends Section> = {
  /** In the order given. */
  sections: S[];
  /** Those that did not fit, or not whole. */
  omitted: NotShown[];
};

export const OVER_BUDGET = phrase('over_budget');

export function isOverBudget({ reason }: NotShown): boolean {
  return typeof reason !== 'string' && ['over_budget', 'cut', 'cut_after'].includes(reason.code);
}

const GAP = safe`\n\n`;

function frame(title: SafeText, body: SafeText, fence = redact(fenceFor(body))): SafeText {
  return body === '' ? safe`### ${title}` : safe`### ${title}\n${fence}\n${body}\n${fence}`;
}

/** The room that a section takes in a message. */
export function sizeOf({ title, body }: Pick<Section, 'title' | 'body'>): number {
  const fences = body === '' ? 0 : 2 * fenceFor(body).length + 3;
  return '### '.length + title.length + fences + body.length + GAP.length;
}

/** The first whole lines of a section that fit in `room`, and the lines after them. */
export function splitSection(section: Section, room: number): [first: SafeText, rest: SafeText] {
  const { body } = section;
  const most = room - (sizeOf(section) - body.length);
  if (body.length <= most) return [body, safe``];
  const end = most > 0 ? body.lastIndexOf('\n', most) : -1;
  return end < 0 ? [safe``, body] : [sliceSafe(body, 0, end), sliceSafe(body, end + 1)];
}

export const totalSize = (sections: Section[]): number => sections.reduce((sum, section) => sum + sizeOf(section), 0);

/** Whole sections get their room first, so that one huge file cannot crowd out the rest. */
export function fit<S extends Section>(sections: S[], room: number): Fitted<S> {
  const fitted = new Map<S, S>();
  const omitted: NotShown[] = [];
  let free = room;
  for (const section of sections) {
    const size = sizeOf(section);
    if (size > free) continue;
    fitted.set(section, section);
    free -= size;
  }
  for (const section of sections.filter((each) => !fitted.has(each))) {
    const [body] = splitSection(section, free);
    const reason = body === '' ? OVER_BUDGET : phrase('cut_after', body.split('\n').length);
    omitted.push({ path: redactWording(section.path), reason, excused: section.excused ?? false });
    if (body === '') continue;
    fitted.set(section, { ...section, body, isCut: true });
    free -= sizeOf({ ...section, body });
  }
  return { sections: sections.flatMap((section) => fitted.get(section) ?? []), omitted };
}

/**
 * The text of what fits, and then the list of what does not. `known` is what is missing already. The list takes no
 * more than `listRoom` away from the sections.
 */
export function pack<S extends Section>(
  sections: S[],
  budget: number,
  known: NotShown[] = [],
  listRoom = Math.floor(budget / 2),
): Fitted<S> & { text: SafeText } {
  // The list needs room, and making room lengthens the list.
  for (let reserve = 0; ;) {
    const fitted = fit(sections, budget - reserve);
    const missing = [...known, ...fitted.omitted];
    const free = budget - totalSize(fitted.sections);
    const wanted = Math.min(listOmissions(missing, budget).length, listRoom);
    if (free >= wanted || reserve === listRoom) {
      const blocks = [...fitted.sections.map(({ title, body }) => frame(title, body)), listOmissions(missing, free)];
      return { ...fitted, text: showControls(joinSafe(blocks.filter(Boolean), GAP)) };
    }
    reserve = Math.min(Math.max(wanted, reserve * 2), listRoom);
  }
}
