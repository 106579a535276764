/** Where a secret lies in a text. A span never holds a line break. */
export type Span = { start: number; end: number };

export function spanOf(start: number, value: string): Span {
  return { start, end: start + value.length };
}

/** The span of a group that is the last thing its pattern matches. */
export function spanAtEnd(match: RegExpExecArray, value: string): Span {
  return spanOf(match.index + match[0].length - value.length, value);
}

/** Sorts spans, and joins those that overlap or touch. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
