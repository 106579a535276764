// Some servers put a model's reasoning before its answer, as `<think>…</think>`. A draft in there is no conclusion.
// The opening tag may be part of the prompt template instead, and both the reasoning and the answer may quote the closing one.
import { openingMarker } from '../../../shared/marker.ts';
import { findObjects, type JsonObject } from '../marked-json.ts';

const OPENING_TAG = /^\s*<think>/;
const CLOSING_TAG = /<\/think>/g;
const AS_INLINE_CODE = /^`<\/think>`(?!`)/;

/** Gives nothing if the reasoning never ends. */
export function withoutReasoning(content: string, marker: string): string | undefined {
  const ends = possibleEnds(content, marker);
  const opensAnswer = (at: number): boolean => content.slice(at).trimStart().startsWith(openingMarker(marker));
  const marked = [0, ...ends].find(opensAnswer);
  if (marked !== undefined) return content.slice(marked);

  const earliest = OPENING_TAG.test(content) ? ends[0] : 0;
  if (earliest === undefined) return undefined;
  const latest = ends.at(-1) ?? 0;
  return withoutConclusions(content.slice(earliest, latest), marker) + content.slice(latest);
}

/** The position after each closing tag that is no quotation. */
function possibleEnds(content: string, marker: string): number[] {
  const objects = findObjects(content, marker).outermost.filter(({ isWhole }) => isWhole);
  const isQuoted = (at: number): boolean =>
    AS_INLINE_CODE.test(content.slice(at - 1)) || objects.some(({ start, end }) => start < at && at < end);
  return [...content.matchAll(CLOSING_TAG)]
    .filter(({ index }) => !isQuoted(index))
    .map(({ 0: tag, index }) => index + tag.length);
}

/** For text that may be reasoning or answer. Its words and findings stay, but it can neither conclude nor ask for evidence. */
function withoutConclusions(text: string, marker: string): string {
  const requests = findObjects(text, marker).outermost.filter(({ object }) => isOnlyRequest(object));
  let kept = text;
  for (const { start, end } of requests.toReversed()) kept = kept.slice(0, start) + kept.slice(end);
  return kept.replaceAll(marker, '');
}

const isOnlyRequest = ({ evidence, verdict, findings, severity }: JsonObject): boolean =>
  Array.isArray(evidence) && !verdict && !findings && !severity;
