// Findings as Markdown that is fit for a pull request.
import { finderOf, inReadingOrder, placeCaveat, placeOf, reviewerLabel } from '../../../shared/findings.ts';
import type { Finding, Job, NotShown, Reviewer } from '../../../shared/job.ts';
import { inlineCode, lines, paragraphs } from '../../../shared/text.ts';
import type { Placed } from '../subject/subject.ts';
import { codeBlock, inert, inertLine } from './inert.ts';

/** A review's current findings. What was fixed or dismissed is left out. */
export function reviewMarkdown(job: Job, placed: Placed | undefined): string {
  return paragraphs(
    reviewHeading(job, placed),
    ...inReadingOrder(job.findings).map(findingMarkdown),
    notShownMarkdown(job.notShown),
    ...job.notes.map(inertLine),
  );
}

/** The verdict, what it is about, and whose it is. */
export function reviewHeading(job: Job, placed: Placed | undefined): string {
  const { verdict, state, stale, reviewed, reviewers = [], model, findings, error } = job;
  const outcome = verdict ?? `${state}, with no verdict`;
  const asked = reviewers.map(describeReviewer).join(' and ');
  return paragraphs(
    `## Review: ${outcome.replace('_', ' ')}`,
    stale && '**This review is stale: the files have changed since.**',
    lines(
      reviewed && `- Reviewed: ${inertLine(reviewed)}`,
      placed && commitLine(placed),
      asked && `- Reviewer: ${inertLine(asked)}`,
      model && `- Answered by: ${inertLine(model)}`,
    ),
    error && `The review did not finish (${error.code}).`,
    findings.length === 0 && verdict !== null && 'No open findings.',
  );
}

function commitLine({ scope, head }: Placed): string | null {
  const isCommitted = scope.type === 'base' || scope.type === 'commit';
  return head && `- Commit: ${head}${isCommitted ? '' : ', with any uncommitted work on it'}`;
}

function describeReviewer({ name, model, effort }: Reviewer): string {
  const choice = [model, effort && `effort ${effort}`].filter(Boolean).join(', ');
  return `${reviewerLabel(name)}${choice && ` (${choice})`}`;
}

export function notShownMarkdown(notShown: NotShown<string>[]): string | false {
  const items = notShown.map(({ path, reason }) => `- ${code(path)}: ${inertLine(reason)}`);
  return items.length > 0 && paragraphs('### Not shown', lines(...items));
}

export const findingTitle = ({ severity, id, title }: Finding): string => `${severity} ${inertLine(`${id}: ${title}`)}`;

export function findingMarkdown(finding: Finding): string {
  const { quote, detail, status, suggestion } = finding;
  const marks = [status ?? 'new', finderOf(finding), placeCaveat(finding)].filter(Boolean).join(', ');
  return paragraphs(
    `### ${findingTitle(finding)}`,
    `${code(placeOf(finding))} (${marks})`,
    quote && codeBlock(quote),
    detail && quoted(detail),
    suggestion !== undefined && `Suggested in its place:\n\n${codeBlock(suggestion)}`,
  );
}

const code = (text: string): string => inlineCode(text.replaceAll(/\s+/g, ' ') || ' ');

/** A block quote ends whatever is opened inside it, so the text cannot pass for a heading or a verdict of dualbrain's. */
export function quoted(text: string): string {
  return inert(text)
    .split('\n')
    .map((line) => (line === '' ? '>' : `> ${line}`))
    .join('\n');
}
