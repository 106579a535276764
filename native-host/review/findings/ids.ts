// The ids of findings, such as F1.

/** A reply that names findings by their ids answers those. One that names none answers all. */
export function answeredBy(reply: string | undefined, ids: string[]): Set<string> {
  const known = ids.map((id) => id.toLowerCase());
  const tokens = reply?.toLowerCase().match(/\w(?:[\w.-]*\w)?/g) ?? [];
  // An id may hold a dot or a dash, which may also join it to the next word.
  const words = tokens.flatMap((token) => (known.includes(token) ? token : token.split(/[.-]/)));
  const named = ids.filter((id) => words.includes(id.toLowerCase()));
  const namesAny = named.length > 0 || /\bF\d+\b/.test(reply ?? '');
  return new Set(reply === undefined || namesAny ? named : ids);
}

/** The reviewer's own id is kept where it is plain and free, since that is the one it will use again. */
export function idSource(usedIds: string[]): (wanted?: string) => string {
  const used = new Set(usedIds.map((id) => id.toLowerCase()));
  let count = 0;
  return (wanted) => {
    let id = wanted && /^\w[\w.-]{0,31}$/.test(wanted) ? wanted : `F${++count}`;
    while (used.has(id.toLowerCase())) id = `F${++count}`;
    used.add(id.toLowerCase());
    return id;
  };
}
