// Finds a reviewer's quote in a file.
import { redact } from '../../guard/redact.ts';

/** What `...` may stand for, in characters without spacing. */
const LONGEST_GAP = 2000;
/** A shortened quote with less than this would fit anywhere. */
const LEAST_SHORTENED = 8;

const withoutSigns = (code: string): string => code.replaceAll(/^(?:\d+:[ +]?|\s*-|\+)/gm, '');

/**
 * The ways to read a quote: as given, and without what a listing, a diff or Markdown put around it. Each is a list of
 * pieces, which has several where the reviewer left something out with `...`.
 */
export function readingsOf(quote: string): string[][] {
  const bare = quote.trim().replace(/^`+([^`]+)`+$/, '$1');
  const newSide = withoutSigns(bare.replaceAll(/^\s*-.*$/gm, ''));
  // Codex reads the files themselves, so it may quote a secret that the snapshot masks.
  const texts = [quote, bare, withoutSigns(bare), newSide, redact(bare), bare.replace(/^[“‘"](.*)[”’"]$/s, '$1')];
  const whole = [...new Set(texts.map(squash))].filter(Boolean);
  const shortened = whole
    .filter((text) => text.includes('...'))
    .map((text) => text.split(/\/\*\*?\.{3,}\*\/|(?:\/\/|#)?\.{3,}/).filter(Boolean))
    .filter((pieces) => pieces.join('').length >= LEAST_SHORTENED);
  return [...whole.map((text) => [text]), ...shortened];
}

/** Leaves out what does not survive the trip: spacing, backslashes, `__` as against `**`, typography, and defused addresses. */
function squash(text: string): string {
  return text
    .replaceAll(/[\s\\]/g, '')
    .replaceAll('_', '*')
    .replaceAll(/[“”„]/g, '"')
    .replaceAll(/[‘’]/g, "'")
    .replaceAll('…', '...')
    .replaceAll(/\[([:.@])\]/g, '$1');
}

export class QuotedText {
  readonly #whole: string;
  /** Where each line ends in `#whole`. */
  readonly #ends: number[] = [];

  constructor(text: string) {
    const lines = text.split('\n').map(squash);
    for (const line of lines) this.#ends.push((this.#ends.at(-1) ?? 0) + line.length);
    this.#whole = lines.join('');
  }

  /** The line of the first reading that fits. Of several places, the one nearest to the claimed line. */
  find(readings: string[][], claimed: number | null): number | undefined {
    const wanted = claimed ?? 0;
    for (const [first = '', ...rest] of readings) {
      let best: number | undefined;
      let line = 0;
      for (let at = this.#whole.indexOf(first); at >= 0; at = this.#whole.indexOf(first, at + first.length)) {
        const end = this.#endOf(rest, at + first.length);
        if (end === undefined) continue;
        while ((this.#ends[line] as number) <= at) line++;
        const holdsClaimed = line < wanted && (this.#ends[wanted - 2] ?? (wanted > 1 ? Infinity : 0)) < end;
        const found = holdsClaimed ? wanted : line + 1;
        if (best === undefined || Math.abs(found - wanted) < Math.abs(best - wanted)) best = found;
        if (found >= wanted) break;
      }
      if (best !== undefined) return best;
    }
    return undefined;
  }

  /** Where the pieces end, if they all follow in order. */
  #endOf(pieces: string[], from: number): number | undefined {
    let end = from;
    for (const piece of pieces) {
      const gap = this.#whole.slice(end, end + LONGEST_GAP + piece.length).indexOf(piece);
      if (gap < 0) return undefined;
      end += gap + piece.length;
    }
    return end;
  }
}
