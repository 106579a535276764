// A topic's history as Markdown, fit for a pull request: a model's words can draw no HTML or image and mention no one.
import { bySeverity, placeCaveat, placeOf } from '../../shared/findings.ts';
import type { Finding } from '../../shared/job.ts';
import { fenceFor, inlineCode, paragraphs } from '../../shared/text.ts';
import type { Exchange } from '../jobs/topics.ts';
import { describeScope } from './plan.ts';
import type { ReviewTopic, Round } from './topic.ts';

type History = { review?: ReviewTopic; questions: Exchange[]; tasks: Exchange[] };

export function historyMarkdown(name: string, { review, questions, tasks }: History): string {
  const last = review?.rounds.at(-1);
  return paragraphs(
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
  return paragraphs(
    `## Round ${index + 1}: ${round.verdict}`,
    inline(`${time(at)}. ${reviewer}${model ? ` (${model})` : ''} reviewed ${extent}.`),
    focus && `Focus:\n\n${quoted(focus)}`,
    reply && `The author's reply:\n\n${quoted(reply)}`,
    answer && `The reviewer:\n\n${quoted(answer)}`,
    ...bySeverity(findings).map(findingText),
    fixed.length > 0 && `### Fixed\n\n${fixed.map(({ id, title }) => `- ${inline(`${id}: ${title}`)}`).join('\n')}`,
    notShown.length > 0 &&
      `### Not shown\n\n${notShown.map(({ path, reason }) => `- ${code(path)}: ${inline(reason)}`).join('\n')}`,
    ...notes.map(defused),
    reopenedAt && `Reopened from the command line, ${time(reopenedAt)}.`,
  );
}

function findingText(finding: Finding): string {
  const { id, severity, title, quote, detail, status } = finding;
  const marks = [status ?? 'new', placeCaveat(finding)].filter(Boolean).join(', ');
  const fence = fenceFor(quote);
  return paragraphs(
    `### ${severity} ${inline(`${id}: ${title}`)}`,
    `${code(placeOf(finding))} (${marks})`,
    quote && `${fence}\n${quote}\n${fence}`,
    detail && quoted(detail),
  );
}

function exchangeText(title: string, { at, mode, prompt, answer }: Exchange): string {
  return paragraphs(`## ${title} (${mode}), ${time(at)}`, quoted(prompt), 'The answer:', quoted(answer));
}

const time = (iso: string): string => `${iso.slice(0, 16).replace('T', ' ')} UTC`;

const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ');

const code = (text: string): string => inlineCode(oneLine(text) || ' ');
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
