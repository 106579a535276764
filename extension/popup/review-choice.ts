// Between the review form and the options of `dualbrain review`.
import type { ReviewOptions, Revisions } from '../../shared/popup-messages.ts';
import type { ReviewDraft } from './drafts.ts';

const TRUNKS = ['main', 'master', 'origin/main', 'origin/master'];

function scopeIn({ audit, document, staged, commit, since, base }: ReviewOptions): ReviewDraft['scope'] {
  if (audit) return 'audit';
  if (document !== undefined) return 'document';
  if (staged) return 'staged';
  if (commit) return 'commit';
  return since || base ? 'base' : 'uncommitted';
}

export function formFor(options: ReviewOptions): ReviewDraft {
  const { since, base, head = '', commit = '', path = [], focus = '', topic = '' } = options;
  const { reviewer = 'chatgpt', model = '', effort = '', audit = [], document = '' } = options;
  return {
    scope: scopeIn(options),
    audit: audit.join('\n'),
    document,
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

const linesOf = (text: string): string[] => text.match(/\S(?:.*\S)?/g) ?? [];

/** Nothing, while a branch lacks its base, an audit its paths or a document its text. */
export function optionsOf(form: ReviewDraft, revisions: Revisions): ReviewOptions | undefined {
  const { scope, reviewer, full, partial, isNewTopic } = form;
  const typed = (
    field: 'base' | 'head' | 'commit' | 'focus' | 'reply' | 'topic' | 'model' | 'effort' | 'document',
  ): string | undefined => form[field].trim() || undefined;
  const options = {
    focus: typed('focus'),
    reply: typed('reply'),
    topic: typed('topic'),
    model: typed('model'),
    effort: typed('effort'),
    path: linesOf(form.paths),
    reviewer,
    full,
    partial,
    isNewTopic,
  };
  if (scope === 'uncommitted') return options;
  const [audit, document] = [linesOf(form.audit), typed('document')];
  if (scope === 'audit') return audit.length > 0 ? { ...options, path: [], audit } : undefined;
  if (scope === 'document') return document ? { ...options, path: [], document } : undefined;
  if (scope === 'staged') return { ...options, staged: true };
  if (scope === 'commit') return { ...options, commit: typed('commit') ?? 'HEAD' };
  const [base, head] = [typed('base') ?? trunkOf(revisions), typed('head')];
  if (base === '') return undefined;
  return head || !form.withEdits ? { ...options, base, head } : { ...options, since: base };
}
