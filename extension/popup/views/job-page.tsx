import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { ERRORS } from '../../../shared/errors/index.ts';
import { isLive, isResumable } from '../../../shared/job.ts';
import { idBeside, type JobView, splitFarId } from '../../../shared/popup-messages.ts';
import { call, overview } from '../background-link.ts';
import { type Actor, useActor, useQuery, useStaleCheck } from '../calls.ts';
import { draft } from '../drafts.ts';
import { ago, elapsed, joined, onMachine } from '../format.ts';
import { counted, t, worded } from '../i18n.ts';
import { statusOf, verdictStatus } from '../job-status.ts';
import { go, isRoomy, openJob, route } from '../route.ts';
import { Approval, ApprovalButtons } from './approval.tsx';
import { ByHand, UseAnswerButton } from './by-hand.tsx';
import { Button, ChatLink, CopyButton, Icon } from './controls.tsx';
import { originOf } from './job-list.tsx';
import { BackBar, ErrorNotice, Loading, Notice, Page, Section } from './layout.tsx';
import { Result } from './result.tsx';
import { NextRound } from './review-form.tsx';
import { IsFarJob, isMarkdownReady, Path } from './text.tsx';

export function JobPage({ id }: { id: string }): ComponentChildren {
  const { jobs = [] } = overview.value ?? {};
  const listed = jobs.find((job) => job.id === id);
  // A later round changes what can be done with this one.
  const onTopic = jobs.filter((job) => job === listed || (job.topic !== null && job.topic === listed?.topic));
  const version = onTopic.map(({ state, updatedAt }) => state + updatedAt).join();
  const { value: job, error } = useQuery('job view', { id, withLines: isRoomy }, { version });
  const actor = useActor(`${job?.updatedAt} ${draft('answers', id)[0] ?? ''}`);

  useStaleCheck(job?.verdict ? id : undefined, job?.stale);
  // A new result also comes each time that the page returns into view.
  useEffect(() => {
    const isShown = error !== undefined || job?.updatedAt === listed?.updatedAt;
    if (listed?.unseen && isShown && !document.hidden) void call('job seen', { id });
  }, [job, error, listed?.unseen]);

  const known = job ?? listed;
  const back = <BackBar title={known ? originOf(known) : ''} onBack={() => go({ section: 'jobs' }, `#job-${id}`)} />;
  if (!isMarkdownReady() || !job)
    return (
      <Page name={id} isReady={false} top={back}>
        {error ? <ErrorNotice error={error} /> : <Loading />}
      </Page>
    );
  const { pending, unanswered, nextRound } = job;
  return (
    <IsFarJob value={job.machine !== undefined}>
      {route.value.isNextRound && nextRound ? (
        <NextRound job={job} options={nextRound} />
      ) : (
        <Page
          // The next message starts at its top.
          name={id + (pending?.hash ?? unanswered[0]?.marker ?? '')}
          top={back}
          error={actor.error}
          buttons={
            pending ? (
              <ApprovalButtons key={pending.hash} id={id} hash={pending.hash} actor={actor} />
            ) : (
              <JobButtons job={job} actor={actor} />
            )
          }
        >
          <div class="heading">
            <h2 class="job-title">{worded(job.title)}</h2>
            {job.workspace && <Path path={onMachine(job.machine, job.workspace)} />}
          </div>
          <Rounds job={job} />
          <StatusCard job={job} />
          {job.stale && <Notice>{t('stale')}</Notice>}
          <Standing job={job} />
          <ErrorNotice error={job.error} tone={statusOf(factsOf(job)).tone === 'bad' ? 'bad' : 'warn'} />
          <ByHand job={job} />
          {pending ? <Approval id={id} pending={pending} /> : <Request job={job} />}
          <Result job={job} />
        </Page>
      )}
    </IsFarJob>
  );
}

const factsOf = (job: JobView): Parameters<typeof statusOf>[0] => ({ ...job, errorCode: job.error?.code ?? null });

