// Finds a reviewer's quote in a file.
import { redact } from '../guard/redact.ts';

export const withoutSigns = (diff: string): string => diff.replaceAll(/^[+-]/gm, '');

/** A quote as given, and without what a diff, an evidence listing or Markdown put around it. */
export function readingsOf(quote: string): string[] {
  const bare = quote.trim().replace(/^`+([^`]+)`+$/, '$1');
  const newSide = withoutSigns(bare.replaceAll(/^-.*$/gm, ''));
  // Codex reads the files themselves, so it may quote a secret that the snapshot masks.
  const readings = [quote, bare, withoutSigns(bare), newSide, bare.replaceAll(/^\d+: /gm, ''), redact(bare)];
  return [...new Set(readings.map(squash))].filter(Boolean);
}

/** Leaves out what does not survive the trip: spacing, backslashes, `__` as against `**`, and defused addresses. */
function squash(text: string): string {
  return text
    .replaceAll(/[\s\\]/g, '')
    .replaceAll('_', '*')
    .replaceAll(/\[([:.@])\]/g, '$1');
}

export class QuotedText {
  readonly #squashed: string[];
  readonly #whole: string;

  constructor(text: string) {
    this.#squashed = text.split('\n').map(squash);
    this.#whole = this.#squashed.join('');
  }

  /** The line of the first reading that fits. Of several places, the one nearest to the claimed line. */
  find(readings: string[], claimed: number | null): number | undefined {
    const whole = this.#whole;
    const quote = readings.find((reading) => whole.includes(reading));
    if (quote === undefined) return undefined;

    const lineAt = this.#lineCounter();
    const wanted = claimed ?? 0;
    let best = -Infinity;
    for (let at = whole.indexOf(quote); at >= 0; at = whole.indexOf(quote, at + quote.length)) {
      const [first, last] = [lineAt(at), lineAt(at + quote.length - 1)];
      const line = first <= wanted && wanted <= last ? wanted : first;
      if (Math.abs(line - wanted) < Math.abs(best - wanted)) best = line;
      if (line >= wanted) break;
    }
    return best;
  }

  /** Turns offsets in the squashed text, given in rising order, into line numbers. */
  #lineCounter(): (offset: number) => number {
    let [line, end] = [0, 0];
    return (offset) => {
      while (end <= offset) end += this.#squashed[line++]?.length ?? Infinity;
      return line;
    };
  }
}
