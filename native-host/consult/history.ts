// A topic's history as Markdown, fit for a pull request: a model's words can draw no HTML or image and mention no one.
import type { Finding } from '../../shared/job.ts';
import type { Exchange } from '../jobs/topics.ts';
import { placeCaveat } from './finding-marks.ts';
import { describeScope } from './review/plan.ts';
import type { ReviewTopic, Round } from './topic.ts';

type Block = string | false | null | undefined;

const blocks = (...parts: Block[]): string => parts.filter(Boolean).join('\n\n');

type History = { review?: ReviewTopic; questions: Exchange[]; tasks: Exchange[] };

export function historyMarkdown(name: string, { review, questions, tasks }: History): string {
  const last = review?.rounds.at(-1);
  return blocks(
    last && `# Review: ${inline(name)}`,
    last &&
      `**${review?.blocked ? 'blocked' : last.verdict}** after round ${review?.rounds.length}. Open findings: ${last.findings.length}.`,
    ...(review?.rounds.map(roundText) ?? []),
    questions.length > 0 && `# Conversation: ${inline(name)}`,
    ...questions.map((exchange, index) => exchangeText(`Question ${index + 1}`, exchange)),
    tasks.length > 0 && `# Codex: ${inline(name)}`,
    ...tasks.map((exchange, index) => exchangeText(`Task ${index + 1}`, exchange)),
  );
}

function roundText(round: Round, index: number): string {
  const { at, reviewer, model, scope, incremental, focus, reply } = round;
  const { answer, findings, fixed, notShown, notes, reopenedAt } = round;
  const extent = incremental ? `what changed since round ${index}` : describeScope(scope);
  return blocks(
    `## Round ${index + 1}: ${round.verdict}`,
    inline(`${time(at)}. ${reviewer}${model ? ` (${model})` : ''} reviewed ${extent}.`),
    focus && `Focus:\n\n${quoted(focus)}`,
    reply && `The author's reply:\n\n${quoted(reply)}`,
    answer && `The reviewer:\n\n${quoted(answer)}`,
    ...findings.toSorted((a, b) => a.severity.localeCompare(b.severity)).map(findingText),
    fixed.length > 0 && `### Fixed\n\n${fixed.map(({ id, title }) => `- ${inline(`${id}: ${title}`)}`).join('\n')}`,
    notShown.length > 0 &&
      `### Not shown\n\n${notShown.map(({ path, reason }) => `- ${code(path)}: ${inline(reason)}`).join('\n')}`,
    ...notes.map(defused),
    reopenedAt && `Reopened from the command line, ${time(reopenedAt)}.`,
  );
}

function findingText(finding: Finding): string {
  const { id, severity, file, line, title, quote, detail, status } = finding;
  const marks = [status ?? 'new', placeCaveat(finding)].filter(Boolean).join(', ');
  const fence = fenceFor(quote, 3);
  return blocks(
    `### ${severity} ${inline(`${id}: ${title}`)}`,
    `${code(line === null ? file : `${file}:${line}`)} (${marks})`,
    quote && `${fence}\n${quote}\n${fence}`,
    detail && quoted(detail),
  );
}

function exchangeText(title: string, { at, mode, prompt, answer }: Exchange): string {
  return blocks(`## ${title} (${mode}), ${time(at)}`, quoted(prompt), 'The answer:', quoted(answer));
}

const time = (iso: string): string => `${iso.slice(0, 16).replace('T', ' ')} UTC`;

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ');

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return text.includes('`') ? `${fence} ${oneLine(text)} ${fence}` : `${fence}${oneLine(text) || ' '}${fence}`;
}

const inline = (text: string): string => defused(oneLine(text));

/** A block quote ends whatever is opened inside it, so the text cannot pass for a heading or a verdict of dualbrain's. */
function quoted(text: string): string {
  return defused(text)
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

/**
 * An invisible word joiner breaks up a tag, an image or a mention. A backslash would show inside code, and telling
 * code from prose here would have to agree with every renderer.
 */
function defused(text: string): string {
  return text.replaceAll(/<(?=[a-z/!?])|!(?=\[)|(?<!\w)@(?=\w)/gi, '$&\u2060');
}
