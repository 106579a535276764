// The first page is the board that the service worker holds. Older pages and searches are asked of the host.
import type { ComponentChildren } from 'preact';
import type { ErrorCode } from '../../../shared/errors/index.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { isLive } from '../../../shared/job.ts';
import {
  idBeside,
  JOBS_PER_PAGE,
  type JobSummary,
  needsAttention,
  type ProjectRequest,
} from '../../../shared/popup-messages.ts';
import { call, overview } from '../background-link.ts';
import { useActor, useQuery } from '../calls.ts';
import { ago, elapsed, joined, onMachine, projectName, proThisWeek } from '../format.ts';
import { adviceFor, counted, t, worded } from '../i18n.ts';
import { statusLabels, statusOf } from '../job-status.ts';
import { filterJobs, openJob, route } from '../route.ts';
import { Button, ChatGptLink, ChatLink, GrantButton, Icon, IconButton, Select } from './controls.tsx';
import { FirstRun } from './first-run.tsx';
import { ErrorNotice, Loading, Notice, Page, Section } from './layout.tsx';
import { Path, Prose } from './text.tsx';

/** Each check runs git in a project, so the list makes fewer than a job's page does. */
const STALE_CHECK_MS = 15_000;
const GROUPS = ['needsYou', 'running', 'recent'] as const;

/** What stops every job until the person has seen to it at chatgpt.com. */
const ACCOUNT_TROUBLE: (ErrorCode | null)[] = ['signed_out', 'challenge', 'dialog_open', 'work_mode'];

const groupOf = (job: JobSummary): (typeof GROUPS)[number] =>
  needsAttention(job) ? 'needsYou' : isLive(job.state) ? 'running' : 'recent';

export function JobList(): ComponentChildren {
  const { jobs: latest = [], requests = [], links = [], workspaces = [], total = 0, error } = overview.value ?? {};
  const { search = '', project = '', page = 0 } = route.value;
  const filter = { search: search.trim() || undefined, workspace: project || undefined, page };
  const isBoard = !filter.search && !filter.workspace && page === 0;
  const history = useQuery('job history', isBoard ? undefined : { ...filter, labels: statusLabels() }, {
    subject: `${project} ${page}`,
    version: latest.map(({ id, state }) => id + state).join(),
    isTyped: true,
  });
  const shown = isBoard
    ? { jobs: latest, total }
    : history.value && { ...history.value, jobs: history.value.jobs.map(asOnBoard) };
  const searchesFar = filter.search && !filter.workspace && page === 0;
  const machines = searchesFar
    ? [
        ...groupBy(
          latest.filter(({ machine }) => machine),
          ({ machine = '' }) => machine,
        ),
      ]
    : [];
  const down = links.filter(({ up }) => !up);
  if (isBoard && latest.length + requests.length + down.length === 0 && !error) return <FirstRun />;

  const roots = [...new Set([...workspaces, ...(project ? [project] : [])])];
  const projects = roots.map((root): [string, string] => [root, projectName(root, roots)]);
  const filters = (
    <div class="filters">
      <input
        id="search"
        type="search"
        aria-label={t('searchJobs')}
        placeholder={t('searchJobs')}
        autocomplete="off"
        value={search}
        onInput={({ currentTarget }) => filterJobs({ search: currentTarget.value })}
      />
      <Select
        isBare
        id="project-filter"
        label={t('project')}
        value={project}
        onChange={(root) => filterJobs({ project: root })}
        options={[['', t('allProjects')], ...projects.toSorted((a, b) => a[1].localeCompare(b[1]))]}
      />
    </div>
  );
  return (
    <Page
      name={JSON.stringify([filter, requests.length])}
      isReady={shown !== undefined}
      top={filters}
      buttons={<ListFooter page={page} total={shown?.total} />}
    >
      <ErrorNotice error={history.error ?? error} />
      {requests.map((request) => (
        // Each folder gets new buttons, so that a repeated Enter cannot allow the next one unseen.
        <RequestNotice key={onMachine(request.machine, request.root)} request={request} />
      ))}
      {down.map(({ name, error: cause }) => (
        <ErrorNotice key={name} tone="warn" error={cause ?? { code: 'link_down', message: name }}>
          <Path path={name} />
        </ErrorNotice>
      ))}
      <AccountNotice jobs={latest} />
      {!shown && !history.error && <Loading />}
      {shown?.jobs.length === 0 && !isBoard && machines.length === 0 && <p class="loading">{t('noMatches')}</p>}
      {shown && <GroupedJobs jobs={shown.jobs} isBoard={isBoard} isCurrent={isBoard || history.isCurrent} />}
      {machines.map(([machine, jobs]) => (
        <FarMatches key={machine} machine={machine} known={jobs} search={search} />
      ))}
    </Page>
  );
}

