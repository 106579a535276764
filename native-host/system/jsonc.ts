import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { Failure } from '../../shared/errors/index.ts';

/** Parses an object as people write one: comments and trailing commas are fine, and an empty file is `{}`. */
export function parseJsonc(path: string, text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Failure(
      'bad_settings',
      `${path} is not valid JSON: ${printParseErrorCode(first.error)} on line ${line}.`,
      'Correct that line.',
    );
  }
  if (typeof value !== 'object' || Array.isArray(value)) {
    throw new Failure('bad_settings', `${path} does not hold a JSON object.`);
  }
  return value as Record<string, unknown>;
}

/** Sets one value, or removes it if `undefined`, and keeps the other entries, comments and line ends. */
export function editJsonc(text: string, keys: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  return applyEdits(text, modify(text, keys, value, { formattingOptions }));
}
