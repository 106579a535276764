type Entry<T> = { cue: string; item: T };

/** The last three characters, five bits each, which also folds their case. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x7fff;

/**
 * Prepares a search for many ASCII literals at once, in any case. One pass of this costs as much as two or three
 * passes of a regular expression, and spares dozens. A cue has three or more characters, in lower case.
 */
export function cueScanner<T>(entries: Entry<T>[]): (text: string, visit: (item: T, end: number) => void) => void {
  const slots = new Uint8Array(0x8000);
  const groups: Entry<T>[][] = [[]];
  for (const entry of entries) {
    const hash = Buffer.from(entry.cue).reduce(roll, 0);
    slots[hash] ||= groups.push([]) - 1;
    groups[slots[hash]]!.push(entry);
  }
  return (text, visit) => {
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (slots[hash] === 0) continue;
      for (const { cue, item } of groups[slots[hash]!]!) if (endsWith(text, end, cue)) visit(item, end);
    }
  };
}

function endsWith(text: string, end: number, cue: string): boolean {
  for (let back = 1; back <= cue.length; back++) {
    if ((text.charCodeAt(end - back) | 32) !== (cue.charCodeAt(cue.length - back) | 32)) return false;
  }
  return true;
}
