// The only code that decides a verdict or a finding's status. It does no I/O.
import { inReadingOrder } from '../../shared/findings.ts';
import type { Finding, NotShown, Verdict } from '../../shared/job.ts';
import { english, phrase, type Phrase } from '../../shared/phrases.ts';
import { OVER_BUDGET } from '../context/pack/pack.ts';
import { distinctOmissions } from '../context/pack/omissions.ts';
import { redact } from '../guard/redact.ts';
import { type Dismissal, dismissalOf } from './dismissals.ts';
import {
  afterRenames,
  answeredBy,
  fileState,
  hasFileChanged,
  hasSameTitle,
  idSource,
  isAttempted,
  isSerious,
  surroundingsOf,
} from './findings.ts';
import { fileLineOf, locatorFor, type ReviewedCode } from './locate.ts';
import { mergeReports, type Report } from './reports.ts';
import {
  isOvertaken,
  type OpenFinding,
  reviewersOf,
  type ReviewTopic,
  type Round,
  type RoundRequest,
  type Vote,
} from './topic.ts';

const MOST_ATTEMPTS = 2;

type SettleTerms = {
  request: RoundRequest;
  dismissals: Dismissal[];
  /** The topic as it is now. It has gone on since the round was planned if the job was resumed late. */
  latest: ReviewTopic;
};

/** What a topic amounts to once a person's dismissals are taken into account. */
export type Standing = Pick<Round, 'verdict' | 'findings' | 'dismissed'> & {
  /** Why the verdict is not the reviewers' own. */
  why?: Phrase;
  /** The findings that two attempts have not fixed. */
  stuck: Finding[];
};

export type Settled = Standing & {
  round: Omit<Round, 'at' | 'answer' | 'notes'>;
  /** The next topic, but for this round and its chats. */
  topic: Pick<ReviewTopic, 'open' | 'judged' | 'blocked'>;
  /** The topic has had later rounds. This one joins no history, and only adds its new findings. */
  isLate: boolean;
};

/** `topic` is the one that the round was planned on. */
export function settle(topic: ReviewTopic, code: ReviewedCode, reports: Report[], terms: SettleTerms): Settled {
  const { request, latest } = terms;
  const dismissals = terms.dismissals.map((dismissal) => afterRenames(dismissal, code));
  const isLate =
    isOvertaken(latest, request.job, topic) ||
    ![topic.rounds.at(-1)?.job, request.job].includes(latest.rounds.at(-1)?.job);
  const added = isLate ? [] : addedSince(topic, latest, request.job);
  const planned = { ...topic, open: [...topic.open, ...added].map((known) => afterRenames(known, code)) };
  const { notShown, judged } = coverage(topic, code, reports, request);
  const history = [planned, ...(isLate ? [latest] : [])].flatMap(everyFinding);
  const usedIds = history.map(({ id }) => id);
  const { open, fixed, votes } = updateFindings(planned, code, reports, { ...terms, dismissals, usedIds, notShown });
  const now = standing({ ...topic, open }, dismissals, { votes, notShown });
  const late: Partial<Decision> =
    isLate && now.verdict === 'approved' ? { verdict: 'incomplete', why: phrase('late_approval') } : {};
  const { verdict, findings, dismissed } = { ...now, ...late };
  const round = { ...request, votes, verdict, findings, fixed, dismissed, notShown };
  // Whoever judges a finding from a late round must see the code as it is by then.
  if (!isLate)
    return {
      ...now,
      round,
      topic: { open, judged: added.length > 0 ? {} : judged, blocked: now.stuck.length > 0 },
      isLate,
    };

  const news = open.filter(
    ({ finding }) => !usedIds.includes(finding.id) && !history.some((other) => hasSameTitle(other, finding)),
  );
  const next = {
    open: [...latest.open, ...news],
    judged: news.length > 0 ? {} : latest.judged,
    blocked: latest.blocked,
  };
  return { ...now, ...late, stuck: [], round, topic: next, isLate };
}

const everyFinding = ({ rounds, open }: ReviewTopic): Finding[] => [
  ...rounds.flatMap(({ findings, dismissed }) => [...findings, ...dismissed]),
  ...open.map(({ finding }) => finding),
];

