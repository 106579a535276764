import type { NotShown } from '../../../shared/job.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe, type SafeText } from '../../guard/safe-text.ts';
import { listOmissions } from './omissions.ts';
import { type Cutter, cutterFor, renderSection } from './section.ts';

export type Section = {
  /** Names it in `notShown`. */
  path: string;
  /** One line. A file name in it comes from `safeName`. */
  title: SafeText;
  body: SafeText;
  /** The hunks of a diff get a valid header after each cut. */
  format?: 'diff';
  /** Leaving it out does not stand in the way of an approval. */
  excused?: boolean;
  /** It takes only the room that is left in the last part, and never causes another message. */
  filler?: boolean;
};

type PackOptions = {
  /** The most characters in one part, with every header, fence and note. */
  budget: number;
  maxParts: number;
  /** What is known to be missing already. It is listed with what does not fit. */
  notShown?: NotShown[];
};

type Packed = {
  /** The last ends with the list of what is not shown. None, if there is nothing to say. */
  parts: SafeText[];
  /** What was passed in, and what did not fit. */
  notShown: NotShown[];
};

const GAP = safe`\n\n`;

/** Lays sections out in message-sized parts, each in a fence that its content cannot close. Cuts fall on whole lines. */
export function pack(sections: Section[], { budget, maxParts, notShown: known = [] }: PackOptions): Packed {
  const rendered = new Map(
    sections.filter(({ body }) => body.length <= budget).map((section) => [section, renderSection(section)]),
  );
  // The list needs room, and making room lengthens the list.
  for (let reserve = 0; ;) {
    const layout = new Layout(budget, maxParts, reserve, rendered);
    const notShown = [...known, ...layout.place(sections)];
    const wanted = Math.min(listOmissions(notShown, budget).length, Math.floor(budget / 2));
    if (notShown.length > 0 && layout.free < wanted && reserve < wanted) {
      reserve = Math.min(Math.max(wanted, reserve * 2), Math.floor(budget / 2));
      continue;
    }
    if (layout.free < wanted) layout.open();
    layout.add(listOmissions(notShown, layout.free));
    return {
      parts: layout.parts.filter((blocks) => blocks.length > 0).map((blocks) => joinSafe(blocks, GAP)),
      notShown,
    };
  }
}

class Layout {
  readonly parts: SafeText[][] = [[]];
  /** The longest block that the current part can still take. */
  free: number;
  #filling = false;
  readonly #budget: number;
  readonly #maxParts: number;
  /** Kept free in the last part. */
  readonly #reserve: number;
  readonly #rendered: Map<Section, SafeText>;

  constructor(budget: number, maxParts: number, reserve: number, rendered: Map<Section, SafeText>) {
    this.#budget = budget;
    this.#maxParts = maxParts;
    this.#reserve = reserve;
    this.#rendered = rendered;
    this.free = budget;
  }

  /** Gives what did not fit. */
  place(sections: Section[]): NotShown[] {
    const omitted = this.#placeGroup(sections.filter(({ filler }) => !filler));
    this.#filling = true;
    return [...omitted, ...this.#placeGroup(sections.filter(({ filler }) => filler))];
  }

  add(block: SafeText): void {
    if (block === '') return;
    this.parts.at(-1)?.push(block);
    this.free -= block.length + GAP.length;
  }

  open(): void {
    this.parts.push([]);
    this.free = this.#budget;
  }

  get #isLast(): boolean {
    return this.#filling || this.parts.length >= this.#maxParts;
  }

  get #room(): number {
    return this.free - (this.#isLast && this.#reserve > 0 ? this.#reserve + GAP.length : 0);
  }

  /** Whole sections go first, so that one huge file cannot crowd out the rest. */
  #placeGroup(sections: Section[]): NotShown[] {
    const tooLong = sections.filter((section) => !this.#placeWhole(section));
    return tooLong.flatMap((section) => {
      const omitted = this.#placeWhole(section) ? undefined : this.#placeCut(cutterFor(section));
      return omitted ? [{ path: redact(section.path), excused: section.excused ?? false, ...omitted }] : [];
    });
  }

  #placeWhole(section: Section): boolean {
    const block = this.#rendered.get(section);
    if (block === undefined || block.length > this.#budget) return false;
    if (block.length > this.#room && this.#room < this.#budget / 4 && !this.#isLast) this.open();
    if (block.length > this.#room) return false;
    this.add(block);
    return true;
  }

  /** Gives the reason, if some of it is left out. */
  #placeCut(cutter: Cutter): Omit<NotShown, 'path'> | undefined {
    let shown = 0;
    const skipped = { content: 0, context: 0 };
    while (!cutter.isDone()) {
      const piece = cutter.take(this.#room);
      if (piece) {
        this.add(piece.block);
        shown += piece.lines;
        continue;
      }
      const tooLong = cutter.skipIfLongerThan(this.#budget - (this.#isLast ? this.#reserve + GAP.length : 0));
      if (tooLong) skipped[tooLong]++;
      else if (this.#isLast) break;
      else this.open();
    }
    if (shown === 0) return { reason: 'over the context budget' };
    if (!cutter.isDone()) return { reason: `over the context budget: cut after ${shown} lines` };
    const count = skipped.content + skipped.context;
    if (count === 0) return undefined;
    const why = 'cannot fit in the context budget of one message';
    if (skipped.content > 0) return { reason: `${count} of its lines ${why}` };
    return { reason: `${count} of its unchanged lines ${why}`, excused: true };
  }
}
