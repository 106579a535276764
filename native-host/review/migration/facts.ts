// The first facts of a repository's ledger: what formats 1 and 2 kept in its topics, and in its jobs that had none.
import { effortNamed } from '../../../shared/efforts.ts';
import { reviewersNamed } from '../../../shared/findings.ts';
import type { ReviewerName } from '../../../shared/job.ts';
import { namesOf } from '../../context/snapshot/changed-files.ts';
import { openSnapshot, type Snapshot } from '../../context/snapshot/snapshot.ts';
import { planOn } from '../../dialogue/handover.ts';
import { jobPath, type JobRecord, listJobIds, peekJob } from '../../jobs/store.ts';
import type { OnTopic } from '../../jobs/topics.ts';
import { digest } from '../../system/digest.ts';
import { listFolder } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { peekStored, unlessDamaged } from '../../system/stored.ts';
import { idOf } from '../ledger/change.ts';
import { allDismissals, repositoryOf } from '../ledger/dismissals.ts';
import type { Fact, Raised, Read } from '../ledger/facts.ts';
import { tracesOf } from '../ledger/traces.ts';
import { editsIn } from '../subject/change-of.ts';
import { topicKey } from '../topic/topic.ts';
import { topicFromFormat1, type TopicInFormat1, type TopicInFormat2 } from './topics.ts';

type OldReviews = { name: OnTopic; topic: TopicInFormat2 };

export async function factsOfEarlierFormats(repository: string): Promise<Fact[]> {
  const repositories = new Map<string, string>();
  function isOwn(workspace: string): boolean {
    if (!repositories.has(workspace)) repositories.set(workspace, repositoryOf(workspace));
    return repositories.get(workspace) === repository;
  }
  const all = [...oldTopics(), ...(await jobsWithoutTopic())].filter(({ name }) => isOwn(name.workspace));
  const lastJob = ({ topic }: OldReviews): string => topic.rounds.at(-1)?.job ?? '';
  return all.toSorted((a, b) => lastJob(a).localeCompare(lastJob(b))).flatMap(factsOf);
}

function oldTopics(): OldReviews[] {
  return listFolder(statePath('topics')).flatMap((file) => {
    type Stored = OnTopic & { kind: string; memory?: TopicInFormat1 | TopicInFormat2 | object };
    const { kind, memory, workspace = '', topic = null } = peekStored<Stored>(statePath('topics', file)) ?? {};
    if (kind !== 'review' || !memory || !('open' in memory)) return [];
    return { name: { workspace, topic }, topic: 'chats' in memory ? memory : topicFromFormat1(memory) };
  });
}

/** Each is taken as a topic of one round. */
async function jobsWithoutTopic(): Promise<OldReviews[]> {
  const found: OldReviews[] = [];
  for (const id of listJobIds()) {
    const job = await peekJob(id);
    if (job?.kind === 'review' && job.topic === null) found.push({ name: job, topic: asTopic(job) });
  }
  return found;
}

function asTopic({ id, verdict, findings, dismissed = [], notShown, chats, execution }: JobRecord): TopicInFormat2 {
  const names = new Set<ReviewerName>(chats?.map(({ reviewer }) => reviewer) ?? [execution ? 'codex' : 'chatgpt']);
  const said = verdict === 'incomplete' ? null : verdict;
  const votes = [...names].map((reviewer) => ({ reviewer, verdict: said, findings: findings.map((each) => each.id) }));
  const round = { job: id, reviewer: [...names].join(','), votes, notShown } as TopicInFormat2['rounds'][number];
  const open = [...findings, ...dismissed].map((finding) => {
    return { finding, attempts: 0, dismissal: finding.dismissal, unguarded: finding.by.includes('codex') || undefined };
  });
  return { rounds: [round], open, chats: [], blocked: false };
}

