// What goes to a reviewer beside the code: runs, the plan, attachments, Codex's report and dismissals.
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { type Handover, planOn, reportOn } from '../../dialogue/handover.ts';
import { latestRuns, type RecordedRun } from '../../runs/runs.ts';
import { digest } from '../../system/digest.ts';
import { isOfReviewer } from '../ledger/dismissals.ts';
import type { Ledger } from '../ledger/verdict.ts';
import type { RoundMaterial } from '../messages/part-contents.ts';
import { type Review, topicOf } from '../review.ts';
import type { ReviewTopic } from '../topic/topic.ts';
import type { Asks } from './due.ts';

export async function materialFor(
  review: Review,
  snapshot: Snapshot,
  topic: ReviewTopic,
  { dismissals }: Ledger,
): Promise<RoundMaterial> {
  const { named, matched } = review.attachments;
  const name = topicOf(review);
  // These tell of the work on the topic, which an audit or a document is not.
  const isChange = snapshot.survey.kind === undefined;
  const [runs, report] = isChange ? await Promise.all([runsFor(review, snapshot), reportOn(name)]) : [[], []];
  const attached = [...named, ...matched].map((section, index): Handover => ({
    ...section,
    id: digest(section.title, section.body).slice(0, 16),
    excused: index >= named.length,
  }));
  return {
    review,
    snapshot,
    topic,
    runs,
    plan: isChange ? planOn(name) : [],
    attached,
    report,
    dismissals: dismissals.filter(isOfReviewer),
  };
}

/** What ran in this folder says nothing of another branch or commit, unless it ran on those very files. */
async function runsFor({ workspace }: Review, { scope, tree }: Snapshot): Promise<RecordedRun[]> {
  const runs = await latestRuns(workspace, tree);
  const isNamed = scope.type === 'base' ? scope.head !== undefined : scope.type === 'commit' && !scope.isCheckedOut;
  return isNamed ? runs.filter(({ elsewhere }) => !elsewhere) : runs;
}

export function asksIn({ review: { focus, reply, attachments }, plan, attached, runs }: RoundMaterial): Asks {
  const idOf = (...values: unknown[]): string => digest(...values).slice(0, 16);
  const runsThat = (pass: boolean): string[] =>
    runs
      .filter(({ exitCode, elsewhere }) => !elsewhere && (exitCode === 0) === pass)
      .map(({ command, exitCode, source }) => idOf(command, exitCode, source));
  const questions = [
    ...(focus ? [idOf('focus', focus)] : []),
    ...[...plan, ...attached].map(({ id }) => id),
    ...attachments.uploads.map(({ hash }) => hash),
    ...runsThat(false),
  ];
  return { questions, reply: reply && idOf('reply', reply), support: runsThat(true) };
}
