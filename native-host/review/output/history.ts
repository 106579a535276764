// A topic's history as Markdown, fit for a pull request.
import type { Finding } from '../../../shared/job.ts';
import { paragraphs } from '../../../shared/text.ts';
import { remarksInEnglish } from '../../jobs/in-english.ts';
import type { Exchange, OnTopic } from '../../jobs/topics.ts';
import { inertLine } from './inert.ts';
import { findingMarkdown, notShownMarkdown, quoted } from './markdown.ts';
import { describeScope } from '../messages/prompts.ts';
import { lastStanding, type Round } from '../topic/topic.ts';
import { recallReviews } from '../topic/store.ts';

type PrintedRound = Omit<Round, 'notShown' | 'notes'> & ReturnType<typeof remarksInEnglish>;

type History = { markdown: string; blocked: boolean; rounds: PrintedRound[]; dismissed: Finding[] };

export function historyOf(name: OnTopic, { questions, tasks }: { questions: Exchange[]; tasks: Exchange[] }): History {
  const topic = recallReviews(name);
  const rounds = topic.rounds.map((round) => ({ ...round, ...remarksInEnglish(round) }));
  const { verdict, findings = [], dismissed = [], isBlocked: blocked = false } = lastStanding(topic) ?? {};
  const title = inertLine(name.topic ?? '');
  const markdown = paragraphs(
    rounds.length > 0 && `# Review: ${title}`,
    rounds.length > 0 &&
      `**${blocked ? 'blocked' : verdict}** after round ${rounds.length}. Open findings: ${findings.length}.`,
    ...rounds.map(roundText),
    listOf('## Dismissed by a person', dismissed),
    questions.length > 0 && `# Conversation: ${title}`,
    ...questions.map((exchange, index) => exchangeText(`Question ${index + 1}`, exchange)),
    tasks.length > 0 && `# Codex: ${title}`,
    ...tasks.map((exchange, index) => exchangeText(`Task ${index + 1}`, exchange)),
  );
  return { markdown, blocked, rounds, dismissed };
}

function roundText(round: PrintedRound, index: number): string {
  const { at, reviewer, model, scope, incremental, focus, reply } = round;
  const { answer, findings, fixed, withdrawn = [], notShown, notes, reopenedAt } = round;
  const extent = incremental ? `what changed since round ${index}` : describeScope(scope);
  return paragraphs(
    `## Round ${index + 1}: ${round.verdict}`,
    inertLine(
      `${time(at)}. ${reviewer === 'both' ? 'chatgpt and codex' : reviewer}${model ? ` (${model})` : ''} reviewed ${extent}.`,
    ),
    focus && `Focus:\n\n${quoted(focus)}`,
    reply && `The author's reply:\n\n${quoted(reply)}`,
    answer && `The reviewer:\n\n${quoted(answer)}`,
    ...findings.map(findingMarkdown),
    listOf('### Fixed', fixed),
    listOf('### Withdrawn', withdrawn),
    notShownMarkdown(notShown),
    ...notes.map(inertLine),
    reopenedAt && `Reopened from the command line, ${time(reopenedAt)}.`,
  );
}

function listOf(heading: string, findings: Finding[]): string | false {
  const rows = findings.map(
    ({ id, title, reason }) => `- ${inertLine(`${id}: ${title}${reason ? `. Reason: ${reason}` : ''}`)}`,
  );
  return rows.length > 0 && `${heading}\n\n${rows.join('\n')}`;
}

function exchangeText(title: string, { at, mode, prompt, answer }: Exchange): string {
  return paragraphs(`## ${title} (${mode}), ${time(at)}`, quoted(prompt), 'The answer:', quoted(answer));
}

const time = (iso: string): string => `${iso.slice(0, 16).replace('T', ' ')} UTC`;
