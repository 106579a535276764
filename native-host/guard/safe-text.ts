declare const redacted: unique symbol;

/** Text that may leave this machine. Only `guard/` makes it: by redacting, or out of parts that are safe already. */
export type SafeText = string & { readonly [redacted]: true };

/** Tags a template whose literal parts are dualbrain's own words. */
export function safe(literals: TemplateStringsArray, ...parts: (SafeText | number)[]): SafeText {
  return String.raw({ raw: literals }, ...parts) as SafeText;
}

export function joinSafe(parts: readonly SafeText[], separator: SafeText): SafeText {
  return parts.join(separator) as SafeText;
}

/** Splits at each LF, so that joining with LF gives the text back. */
export function safeLines(text: SafeText): SafeText[] {
  return text.split('\n') as SafeText[];
}

export function sliceSafe(text: SafeText, start: number, end?: number): SafeText {
  return text.slice(start, end) as SafeText;
}
