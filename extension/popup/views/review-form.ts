import type { ProjectChoice, ReviewChoice, Revisions } from '../../../shared/popup-messages.ts';
import { type Child, h, type View } from '../dom.ts';
import { boundTo, draft, edit, type Scope } from '../draft.ts';
import { folderName } from '../format.ts';
import { t } from '../i18n.ts';
import { query } from '../query.ts';
import { emptyState, errorNotice, icon, loading, page } from './parts.ts';
import { previewPage } from './preview.ts';
import { addProjectForm, loadProjects } from './projects.ts';

const SCOPES: Scope[] = ['uncommitted', 'staged', 'base', 'commit'];
const TRUNKS = ['main', 'master', 'origin/main', 'origin/master'];

const loadRevisions = query('revisions');

export function reviewForm(): View {
  const { value: projects, error } = loadProjects({});
  if (!projects) return page('review', [errorNotice(error) || loading(t('loading'))]);
  const workspace = (projects.find(({ root }) => root === draft.workspace) ?? projects[0])?.root;
  if (!workspace) {
    const emblem = h('div.emblem.busy', {}, icon('folder'));
    return page('no-project', [emptyState(emblem, t('noProjectTitle'), t('noProjectText'), addProjectForm())]);
  }
  // A note that is half written must not pass to another project when an agent works there.
  if (workspace !== draft.workspace) edit({ workspace });
  const focus = h('textarea', { ...boundTo('focus'), rows: 2, placeholder: t('focusExample') });
  return previewPage(choiceIn(workspace), [
    projectField(projects, workspace),
    h(
      'div.field',
      {},
      h('fieldset.segments', { ariaLabel: t('scope') }, ...SCOPES.map(scopeOption)),
      refField(workspace),
    ),
    h('div.field', {}, h('label', { htmlFor: 'focus' }, t('focus')), focus),
  ]);
}

/** Nothing, while the scope lacks its revision. */
function choiceIn(workspace: string): ReviewChoice | undefined {
  const { scope } = draft;
  const choice = { workspace, focus: draft.focus.trim() || undefined };
  if (scope === 'uncommitted') return choice;
  if (scope === 'staged') return { ...choice, staged: true };
  const ref = draft[scope].trim() || usualRef(scope, workspace);
  return ref === '' ? undefined : { ...choice, [scope]: ref };
}

/** What an empty field stands for. */
function usualRef(scope: 'base' | 'commit', workspace: string): string {
  if (scope === 'commit') return 'HEAD';
  const { branches } = revisionsIn(workspace);
  return TRUNKS.find((name) => branches.includes(name)) ?? '';
}

function revisionsIn(workspace: string): Revisions {
  return loadRevisions({ workspace }, workspace).value ?? { branches: [], commits: [] };
}

function projectField(projects: ProjectChoice[], workspace: string): View {
  const names = projects.map(({ root }) => folderName(root));
  const options = projects.map(({ root }) => {
    const isAmbiguous = names.indexOf(folderName(root)) !== names.lastIndexOf(folderName(root));
    return h('option', { key: root, value: root }, isAmbiguous ? root : folderName(root));
  });
  const select = h('select', { ...boundTo('workspace'), title: workspace }, ...options);
  return h('div.field', {}, h('label', { htmlFor: 'workspace' }, t('project')), select);
}

function scopeOption(scope: Scope): View {
  const props = { type: 'radio', name: 'scope', value: scope, checked: draft.scope === scope };
  return h('label', {}, h('input', { ...props, onchange: () => edit({ scope }) }), t(`scope_${scope}`));
}

function refField(workspace: string): Child {
  const { scope } = draft;
  if (scope !== 'base' && scope !== 'commit') return false;
  const { branches, commits } = revisionsIn(workspace);
  const options =
    scope === 'base'
      ? branches.map((value) => h('option', { value }))
      : commits.map(({ id, subject }) => h('option', { value: id }, subject));
  return h(
    'div.inline',
    { key: scope },
    h('label', { htmlFor: scope }, t(`ref_${scope}`)),
    h('input', {
      ...boundTo(scope),
      list: 'revisions',
      placeholder: usualRef(scope, workspace),
      spellcheck: false,
      autocomplete: 'off',
    }),
    h('datalist', { id: 'revisions' }, ...options),
  );
}
