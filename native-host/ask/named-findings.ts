// A question that names a finding goes to the reviewer that raised it, and never without the finding and its code.
import { Failure } from '../../shared/errors/index.ts';
import { isProvider } from '../../shared/findings.ts';
import type { Finding, ReviewerName } from '../../shared/job.ts';
import { phrase } from '../../shared/phrases.ts';
import { openRepository } from '../context/git/git.ts';
import { readBranches } from '../context/git/trunk.ts';
import { subjectKind } from '../context/snapshot/scope.ts';
import type { KnownChat } from '../dialogue/dialogue.ts';
import { type Handover, modelWords } from '../dialogue/handover.ts';
import { redact } from '../guard/redact.ts';
import { safe } from '../guard/safe-text.ts';
import { type Exchange, exchangesOf, type OnTopic } from '../jobs/topics.ts';
import type { ModelChoice } from '../models/model.ts';
import type { Reported } from '../review/ledger/facts.ts';
import { isRaised } from '../review/ledger/findings.ts';
import { readLedger } from '../review/ledger/store.ts';
import { findingLine, shownTo } from '../review/messages/open-findings.ts';
import type { Subject } from '../review/subject/subject.ts';
import { usualTopic } from '../review/subject/topic-name.ts';
import { recallReviews } from '../review/topic/store.ts';
import type { ReviewTopic, Round } from '../review/topic/topic.ts';
import { digest } from '../system/digest.ts';

/** With neither, the question goes to ChatGPT, in a chat that has not seen the change. */
type Addressee = {
  /** The one in which ChatGPT reviewed. */
  chat?: KnownChat;
  /** It keeps no chat, so it gets the change with each question. */
  provider?: ReviewerName;
};

/** Plain JSON. */
export type NamedFindings = Addressee & {
  /** The review's. */
  topic: string;
  /** The job of its last round. */
  round: string;
  /** What that round reviewed, if it was a change. */
  subject?: Subject;
  isFollowUp: boolean;
  /** Each as `file:line`. */
  places: string[];
  /** What the question cannot be answered without. */
  needed?: Handover[];
  choice: ModelChoice;
};

/** If it `mayFollowUp`, a question that names none stays with the reviewer, until the next round. */
export async function findingsNamedIn(
  prompt: string,
  { workspace: root, topic: named }: OnTopic,
  mayFollowUp: boolean,
): Promise<NamedFindings | undefined> {
  const topic = named ?? (/\bF\d/.test(prompt) ? await topicOfBranch(root) : undefined);
  if (topic === undefined) return undefined;
  const reviews = recallReviews({ workspace: root, topic });
  const round = reviews.rounds.at(-1);
  if (!round) return undefined;

  const isFollowUp = meantBy(prompt, round).length === 0;
  const earlier = isFollowUp && mayFollowUp ? talkSoFar({ workspace: root, topic }, round) : [];
  const meant = meantBy(earlier[0]?.prompt ?? prompt, round);
  if (meant.length === 0) return undefined;

  const { chat, provider } = addresseeOf(meant, reviews);
  // With no topic, "F1" may be a key or a score. That must not send code which ChatGPT has never had.
  if (!chat && !provider && named === null) throw needsTopic(meant, topic);
  const reviewer = provider ?? 'chatgpt';
  const { model, effort } = reviews.subject?.reviewers.find(({ name }) => name === reviewer) ?? {};
  const isInChat = isFollowUp && chat !== undefined;
  const needed = isInChat ? [] : [...(await findingSections(meant, reviewer, root)), ...earlier.map(exchangeSection)];
  const places = isInChat ? [] : meant.flatMap(placeOf);
  const subject = subjectKind(round.scope) ? undefined : reviews.subject;
  return { topic, round: round.job, subject, isFollowUp, places, needed, chat, provider, choice: { model, effort } };
}

function meantBy(prompt: string, { findings, dismissed, fixed, withdrawn = [] }: Round): Finding[] {
  const words = new Set(prompt.match(/\w+(?:-\w+)*/g));
  const isNamed = ({ id }: Finding): boolean => /\d/.test(id) && /\D/.test(id) && words.has(id);
  return [...findings, ...dismissed, ...fixed, ...withdrawn].filter(isNamed);
}

/** The last question that named a finding, and its follow-ups. Nothing, if the topic has moved on since. */
function talkSoFar(name: OnTopic, round: Round): Exchange[] {
  const exchanges = exchangesOf({ ...name, kind: 'ask' });
  const start = exchanges.findLastIndex(({ prompt }) => meantBy(prompt, round).length > 0);
  const talk = start < 0 ? [] : exchanges.slice(start);
  return talk.every(({ toReviewer }) => toReviewer?.round === round.job) ? talk : [];
}

/** Codex answers only with a verdict, so ChatGPT stands in for it. */
function addresseeOf(meant: Finding[], { chats }: ReviewTopic): Addressee {
  const own = chats.filter(({ reviewer }) => reviewer === 'chatgpt');
  const chat = own.find(({ paths }) => meant.some(({ file }) => paths.includes(file))) ?? own[0];
  const finders = meant.flatMap((finding) => (finding.own ? [] : finding.by));
  if (chat && finders.includes('chatgpt')) return { chat };
  const provider = finders.find(isProvider);
  return provider ? { provider } : { chat };
}

function needsTopic(meant: Finding[], topic: string): Failure {
  return new Failure(
    'usage',
    `The reviewer of ${meant.map(({ id }) => id).join(', ')} has no chat that can be asked.`,
    `To send the finding and the change to ChatGPT, name the topic ${JSON.stringify(topic)}. If you mean no finding, name another.`,
  );
}

/** Open or closed, each as it was last raised. */
async function findingSections(meant: Finding[], reviewer: ReviewerName, root: string): Promise<Handover[]> {
  const raised = (await readLedger(root)).facts.filter(isRaised);
  const reports = meant.map((finding): Reported => {
    const report = raised.findLast(({ key }) => key === finding.key) ?? { finding, unguarded: true };
    return { ...report, finding: { ...report.finding, id: finding.id, status: finding.status } };
  });
  const shown = await shownTo(reviewer, root, reports);
  return reports.map((report) => {
    const finding = shown.get(report);
    if (finding) return findingSection(finding, report.surroundings);
    throw new Failure('usage', `${report.finding.id} may be shown only to Codex.`, 'Ask with `dualbrain codex`.');
  });
}

function findingSection(finding: Finding, surroundings: string | undefined): Handover {
  const { id, title, detail, status = 'open' } = finding;
  const line = findingLine(finding, 500);
  const isOpen = status === 'open' || status === 'disputed';
  return {
    id: digest(id, title, detail, surroundings).slice(0, 16),
    path: phrase('finding', id),
    title: isOpen
      ? safe`Open review finding ${modelWords(id)}`
      : safe`Review finding ${modelWords(id)} (${modelWords(status)})`,
    body: surroundings ? safe`${line}\n\nThe code at it:${modelWords(surroundings.trimEnd())}` : line,
  };
}

function exchangeSection({ job, prompt, answer }: Exchange): Handover {
  const body = safe`The question:\n${redact(prompt)}\n\nYour answer:\n${modelWords(answer)}`;
  return { id: `exchange ${job}`, path: `job ${job}`, title: safe`Earlier in this conversation`, body };
}

const placeOf = ({ file, line, verified, removed }: Finding): string[] =>
  verified && !removed ? [`${file}:${line}`] : [];

async function topicOfBranch(root: string): Promise<string | undefined> {
  const repository = openRepository(root);
  return repository && usualTopic(repository, await readBranches(repository.git), {}, false);
}
