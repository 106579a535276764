// Between the review form and the options of `dualbrain review`.
import type { ReviewOptions, Revisions } from '../../shared/popup-messages.ts';
import type { ReviewDraft } from './drafts.ts';

const TRUNKS = ['main', 'master', 'origin/main', 'origin/master'];

export function formFor(options: ReviewOptions): ReviewDraft {
  const { staged, since, base, head = '', commit = '', path = [], focus = '', topic = '' } = options;
  const { reviewer = 'chatgpt', model = '', effort = '' } = options;
  return {
    scope: staged ? 'staged' : commit ? 'commit' : since || base ? 'base' : 'uncommitted',
    base: since ?? base ?? '',
    withEdits: !base,
    paths: path.join('\n'),
    head,
    commit,
    focus,
    topic,
    reviewer,
    model,
    effort,
    reply: '',
    isNewTopic: false,
    full: false,
    partial: false,
  };
}

/** What an empty base stands for. */
export const trunkOf = ({ branches }: Revisions): string => TRUNKS.find((name) => branches.includes(name)) ?? '';

/** Nothing, while a branch lacks its base. */
export function optionsOf(form: ReviewDraft, revisions: Revisions): ReviewOptions | undefined {
  const { scope, reviewer, full, partial, isNewTopic } = form;
  const typed = (
    field: 'base' | 'head' | 'commit' | 'focus' | 'reply' | 'topic' | 'model' | 'effort',
  ): string | undefined => form[field].trim() || undefined;
  const options = {
    focus: typed('focus'),
    reply: typed('reply'),
    topic: typed('topic'),
    model: typed('model'),
    effort: typed('effort'),
    path: form.paths.match(/\S(?:.*\S)?/g) ?? [],
    reviewer,
    full,
    partial,
    isNewTopic,
  };
  if (scope === 'uncommitted') return options;
  if (scope === 'staged') return { ...options, staged: true };
  if (scope === 'commit') return { ...options, commit: typed('commit') ?? 'HEAD' };
  const [base, head] = [typed('base') ?? trunkOf(revisions), typed('head')];
  if (base === '') return undefined;
  return head || !form.withEdits ? { ...options, base, head } : { ...options, since: base };
}
