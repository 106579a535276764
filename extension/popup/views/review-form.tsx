import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { EFFORTS } from '../../../shared/efforts.ts';
import { reviewerLabel, reviewersNamed } from '../../../shared/findings.ts';
import type { JobView, ReviewOptions, ReviewPlace, Revisions } from '../../../shared/popup-messages.ts';
import { useQuery } from '../calls.ts';
import { draft } from '../drafts.ts';
import { joined, projectName } from '../format.ts';
import { t } from '../i18n.ts';
import { formFor, optionsOf, trunkOf } from '../review-choice.ts';
import { go, openJob } from '../route.ts';
import { Checkbox, Segments, Select, TextField } from './controls.tsx';
import { FindingRows } from './findings.tsx';
import type { FormEditor } from './form-editor.ts';
import { originOf } from './job-list.tsx';
import { BackBar, Emblem, EmptyState, ErrorNotice, Loading, Page } from './layout.tsx';
import { PreviewPage } from './preview.tsx';
import { AddProject } from './projects.tsx';

const SCOPES = ['uncommitted', 'staged', 'base', 'commit', 'audit', 'document'] as const;
const CODEX_EFFORTS = ['low', 'medium', 'high', 'xhigh'];
const NO_REVISIONS: Revisions = { branches: [], commits: [] };

export function NewReview(): ComponentChildren {
  const { value: projects, error } = useQuery('project choices', {});
  const [chosen, choose] = draft('fields', 'workspace');
  const roots = projects?.map(({ root }) => root) ?? [];
  const workspace =
    roots.find((root) => root === chosen) ?? projects?.find(({ isMissing }) => !isMissing)?.root ?? roots[0];
  // The list is in the order of use, and the form must not pass to another project when an agent works there.
  useEffect(() => {
    if (workspace && workspace !== chosen) choose(workspace);
  }, [workspace]);

  if (!workspace)
    return (
      <Page name="no project" isReady={projects !== undefined}>
        {projects ? (
          <EmptyState
            picture={<Emblem tone="busy" icon="folder" />}
            title={t('noProjectTitle')}
            text={t('noProjectText')}
          >
            <AddProject />
          </EmptyState>
        ) : error ? (
          <ErrorNotice error={error} />
        ) : (
          <Loading />
        )}
      </Page>
    );
  const options = roots.map((root): [string, string] => [root, projectName(root, roots)]);
  const select = <Select id="workspace" label={t('project')} value={workspace} onChange={choose} options={options} />;
  return <ReviewForm place={{ workspace }} first={select} start={{}} />;
}

export function NextRound({ job, options }: { job: JobView; options: ReviewOptions }): ComponentChildren {
  const hasRounds = Boolean(job.rounds?.length);
  const first = hasRounds && <FindingRows title={t('openFindings')} findings={job.openFindings} />;
  const top = <BackBar title={originOf(job)} onBack={() => openJob(job.id)} />;
  return <ReviewForm place={{ id: job.id }} top={top} first={first} start={options} asksReply={hasRounds} />;
}

type ReviewFormProps = {
  place: ReviewPlace;
  /** What the form holds until the person changes it. */
  start: ReviewOptions;
  top?: ComponentChildren;
  first: ComponentChildren;
  asksReply?: boolean;
};

function ReviewForm({ place, start, top, first, asksReply }: ReviewFormProps): ComponentChildren {
  const name = 'id' in place ? place.id : place.workspace;
  const [typed, setTyped] = draft('reviews', name);
  const { value: choices } = useQuery('reviewer choices', {});
  const form = { ...formFor({ reviewer: choices?.usual, ...start }), ...typed };
  const edit: FormEditor['edit'] = (change) => setTyped({ ...typed, ...change });
  const bind: FormEditor['bind'] = (field) => ({
    id: field,
    label: t(`field_${field}`),
    value: form[field],
    onChange: (value) => edit({ [field]: value }),
  });
  const editor = { form, edit, bind };
  const hasRefs = form.scope === 'base' || form.scope === 'commit';
  const { value: revisions, error } = useQuery('revisions', hasRefs ? place : undefined, { subject: name });
  const options = choices && optionsOf(form, revisions ?? NO_REVISIONS);

  function onSent(job: string): void {
    // A project keeps how it is reviewed. What was said to the reviewer was for this once.
    if ('id' in place) setTyped(undefined);
    else edit({ focus: '', reply: '', isNewTopic: false, full: false, partial: false });
    openJob(job);
  }
  const reply = <TextField {...bind('reply')} rows={3} placeholder={t('replyExample')} />;
  const focus = <TextField {...bind('focus')} rows={2} placeholder={t('focusExample')} />;
  return (
    <PreviewPage
      name={name}
      top={top}
      choice={options && { ...place, ...options }}
      editor={editor}
      onSent={onSent}
      onShowMessage={(showsMessage) =>
        go(
          'id' in place
            ? { section: 'jobs', job: place.id, isNextRound: true, showsMessage }
            : { section: 'review', showsMessage },
          showsMessage ? '.back button' : 'footer button',
        )
      }
      placeholder={
        error ? (
          <ErrorNotice error={error} tone="warn" />
        ) : form.scope === 'audit' || form.scope === 'document' ? (
          <p class="loading">{t(`choose_${form.scope}`)}</p>
        ) : revisions ? (
          <p class="loading">{t('chooseBranch')}</p>
        ) : (
          <Loading />
        )
      }
    >
      {first}
      {asksReply && reply}
      <div class="field">
        <Segments {...bind('scope')} options={SCOPES.map((scope) => [scope, t(`scope_${scope}`)])} />
        <RefFields editor={editor} revisions={revisions ?? NO_REVISIONS} />
      </div>
      {!asksReply && focus}
      <MoreOptions editor={editor} providers={choices?.providers ?? []} keepsTopic={asksReply}>
        {asksReply && focus}
      </MoreOptions>
    </PreviewPage>
  );
}