/** What a late round has added to the topic since `job` was planned. The job's own findings, from before a `resume`, are made anew. */
function addedSince(planned: ReviewTopic, latest: ReviewTopic, job: string): OpenFinding[] {
  const own = latest.rounds.filter((round) => round.job === job).flatMap(({ votes }) => votes);
  const ids = new Set([...planned.open.map(({ finding }) => finding.id), ...own.flatMap(({ findings }) => findings)]);
  return latest.open.filter(({ finding }) => !ids.has(finding.id));
}

/** For a topic with a round. `last` stands in for that round while it is being settled. */
export function standing(
  topic: ReviewTopic,
  dismissals: Dismissal[],
  last: Pick<Round, 'votes' | 'notShown'> | undefined = topic.rounds.at(-1),
): Standing {
  const open = topic.open.filter((known) => !dismissalOf(known, topic, dismissals));
  const dismissed = topic.open.flatMap((known): Finding[] => {
    const dismissal = dismissalOf(known, topic, dismissals);
    return dismissal
      ? [{ ...asReported(known), status: 'dismissed', reason: dismissal.reason, dismissal: dismissal.id }]
      : [];
  });
  const findings = open.map(asReported);
  const decision = decide(last?.votes ?? [], findings, dismissed, last?.notShown ?? []);
  // A minor finding blocks only where no serious one stands in the way.
  const serious = open.filter(({ finding }) => isSerious(finding));
  const tried = (serious.length > 0 ? serious : open).filter(({ attempts }) => attempts >= MOST_ATTEMPTS);
  const stuck = decision.verdict === 'changes_requested' ? tried.map(asReported) : [];
  return { ...decision, findings: inReadingOrder(findings), dismissed, stuck };
}

/** As a person is told it. */
const asReported = ({ finding, fileLine }: OpenFinding): Finding => ({ ...finding, line: fileLine ?? finding.line });

export const hasGaps = (notShown: NotShown[]): boolean => notShown.some(({ excused }) => !excused);

type Decision = { verdict: Verdict; why?: Phrase };

function decide(votes: Vote[], open: Finding[], dismissed: Finding[], notShown: NotShown[]): Decision {
  if (votes.length === 0 || votes.some(({ verdict }) => verdict === null))
    return { verdict: 'incomplete', why: phrase(votes.length > 1 ? 'missing_verdict' : 'no_verdict') };
  const isRuledOut = (id: string): boolean => dismissed.some((finding) => finding.id === id);
  const objections = votes.filter(({ verdict }) => verdict === 'changes_requested');
  if (objections.some(({ findings }) => findings.length === 0 || !findings.every(isRuledOut)))
    return { verdict: 'changes_requested' };

  const serious = open.filter(isSerious).map(({ id }) => id);
  if (serious.length > 0) return { verdict: 'changes_requested', why: phrase('serious_open', serious.join(', ')) };
  if (hasGaps(notShown)) return { verdict: 'incomplete', why: phrase('part_unseen') };
  return { verdict: 'approved', why: objections.length > 0 ? phrase('only_dismissed') : undefined };
}

/** Each reviewer must have seen each changed file as it is now: in this round, or unchanged in the one before. */
function coverage(
  topic: ReviewTopic,
  code: ReviewedCode,
  reports: Report[],
  { reviewer: choice, incremental }: RoundRequest,
): { notShown: NotShown[]; judged: ReviewTopic['judged'] } {
  const notShown = [...code.hidden];
  const judged: ReviewTopic['judged'] = {};
  for (const reviewer of reviewersOf(choice)) {
    const own = reports.filter((report) => report.reviewer === reviewer);
    const earlier = new Map(incremental ? topic.judged[reviewer] : []);
    const fetched = new Set(own.flatMap((report) => (report.verdict ? report.fetched : [])));
    const omitted = own.flatMap((report) => report.omitted).filter(({ path }) => !fetched.has(english(path)));
    const [sent, cut] = [
      new Set(own.flatMap((report) => report.sent)),
      new Set(omitted.map(({ path }) => english(path))),
    ];
    // An objection with no finding leaves nothing to carry it into the next round, so its files are sent again.
    const isSettled = (report: Report): boolean =>
      report.verdict === 'approved' || (report.verdict !== null && report.claims.length > 0);
    const unsettled = new Set(own.flatMap((report) => (isSettled(report) ? [] : report.sent)));
    const seen = code.changed.filter(
      ({ path, version }) =>
        !cut.has(redact(path)) && (sent.has(path) || fetched.has(path) || earlier.get(path) === version),
    );
    const isSeen = new Set(seen);
    const missed = code.changed.filter((file) => !isSeen.has(file) && !cut.has(redact(file.path)));
    notShown.push(
      ...omitted,
      ...missed.map(({ path, kind, status }) => ({
        path: redact(path),
        reason: OVER_BUDGET,
        excused: kind !== 'source' || status === 'deleted',
      })),
    );
    if (own.some(isSettled))
      judged[reviewer] = seen.filter(({ path }) => !unsettled.has(path)).map(({ path, version }) => [path, version]);
  }
  return { notShown: distinctOmissions(notShown), judged };
}

