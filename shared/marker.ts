/** Any message's marker, also where the page has escaped its hyphen. */
export const ANY_MARKER = /END\\?-[A-Z0-9]{8}/;

/** The line that opens an answer: `BEGIN-` and the characters of the marker that ends it. */
export function openingMarker(marker: string): string {
  return marker.replace('END', 'BEGIN');
}

export function holdsMarker(text: string, marker: string): boolean {
  return text.includes(marker) || text.includes(marker.replace('-', '\\-'));
}

/** Counts what escaping as Markdown adds to a text. A sent bubble with more of it than the message was altered. */
export function countEscapes(text: string): number {
  return text.match(/\\|&#x(?:20|9);|\]\((?:https?|mailto):/g)?.length ?? 0;
}

/** What is left of a text however a page renders or escapes it. */
export function lettersOf(text: string): string {
  return text.replaceAll(/[^\p{L}\p{N}]/gu, '');
}