function RefFields({
  editor: { form, bind },
  revisions,
}: {
  editor: FormEditor;
  revisions: Revisions;
}): ComponentChildren {
  const commits = revisions.commits.map(({ id, subject }): [string, string] => [id, subject]);
  const branches = revisions.branches.map((branch): [string] => [branch]);
  if (form.scope === 'commit') return <TextField {...bind('commit')} isCode placeholder="HEAD" suggestions={commits} />;
  if (form.scope === 'audit') return <TextField {...bind('audit')} rows={2} isCode placeholder="src/billing" />;
  if (form.scope === 'document') return <TextField {...bind('document')} rows={3} isCode placeholder="docs/plan.md" />;
  if (form.scope !== 'base') return null;
  return (
    <>
      <div class="pair">
        <TextField {...bind('head')} isCode placeholder={t('currentBranch')} suggestions={branches} />
        <TextField {...bind('base')} isCode placeholder={trunkOf(revisions)} suggestions={branches} />
      </div>
      {form.head.trim() === '' && <Checkbox {...bind('withEdits')} />}
    </>
  );
}

type MoreOptionsProps = { editor: FormEditor; providers: string[]; keepsTopic?: boolean; children: ComponentChildren };

const labelOf = (option: string): string =>
  option === 'both' ? t('bothReviewers') : reviewersNamed(option).map(reviewerLabel).join(' + ');

/** Folded, it still says which of them are set. */
function MoreOptions({ editor, providers, keepsTopic, children }: MoreOptionsProps): ComponentChildren {
  const { form, edit, bind } = editor;
  const { reviewer, model, effort, paths, topic, full, partial } = form;
  const offered = ['chatgpt', 'codex', 'both', ...providers.flatMap((name) => [name, `chatgpt,${name}`]), reviewer];
  const reviewers = [...new Set(offered)].map((option): [string, string] => [option, labelOf(option)]);
  const takesPaths = form.scope !== 'audit' && form.scope !== 'document';
  const efforts = new Set([...(reviewer === 'codex' ? CODEX_EFFORTS : EFFORTS), ...(effort ? [effort] : [])]);
  const set = joined(
    reviewer !== 'chatgpt' && labelOf(reviewer),
    model,
    effort,
    takesPaths && paths.trim().replaceAll('\n', ', '),
    !keepsTopic && topic,
    full && t('field_full'),
    partial && t('field_partial'),
  );
  // The model and the effort are ChatGPT's wherever it takes part.
  const staysWithChatGpt = (next: string): boolean =>
    [next, reviewer].every((option) => reviewersNamed(option).includes('chatgpt'));
  const chooseReviewer = (next: string): void =>
    edit({ reviewer: next, ...(!staysWithChatGpt(next) && { model: '', effort: '' }) });
  const reviewerField = { ...bind('reviewer'), onChange: chooseReviewer, options: reviewers };
  return (
    <details class="options">
      <summary>{joined(t('moreOptions'), set)}</summary>
      <div class="stack">
        {children}
        {reviewers.length > 3 ? (
          <Select {...reviewerField} />
        ) : (
          <div class="field">
            <label>{t('field_reviewer')}</label>
            <Segments {...reviewerField} />
          </div>
        )}
        <div class="pair">
          <TextField {...bind('model')} isCode placeholder={t('usual')} />
          <Select
            {...bind('effort')}
            options={[['', t('usual')], ...[...efforts].map((each): [string, string] => [each, each])]}
          />
        </div>
        {takesPaths && <TextField {...bind('paths')} rows={2} isCode placeholder={'packages/web\n:!*.snap'} />}
        {!keepsTopic && <TextField {...bind('topic')} isCode placeholder={t('topicExample')} />}
        <Checkbox {...bind('full')} />
        <Checkbox {...bind('partial')} />
      </div>
    </details>
  );
}