type FarMatchesProps = { machine: string; known: JobSummary[]; search: string };

/** A linked machine searches its own jobs. A call reaches it by the id of any of those that are `known`. */
function FarMatches({ machine, known, search }: FarMatchesProps): ComponentChildren {
  const id = known[0]?.id ?? '';
  const words = search.split(/\s+/).filter((word) => !machine.toLowerCase().includes(word.toLowerCase()));
  const filter = { id, search: words.join(' '), labels: statusLabels(), page: 0 };
  const version = known.map(({ state }) => state).join();
  const { value, error, isCurrent } = useQuery('job history', filter, { version, isTyped: true });
  const jobs = value?.jobs.map((job) => asOnBoard({ ...job, id: idBeside(id, job.id), machine }));
  return (
    <Section title={machine}>
      <ErrorNotice error={error} />
      {jobs?.length === 0 && <p class="hint">{t('noMatches')}</p>}
      {jobs && <GroupedJobs jobs={jobs} isBoard={false} isCurrent={isCurrent} />}
    </Section>
  );
}

/** The board follows a live job from stage to stage. */
const asOnBoard = (job: JobSummary): JobSummary => overview.value?.jobs?.find(({ id }) => id === job.id) ?? job;

function ListFooter({ page, total }: { page: number; total?: number }): ComponentChildren {
  const last = total === undefined ? page : Math.max(Math.ceil(total / JOBS_PER_PAGE) - 1, 0);
  const turn = (icon: 'first' | 'left' | 'right' | 'last', to: number): ComponentChildren => (
    <IconButton
      repeats
      icon={icon}
      label={t(`page_${icon}`)}
      isOff={to === page || to < 0 || to > last}
      onPress={() => filterJobs({ page: to })}
    />
  );
  const from = page * JOBS_PER_PAGE;
  const { messagesToday = 0, pro } = overview.value ?? {};
  return (
    <>
      <div class="hint counts">
        <p class="today">{t('sentToday', counted('message', messagesToday))}</p>
        <p>{proThisWeek(pro)}</p>
      </div>
      {(last > 0 || page > 0) && (
        <div class="pager">
          {turn('first', 0)}
          {turn('left', Math.min(page - 1, last))}
          <span>
            {total === undefined
              ? '…'
              : t('range', Math.min(from + 1, total), Math.min(from + JOBS_PER_PAGE, total), total)}
          </span>
          {turn('right', page + 1)}
          {turn('last', last)}
        </div>
      )}
    </>
  );
}

type GroupedJobsProps = { jobs: JobSummary[]; isBoard: boolean; isCurrent: boolean };

/** One list for all groups, so that a job keeps its element, and the focus, when it changes group. */
function GroupedJobs({ jobs, isBoard, isCurrent }: GroupedJobsProps): ComponentChildren {
  const ordered = GROUPS.flatMap((group) => jobs.filter((job) => groupOf(job) === group));
  const topicOf = (job: JobSummary): string =>
    job.topic === null ? job.id : [job.machine, job.workspace, job.topic].join('\n');
  const topics = groupBy(ordered, topicOf);
  /** The jobs of a topic that are over stand under the first of it. */
  const followers = (job: JobSummary): JobSummary[] => {
    const [first, ...others] = topics.get(topicOf(job)) ?? [];
    return first === job ? others.filter((other) => groupOf(other) === 'recent') : [];
  };
  const following = new Set(ordered.flatMap(followers));
  const roots = [...(overview.value?.workspaces ?? []), ...jobs.map(({ workspace }) => workspace)];
  const approvals = ordered.filter((job) => job.verdict === 'approved' && !following.has(job));
  const byProject = groupBy(approvals, ({ machine, workspace }) => onMachine(machine, workspace));
  const latestApprovals = [...byProject.values()].map(([latest]) => latest);
  const unseen = jobs.filter((job) => job.unseen);
  const items = GROUPS.flatMap((group) => {
    const members = ordered.filter((job) => groupOf(job) === group && !following.has(job));
    const heading = (isBoard || group !== 'recent' || members.length < ordered.length - following.size) && (
      <li key={group} class="group">
        <h3>{t(group)}</h3>
        {group === 'needsYou' && unseen.length > 1 && (
          <Button
            look="plain"
            label={t('markSeen')}
            onPress={() => unseen.forEach(({ id }) => void call('job seen', { id }))}
          />
        )}
      </li>
    );
    const rows = members.flatMap((job) => [
      <JobRow key={job.id} job={job} roots={roots} checksStale={latestApprovals.includes(job)} />,
      ...followers(job).map((other) => <JobRow key={other.id} job={other} roots={roots} isFollower />),
    ]);
    return rows.length > 0 ? [heading, ...rows] : [];
  });
  return (
    <ul class="jobs" aria-busy={!isCurrent}>
      {items}
    </ul>
  );
}

