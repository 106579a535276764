import { CHATGPT } from '../../../shared/chat-url.ts';
import type { ErrorCode } from '../../../shared/errors/index.ts';
import { isLive } from '../../../shared/job.ts';
import type { JobSummary, ProjectRequest } from '../../../shared/popup-messages.ts';
import { act, errorAt } from '../actions.ts';
import { overview } from '../background-link.ts';
import { type Child, h, type View } from '../dom.ts';
import { edit } from '../draft.ts';
import { ago, elapsed, folderName } from '../format.ts';
import { adviceFor, counted, type MessageKey, sentence, t } from '../i18n.ts';
import { statusOf } from '../job-status.ts';
import { button, chatLink, emptyState, errorNotice, fileName, icon, iconButton, notice, page, prose } from './parts.ts';
import { signInCheck } from './sign-in.ts';

/** What stops every job until the person has seen to it at chatgpt.com. */
const ACCOUNT_TROUBLE: (ErrorCode | null)[] = ['signed_out', 'challenge', 'dialog_open', 'work_mode'];

export function jobList(): View {
  const { jobs = [], requests = [], attention, error } = overview;
  if (jobs.length + requests.length === 0 && !error) return page('first-run', [firstRun()]);
  const groupOf = ({ id, state }: JobSummary): MessageKey =>
    attention.includes(id) ? 'needsYou' : isLive(state) ? 'running' : 'recent';
  // One list for all groups, so that a job keeps its element, and the focus, when it changes group.
  const items = (['needsYou', 'running', 'recent'] as const).flatMap((group) => {
    const members = jobs.filter((job) => groupOf(job) === group).map(jobRow);
    return members.length === 0 ? [] : [h('li', { key: group }, h('h3', {}, t(group))), ...members];
  });
  return page('jobs', [
    errorNotice(error),
    ...requests.map(projectRequest),
    accountNotice(jobs),
    h('ul.jobs', {}, ...items),
  ]);
}

function firstRun(): View {
  return emptyState(
    h('img', { src: `${location.origin}/icons/icon-128.png`, alt: '' }),
    t('firstRunTitle'),
    t('firstRunText'),
    h('blockquote', {}, t('firstRunPrompt')),
    button(t('firstRunAction'), () => edit({ tab: 'review' }, '#tab-review'), { style: 'primary' }),
    signInCheck(),
  );
}

function projectRequest({ id, machine, root, client = t('anAgent') }: ProjectRequest): View {
  const answer = (allowed: boolean) => (): unknown => act(root, 'project answer', { id, root, allowed });
  // Each folder gets new buttons, so that a repeated Enter cannot allow the next one unseen.
  const buttons = h(
    'div.buttons',
    { key: root },
    button(t('notNow'), answer(false), { place: root }),
    button(t('allow'), answer(true), { place: root, style: 'primary' }),
  );
  return notice(
    'warn',
    h('p', {}, t('asksForProject', client)),
    fileName(machine ? `${machine}:${root}` : root),
    buttons,
    errorNotice(errorAt(root)),
  );
}

function accountNotice(jobs: JobSummary[]): Child {
  const code = jobs.find(
    ({ kind, state }) => (kind === 'ask' || kind === 'review') && state !== 'cancelled',
  )?.errorCode;
  if (!code || !ACCOUNT_TROUBLE.includes(code)) return false;
  return notice('warn', h('p', {}, ...prose(adviceFor(code) ?? '')), chatLink(CHATGPT, t('openChatGpt')));
}

function jobRow(job: JobSummary): View {
  const { id, state } = job;
  const status = statusOf(job);
  const findings = job.findingCount > 0 && ` · ${counted('finding', job.findingCount)}`;
  const summary = h(
    'button.job',
    { id: `job-${id}`, onclick: () => edit({ openJob: id }, '.back button') },
    h(`span.mark.${status.tone}`, {}, icon(status.icon)),
    h('span.title', {}, sentence(job.title)),
    h(`span.standing.${status.tone}`, {}, status.label, findings),
    h('span.origin', {}, originOf(job)),
    h('time', {}, isLive(state) ? elapsed(job.createdAt) : ago(job.updatedAt)),
  );
  const controls = h(
    'div.controls',
    {},
    chatLink(job.link, t('openChat'), 'icon-button'),
    isLive(state) && iconButton('stop', t('stop'), () => void act(id, 'cancel', { id })),
  );
  return h('li.row', { key: id }, summary, controls, isLive(state) && errorNotice(errorAt(id)));
}

export function originOf({
  kind,
  machine,
  workspace,
  topic,
}: Pick<JobSummary, 'kind' | 'machine' | 'workspace' | 'topic'>): string {
  return [t(`kind_${kind}`), machine, folderName(workspace), topic].filter(Boolean).join(' · ');
}