function StatusCard({ job }: { job: JobView }): ComponentChildren {
  const { label, tone, icon } = statusOf(factsOf(job));
  const isOver = !isLive(job.state);
  const messages = job.messages > 0 && job.kind !== 'search' && counted('message', job.messages);
  return (
    <div class={`status ${tone}`}>
      <Icon name={icon} />
      <div>
        <strong role="status">{label}</strong>
        <p>{joined(isOver && ago(job.updatedAt), job.round && t('round', job.round), job.model, messages)}</p>
      </div>
      <time>{elapsed(job.createdAt, isOver ? job.updatedAt : undefined)}</time>
    </div>
  );
}

function Rounds({ job }: { job: JobView }): ComponentChildren {
  const { id: own } = splitFarId(job.id);
  const { rounds = [] } = job;
  if (rounds.every(({ id }) => id === own)) return null;
  return (
    <nav class="rounds" aria-label={t('rounds')}>
      {rounds.map(({ id, verdict }, index) => {
        const { label, tone, icon } = verdictStatus(verdict, id === own ? job.stale : null);
        return (
          <button
            key={id}
            class={tone}
            title={label}
            aria-current={id === own}
            onClick={() => openJob(idBeside(job.id, id))}
          >
            <Icon name={icon} />
            {t('round', index + 1)}
          </button>
        );
      })}
    </nav>
  );
}

function Standing({ job: { isBlocked, state } }: { job: JobView }): ComponentChildren {
  if (isBlocked) return <Notice>{t('topicBlocked')}</Notice>;
  return isBlocked === false && state === 'blocked' && <Notice tone="good">{t('topicReopened')}</Notice>;
}

function Request({ job: { kind, title, prompt, reply } }: { job: JobView }): ComponentChildren {
  return (
    <>
      {prompt && prompt.trim() !== title && (
        <Section title={t(`prompt_${kind}`)}>
          <p class="prompt">{prompt}</p>
        </Section>
      )}
      {reply && (
        <Section title={t('replySent')}>
          <p class="prompt">{reply}</p>
        </Section>
      )}
    </>
  );
}

function JobButtons({ job, actor }: { job: JobView; actor: Actor }): ComponentChildren {
  const { id, error, unanswered, nextRound, isBlocked } = job;
  const { act, isBusy } = actor;
  // Stop stands at the far end from Approve, which may have been there a moment ago.
  if (isLive(job.state))
    return (
      <>
        <Button look="aside" label={t('stop')} isOff={isBusy} onPress={() => act('cancel', { id })} />
        {unanswered.length > 0 ? <UseAnswerButton job={job} actor={actor} /> : <ChatLink url={job.link} />}
      </>
    );

  const [answer] = draft('answers', id);
  const isByHand = unanswered.length > 0 && (answer !== undefined || error?.code === 'send_by_hand');
  // Once an answer is pasted, resuming would send the message a second time, and drop that answer.
  const mayResume =
    isResumable(job) &&
    !(error && ERRORS[error.code].isFinal) &&
    error?.code !== 'send_by_hand' &&
    !(isByHand && answer);
  const resume = (): unknown => act('resume', { id, detach: true });
  const resumeLabel = t((job.delivery ?? 'unsent') === 'unsent' ? 'tryAgain' : 'lookAgain');
  if (isByHand)
    return (
      <>
        {mayResume && <Button look="aside" label={resumeLabel} isOff={isBusy} onPress={resume} />}
        <UseAnswerButton job={job} actor={actor} />
      </>
    );

  const hasResult = job.answer !== null || job.verdict !== null || job.execution !== undefined;
  const openForm = (): void => go({ section: 'jobs', job: id, isNextRound: true }, 'textarea');
  const main = mayResume
    ? { label: resumeLabel, onPress: resume }
    : isBlocked
      ? { label: t('reopen'), onPress: resume }
      : nextRound && { label: t(job.rounds?.length ? 'nextRound' : 'reviewAgain'), onPress: openForm };
  return (
    <>
      <ChatLink url={job.link} />
      {hasResult && <CopyButton text={job.text} look={main ? undefined : 'primary'} />}
      {main && <Button key={main.label} look="primary" isOff={isBusy} {...main} />}
    </>
  );
}