type JobRowProps = { job: JobSummary; roots: string[]; isFollower?: boolean; checksStale?: boolean };

function JobRow({ job, roots, isFollower, checksStale }: JobRowProps): ComponentChildren {
  const { id, state } = job;
  const { act, isBusy, error } = useActor();
  const { value: stale } = useQuery('job stale', checksStale ? { id } : undefined, { repeatMs: STALE_CHECK_MS });
  const { label, tone, icon } = statusOf({ ...job, stale });
  const round = job.round && t('round', job.round);
  const findings = job.findingCount > 0 && counted('finding', job.findingCount);
  return (
    <li class={isFollower ? 'row follower' : 'row'}>
      <button class="job" id={`job-${id}`} onClick={() => openJob(id)}>
        <span class={`mark ${tone}`}>
          <Icon name={icon} />
        </span>
        <span class="title">{isFollower ? round || t(`kind_${job.kind}`) : worded(job.title)}</span>
        <span class={`standing ${tone}`}>{joined(label, findings)}</span>
        {!isFollower && <span class="origin">{joined(originOf(job, roots), round)}</span>}
        <JobTime job={job} />
      </button>
      {!isFollower && (
        <div class="controls">
          <ChatLink url={job.link} isIcon />
          {isLive(state) && (
            <IconButton icon="stop" label={t('stop')} isOff={isBusy} onPress={() => act('cancel', { id })} />
          )}
        </div>
      )}
      {isLive(state) && <ErrorNotice error={error} />}
    </li>
  );
}

const JobTime = ({ job }: { job: JobSummary }): ComponentChildren => (
  <time>{isLive(job.state) ? elapsed(job.createdAt) : ago(job.updatedAt)}</time>
);

type JobOrigin = Pick<JobSummary, 'kind' | 'machine' | 'workspace' | 'topic'>;

export function originOf(
  { kind, machine, workspace, topic }: JobOrigin,
  roots = overview.value?.workspaces ?? [],
): string {
  return joined(t(`kind_${kind}`), machine, projectName(workspace, roots), topic);
}

function RequestNotice({ request }: { request: ProjectRequest }): ComponentChildren {
  const { id, machine, root, client = t('anAgent') } = request;
  const { act, isBusy, error } = useActor();
  const answer = (allowed: boolean) => (): unknown => act('project answer', { id, root, allowed });
  return (
    <Notice>
      <p>{t('asksForProject', client)}</p>
      <Path path={onMachine(machine, root)} />
      <div class="buttons">
        <Button label={t('notNow')} onPress={answer(false)} isOff={isBusy} />
        <GrantButton label={t('allow')} onPress={answer(true)} isOff={isBusy} />
      </div>
      <ErrorNotice error={error} />
    </Notice>
  );
}

function AccountNotice({ jobs }: { jobs: JobSummary[] }): ComponentChildren {
  const code = jobs.find(
    ({ kind, state }) => (kind === 'ask' || kind === 'review') && state !== 'cancelled',
  )?.errorCode;
  if (!code || !ACCOUNT_TROUBLE.includes(code)) return null;
  return (
    <Notice>
      <p>
        <Prose text={adviceFor(code) ?? ''} />
      </p>
      <ChatGptLink />
    </Notice>
  );
}