function updateFindings(
  topic: ReviewTopic,
  code: ReviewedCode,
  reports: Report[],
  { request, dismissals, usedIds, notShown }: SettleTerms & { usedIds: string[]; notShown: NotShown[] },
): { open: OpenFinding[]; fixed: Finding[]; votes: Vote[] } {
  const locate = locatorFor(code);
  const ruling = (known: OpenFinding): Dismissal | undefined => dismissalOf(known, topic, dismissals);
  const present = new Map(
    topic.open
      .toSorted((a, b) => Number(Boolean(ruling(a))) - Number(Boolean(ruling(b))))
      .map((known) => [known, { ...known.finding, removed: undefined, ...locate(known.finding) }]),
  );
  const newId = idSource(usedIds);
  const listed = mergeReports(reports, { present, code, locate, dismissals, dismissalOf: ruling, newId });
  const answered = answeredBy(request.reply, usedIds);
  const findings = listed.map(({ finding }) => finding);

  const reported = listed.map(({ finding, known, dismissal, reporters }): OpenFinding => {
    const attempted = known !== undefined && isAttempted(known, topic.open, code);
    const isArgued = known !== undefined && (answered.has(finding.id) || known.finding.status === 'disputed');
    return {
      finding: known ? { ...finding, status: isArgued && !attempted ? 'disputed' : 'open' } : finding,
      code: code.fingerprint,
      ...fileState(finding.file, code),
      surroundings: surroundingsOf(finding, findings, code),
      attempts: (known?.attempts ?? 0) + Number(attempted),
      unguarded: known?.unguarded || [...reporters].some(({ unguarded }) => unguarded) || undefined,
      dismissal: dismissal?.id,
    };
  });

  /** Asking again must not make a finding go away, and nor must hiding its file. */
  function isClosed(known: OpenFinding): boolean {
    const { id, file } = known.finding;
    const judges = reports.filter(({ findingsShown }) => findingsShown.includes(id));
    if (judges.length === 0 || notShown.some(({ path, excused }) => !excused && path === file)) return false;
    // The reviewer sees the file without the edits that it was found in.
    if (code.leftOut.includes(file) && !code.changed.some(({ path }) => path === file)) return false;
    const isChanged = hasFileChanged(known, code);
    const silenceCounts = answered.has(id) || (isChanged && !code.outside.includes(file));
    const wordCounts =
      !isSerious(known.finding) || isChanged || (known.code !== undefined && known.code !== code.fingerprint);
    return judges.every(
      ({ verdict, fixed }) => verdict !== null && (silenceCounts || (wordCounts && fixed.includes(id))),
    );
  }

  const unlisted = topic.open.filter((known) => !listed.some((entry) => entry.known === known));
  const closed = unlisted.filter(isClosed);
  const carried = unlisted
    .filter((known) => !closed.includes(known))
    .map((known): OpenFinding => {
      const finding: Finding = { ...(present.get(known) as Finding), status: 'open' };
      // Its file is what it is compared with, so one that follows its code into another file starts afresh there.
      return { ...known, finding, ...(finding.file !== known.finding.file && fileState(finding.file, code)) };
    });
  const votes = reports.map((report) => ({
    reviewer: report.reviewer,
    verdict: report.verdict,
    findings: listed.filter(({ reporters }) => reporters.has(report)).map(({ finding }) => finding.id),
  }));
  return {
    open: [...reported, ...carried].map((known) => ({ ...known, fileLine: fileLineOf(known.finding, code) })),
    fixed: closed.map((known) => ({ ...asReported(known), status: 'fixed' })),
    votes,
  };
}
