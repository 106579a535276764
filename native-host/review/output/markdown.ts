// Findings as Markdown that is fit for a pull request: a model's words can draw no HTML or image, and mention no one.
import { finderOf, inReadingOrder, placeCaveat, placeOf } from '../../../shared/findings.ts';
import type { Finding, Job, NotShown } from '../../../shared/job.ts';
import { fenceFor, inlineCode, paragraphs } from '../../../shared/text.ts';

/** A review's current findings. What was fixed or dismissed is left out. */
export function reviewMarkdown({ verdict, state, stale, reviewed, findings, notShown, notes, error }: Job): string {
  const outcome = verdict ?? `${state}, with no verdict`;
  return paragraphs(
    `## Review: ${outcome.replace('_', ' ')}`,
    stale && '**This review is stale: the files have changed since.**',
    reviewed && inline(`Reviewed: ${reviewed}.`),
    error && inline(`The review did not finish (${error.code}).`),
    findings.length === 0 && verdict !== null && 'No open findings.',
    ...inReadingOrder(findings).map(findingMarkdown),
    notShownMarkdown(notShown),
    ...notes.map(inline),
  );
}

export function notShownMarkdown(notShown: NotShown<string>[]): string | false {
  return (
    notShown.length > 0 &&
    `### Not shown\n\n${notShown.map(({ path, reason }) => `- ${code(path)}: ${inline(reason)}`).join('\n')}`
  );
}

export function findingMarkdown(finding: Finding): string {
  const { id, severity, title, quote, detail, status } = finding;
  const marks = [status ?? 'new', finderOf(finding), placeCaveat(finding)].filter(Boolean).join(', ');
  const fence = fenceFor(quote);
  return paragraphs(
    `### ${severity} ${inline(`${id}: ${title}`)}`,
    `${code(placeOf(finding))} (${marks})`,
    quote && `${fence}\n${quote}\n${fence}`,
    detail && quoted(detail),
  );
}

const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ');

const code = (text: string): string => inlineCode(oneLine(text) || ' ');
export const inline = (text: string): string => defused(oneLine(text));

/** A block quote ends whatever is opened inside it, so the text cannot pass for a heading or a verdict of dualbrain's. */
export function quoted(text: string): string {
  return defused(text)
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

/**
 * An invisible word joiner breaks up a tag, an image or a mention. A backslash would show inside code, and telling
 * code from prose here would have to agree with every renderer.
 */
export function defused(text: string): string {
  return text.replaceAll(/<(?=[a-z/!?])|!(?=\[)|(?<!\w)@(?=\w)/gi, '$&\u2060');
}
