// A topic's open findings, as they are shown to a model: a reviewer, Codex at a task, or ChatGPT at a question.
import type { Finding, ReviewerName } from '../../../shared/job.ts';
import { phrase } from '../../../shared/phrases.ts';
import { codexFilter, type Handover, modelWords } from '../../dialogue/handover.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import type { OnTopic } from '../../jobs/topics.ts';
import { digest } from '../../system/digest.ts';
import { dismissalOf } from '../ledger/dismissals.ts';
import type { Raised, Reported } from '../ledger/facts.ts';
import { isClosure, isRaised } from '../ledger/findings.ts';
import { readLedger } from '../ledger/store.ts';
import { topicKey } from '../topic/topic.ts';
import { recallReviews } from '../topic/store.ts';

const NO_WORDS = 'Codex reported this, in words that may not be shown here.';

/**
 * Codex reads outside the guard, so any other model gets its words only filtered, and nothing of a finding in a withheld file.
 * If Codex read such a file, all that they get is a place in the code that they may see.
 */
export async function shownTo(model: ReviewerName, root: string, open: Reported[]): Promise<Map<Reported, Finding>> {
  const isForeign = ({ finding }: Reported): boolean => model !== 'codex' && finding.by.includes('codex');
  const filter = open.some(isForeign) ? await codexFilter(root) : undefined;
  return new Map(
    open.flatMap((known): [Reported, Finding][] => {
      const { finding, unguarded } = known;
      if (!filter || !isForeign(known)) return [[known, finding]];
      if (finding.file !== '' && (filter.isWithheld(finding.file) || (unguarded && !finding.verified))) return [];
      // A quote is its words too: one that holds a diff's removed lines is verified without them.
      const quote = finding.verified ? finding.quote : '';
      const words = unguarded
        ? { title: NO_WORDS, detail: '', quote: '' }
        : { title: filter.words(finding.title), detail: filter.words(finding.detail), quote: filter.words(quote) };
      return [[known, { ...finding, ...words }]];
    }),
  );
}

/** One line of JSON, with each text cut to a multiple of `length`. */
export function findingLine(
  { id, severity, file, line, quote, title, detail, reason }: Finding,
  length = 100,
): SafeText {
  const start = (text: string, times: number): string => modelWords(text).slice(0, times * length);
  const words = {
    quote: start(quote, 3),
    title: start(title, 2),
    detail: start(detail, 8),
    reason: reason && start(reason, 3),
  };
  return modelWords(JSON.stringify({ id, severity, file, line, ...words }));
}

/** Those that the topic's last round left open, and any that were raised on it since. */
async function openOn(name: OnTopic): Promise<Raised[]> {
  const { subject, rounds } = recallReviews(name);
  if (!subject && rounds.length === 0) return [];
  const { facts, dismissals } = await readLedger(name.workspace);
  const { findings = [], dismissed = [] } = rounds.at(-1) ?? {};
  const ids = new Map([...findings, ...dismissed].map(({ key, id }) => [key, id]));
  const closed = new Set(facts.filter(isClosure).map(({ key }) => key));
  const reports = facts.filter(isRaised);
  const own = new Set(reports.filter(({ topic }) => topic === topicKey(name)).map(({ key }) => key));
  return [...new Map(reports.map((report) => [report.key, report])).values()]
    .filter((report) => ids.has(report.key) || (own.has(report.key) && !closed.has(report.key)))
    .filter((report) => !dismissalOf(report, dismissals))
    .map((report) => ({ ...report, finding: { ...report.finding, id: ids.get(report.key) ?? report.finding.id } }));
}

/** For a question or a task on the topic. Each comes with its code, and again only once it has changed. */
export async function findingsOn(name: OnTopic, model: ReviewerName): Promise<Handover[]> {
  const open = await openOn(name);
  const shown = await shownTo(model, name.workspace, open);
  return [...shown].map(([{ surroundings, unguarded }, finding]) => {
    const line = findingLine(finding, 500);
    return {
      id: digest(finding.id, finding.title, finding.detail, surroundings).slice(0, 16),
      path: phrase('finding', finding.id),
      title: safe`Open review finding ${modelWords(finding.id)}`,
      body:
        surroundings && model !== 'codex'
          ? safe`${line}\n\nThe code at it:${modelWords(surroundings.trimEnd())}`
          : line,
      excused: true,
      unguarded,
    };
  });
}