function factsOf(old: OldReviews): Fact[] {
  const last = old.topic.rounds.at(-1);
  if (!last) return [];
  const snapshot = snapshotOf(last.job);
  const raised = raisedIn(old, last.job, snapshot);
  return [...raised, ...(snapshot ? readsOf(old, snapshot, raised) : [])];
}

function snapshotOf(job: string): Snapshot | undefined {
  try {
    return openSnapshot(jobPath(job));
  } catch (error) {
    return unlessDamaged(error);
  }
}

function raisedIn({ name, topic }: OldReviews, job: string, snapshot: Snapshot | undefined): Raised[] {
  const list = snapshot ? editsIn(snapshot.survey) : [];
  const edits = new Map(list.map((edit) => [edit.path, edit]));
  const dismissals = allDismissals().filter(({ jobs }) => topic.rounds.some((round) => jobs.includes(round.job)));
  return topic.open.map(
    ({ finding, fileLine, version, text, surroundings, unguarded, attempts, dismissal }): Raised => {
      const reported = {
        finding,
        fileLine,
        text,
        surroundings,
        unguarded,
        version: version ?? edits.get(finding.file)?.to ?? undefined,
        dismissal: dismissals.find((each) => each.finding.id === finding.id)?.id ?? dismissal,
      };
      return {
        type: 'raised',
        key: digest(job, finding.id).slice(0, 16),
        job,
        topic: topicKey(name),
        reviewer: finding.by.find((name) => name !== 'dualbrain') ?? 'chatgpt',
        dialogue: 0,
        change: idOf(list),
        ...reported,
        traces: tracesOf(reported, finding.verified ? finding.quote : undefined, { edits }),
        attempts,
      };
    },
  );
}

function readsOf({ name, topic }: OldReviews, snapshot: Snapshot, raised: Raised[]): Read[] {
  const {
    job,
    reviewer: option,
    votes,
    notShown,
    model,
    focus,
  } = topic.rounds.at(-1) as TopicInFormat2['rounds'][number];
  const all = editsIn(snapshot.survey);
  const omitted = new Map([...notShown, ...snapshot.survey.hidden].map((item) => [item.path, item]));
  const panel = reviewersNamed(option).map((each) => ({ name: each }));
  const asked = [...planOn(name).map(({ id }) => id), digest('focus', focus).slice(0, 16)];

  return panel.flatMap(({ name: reviewer }): Read[] => {
    const own = votes.filter((vote) => vote.reviewer === reviewer);
    const hasVerdict = own.length > 0 && own.every(({ verdict }) => verdict !== null);
    const judged = topic.judged?.[reviewer]?.map(([path]) => path);
    if (!hasVerdict && !judged) return [];
    const isJudged = (path: string): boolean => !omitted.has(path) && (judged?.includes(path) ?? !topic.judged);
    const seen = new Set(snapshot.files.filter(({ path }) => isJudged(path)).flatMap(namesOf));
    const edits = all.flatMap((edit) => {
      const omission = omitted.get(edit.path);
      return omission?.excused ? { ...edit, excuse: omission.reason } : seen.has(edit.path) ? edit : [];
    });
    const objections = own
      .filter(({ verdict }) => verdict === 'changes_requested')
      .map(({ findings: ids }) => {
        const findings = raised.filter(({ finding }) => ids.includes(finding.id)).map(({ key }) => key);
        return { job, findings, paths: findings.length > 0 ? [] : all.map(({ path }) => path) };
      });
    // The page names the effort last, as in "GPT-6 Pro".
    const effort = panel.length === 1 ? effortIn(model) : undefined;
    const { base } = snapshot;
    return [
      {
        type: 'read',
        job,
        reviewer,
        change: idOf(all),
        edits,
        objections,
        open: raised.map(({ key }) => key),
        effort,
        panel,
        asked,
        dialogues: [],
        base,
        staged: [],
      },
    ];
  });
}

const effortIn = (label = ''): string | undefined =>
  [label, label.split(' ').slice(1).join(' '), label.split(' ').at(-1) ?? ''].map(effortNamed).find(Boolean);
