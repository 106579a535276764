// Turns a review into what GitHub takes: line comments, and a body with the rest. It does no I/O.
import { finderOf, inReadingOrder } from '../../shared/findings.ts';
import type { Finding, Job } from '../../shared/job.ts';
import { inlineCode, lines, paragraphs } from '../../shared/text.ts';
import { codeBlock } from '../review/output/inert.ts';
import { findingMarkdown, findingTitle, notShownMarkdown, quoted, reviewHeading } from '../review/output/markdown.ts';
import type { Placed } from '../review/subject/subject.ts';
import { digest } from '../system/digest.ts';

/** GitHub rate-limits a review with many more. */
const MOST_COMMENTS = 30;
/** GitHub takes 65,536 characters in a body. The rest is for the heading and the lists. */
const FOR_FINDINGS = 45_000;
const LONGEST_FIELD = 4000;
const MOST_LISTED = 30;

/** A file of the pull request. GitHub gives no `patch` for one that is large or binary. */
export type PullFile = { filename: string; patch?: string };

type Side = 'LEFT' | 'RIGHT';
type Comment = { path: string; side: Side; line: number; start_side?: Side; start_line?: number; body: string };
export type Draft = { body: string; comments: Comment[] };

/** GitHub does not show it. It tells a later post what is there already. */
const mark = (...identity: unknown[]): string => `<!-- dualbrain ${digest(...identity).slice(0, 16)} -->`;
const markOf = ({ key, file, title }: Finding): string => mark(key ?? [file, title]);

/** `posted` has the texts of the pull request's reviews and line comments. Nothing, if they say all of this already. */
export function draftReview(job: Job, placed: Placed, files: PullFile[], posted: string[]): Draft | undefined {
  const isPosted = (marker: string): boolean => posted.some((text) => text.includes(marker));
  const findings = inReadingOrder(job.findings);
  const earlier = findings.filter((finding) => isPosted(markOf(finding)));
  const fresh = findings.filter((finding) => !earlier.includes(finding));
  const ownMark = mark(placed.head, job.paths, job.verdict, findings.map(markOf).sort());
  if (fresh.length === 0 && isPosted(ownMark)) return undefined;

  const comments: Comment[] = [];
  const inBody: string[] = [];
  let [room, leftOver] = [FOR_FINDINGS, 0];
  for (const finding of fresh) {
    const comment = comments.length < MOST_COMMENTS && commentOn(shortened(finding), files);
    const text = paragraphs(findingMarkdown(shortened(finding)), markOf(finding));
    if (comment) comments.push({ ...comment, body: paragraphs(comment.body, markOf(finding)) });
    else if (text.length > room) leftOver++;
    else {
      inBody.push(text);
      room -= text.length;
    }
  }
  const stillOpen = earlier.slice(0, MOST_LISTED).map((finding) => `- ${findingTitle(shortened(finding))}`);
  const gaps = job.notShown.toSorted((a, b) => Number(a.excused ?? false) - Number(b.excused ?? false));
  const body = paragraphs(
    // The scope's own words name refs that only this clone has.
    reviewHeading({ ...job, reviewed: job.paths && `only ${job.paths.map(inlineCode).join(', ')}` }, placed),
    comments.length > 0 && `Findings in line comments: ${comments.length}.`,
    ...inBody,
    leftOver > 0 && `Findings that did not fit here: ${leftOver}.`,
    stillOpen.length > 0 && paragraphs(`### Still open from an earlier review: ${earlier.length}`, lines(...stillOpen)),
    notShownMarkdown(gaps.slice(0, MOST_LISTED)),
    gaps.length > MOST_LISTED && `Further files that were not shown: ${gaps.length - MOST_LISTED}.`,
    ownMark,
  );
  return { body, comments };
}

function shortened(finding: Finding): Finding {
  const cut = (text: string, most = LONGEST_FIELD): string => (text.length > most ? `${text.slice(0, most)}…` : text);
  const { title, quote, detail, suggestion = '' } = finding;
  const whole = suggestion.length > LONGEST_FIELD ? { suggestion: undefined, replaces: undefined } : {};
  return { ...finding, title: cut(title, 200), quote: cut(quote), detail: cut(detail), ...whole };
}

/** One comment outside the diff's hunks would make GitHub refuse the whole review. */
function commentOn(finding: Finding, files: PullFile[]): Comment | undefined {
  const { file: path, line, verified, removed, suggestion, replaces, detail } = finding;
  const side = removed ? 'LEFT' : 'RIGHT';
  const hunks = hunksOf(files.find(({ filename }) => filename === path)?.patch ?? '', side);
  const isInDiff = (from: number, to: number): boolean => hunks.some(([first, last]) => first <= from && to <= last);
  if (!verified || line === null) return undefined;

  const words = paragraphs(`**${findingTitle(finding)}** (${finderOf(finding)})`, detail && quoted(detail));
  if (suggestion !== undefined && replaces && isInDiff(replaces.from, replaces.to)) {
    const start = replaces.from < replaces.to ? ({ start_side: side, start_line: replaces.from } as const) : {};
    return { path, side, ...start, line: replaces.to, body: paragraphs(words, codeBlock(suggestion, 'suggestion')) };
  }
  if (!isInDiff(line, line)) return undefined;
  const fix =
    suggestion !== undefined && replaces && `For lines ${replaces.from} to ${replaces.to}:\n\n${codeBlock(suggestion)}`;
  return { path, side, line, body: paragraphs(words, fix) };
}

/** The first and the last line of each hunk, on one side. */
function hunksOf(patch: string, side: Side): [number, number][] {
  const header = side === 'LEFT' ? /(?:^|\n)@@ -(\d+)(?:,(\d+))? /g : /(?:^|\n)@@ \S+ \+(\d+)(?:,(\d+))? /g;
  return [...patch.matchAll(header)].map(([, first, count = 1]) => [Number(first), Number(first) + Number(count) - 1]);
}
