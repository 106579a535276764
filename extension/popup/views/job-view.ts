import { isLive, isResumable, type Job } from '../../../shared/job.ts';
import { splitFarId } from '../../../shared/popup-messages.ts';
import { act, errorAt } from '../actions.ts';
import { overview } from '../background-link.ts';
import { type Child, h, type View } from '../dom.ts';
import { edit } from '../draft.ts';
import { ago, elapsed } from '../format.ts';
import { sentence, t } from '../i18n.ts';
import { statusOf } from '../job-status.ts';
import { query } from '../query.ts';
import { resultText } from '../result-text.ts';
import { approval } from './approval.ts';
import { byHand } from './by-hand.ts';
import { originOf } from './job-list.ts';
import { backBar, button, chatLink, copyButton, errorNotice, icon, loading, page } from './parts.ts';
import { result } from './result.ts';

const loadJob = query('job');

export function jobView(id: string): View {
  const listed = overview.jobs?.find((job) => job.id === id);
  const { value: job, error } = loadJob({ id }, id, `${listed?.state} ${listed?.updatedAt}`);
  const known = job ?? listed;
  const back = backBar(known ? originOf(known) : '', () => edit({ openJob: null }, `#job-${id}`));
  if (!job) return page(id, [back, errorNotice(error) || loading(t('loading'))]);

  const pending = job.state === 'awaiting_approval' ? approval(job) : undefined;
  const failure = job.error && {
    ...job.error,
    message: job.error.message.replace('resume ID', `resume ${splitFarId(id).id}`),
  };
  const content = [
    back,
    h('h2.job-title', {}, sentence(job.title)),
    statusCard(job),
    errorNotice(errorAt(id)),
    errorNotice(failure, job.state === 'failed' ? 'bad' : 'warn'),
    pending?.content,
    isResumable(job) && byHand(job),
    result(job),
  ];
  return page(id, content, pending?.buttons ?? buttons(job));
}

function statusCard(job: Job): View {
  const { label, tone, icon: name } = statusOf(job);
  const facts = isLive(job.state) ? [] : [ago(job.updatedAt), job.round && t('round', job.round), job.model];
  return h(
    `div.status.${tone}`,
    {},
    icon(name),
    h('div', {}, h('strong', { role: 'status' }, label), h('p', {}, facts.filter(Boolean).join(' · '))),
    h('time', {}, elapsed(job.createdAt, isLive(job.state) ? undefined : job.updatedAt)),
  );
}

function buttons(job: Job): Child[] {
  const { id, state } = job;
  const mayBeSent = (job.delivery ?? 'unsent') !== 'unsent';
  const resume = (): unknown => act(id, 'resume', { id, detach: true });
  return [
    chatLink(job.link, t('openChat')),
    (job.answer !== null || job.verdict !== null) && copyButton(t('copyResult'), () => resultText(job), 'primary'),
    isLive(state) && button(t('stop'), () => act(id, 'cancel', { id }), { place: id }),
    // Only the person knows the chat in which such a job goes on.
    isResumable(job) &&
      job.error?.code !== 'send_by_hand' &&
      button(t(mayBeSent ? 'lookAgain' : 'tryAgain'), resume, { place: id, style: 'primary' }),
  ];
}
