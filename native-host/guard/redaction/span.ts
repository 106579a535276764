/** Where a secret lies in a text. A span never holds a line break. */
export type Span = { start: number; end: number };

export function spanOf(start: number, value: string): Span {
  return { start, end: start + value.length };
}

/** The span of a group that is the last thing its pattern matches. */
export function spanAtEnd(match: RegExpExecArray, value: string): Span {
  return spanOf(match.index + match[0].length - value.length, value);
}

/** Sorts spans, and joins those that overlap or touch, in place. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  let last: Span | undefined;
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push((last = span));
  }
  return merged;
}
