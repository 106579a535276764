import type { ProjectChoice } from '../../../shared/popup-messages.ts';
import { act, errorAt } from '../actions.ts';
import { h, type View } from '../dom.ts';
import { boundTo, draft, edit } from '../draft.ts';
import { folderName } from '../format.ts';
import { t } from '../i18n.ts';
import { query } from '../query.ts';
import type { Question } from './confirm.ts';
import { button, errorNotice, iconButton, page, prose } from './parts.ts';

type Rule = 'approve' | 'fullAccess';

export const loadProjects = query('project choices');

export function projectList(): View {
  const { value: projects = [], error } = loadProjects({});
  return page('projects', [
    addProjectForm(),
    errorNotice(error),
    h('ul.projects', {}, ...projects.toSorted(byRoot).map(projectCard)),
  ]);
}

const byRoot = (a: ProjectChoice, b: ProjectChoice): number => a.root.localeCompare(b.root);

export function addProjectForm(): View {
  const isEmpty = draft.newProject.trim() === '';
  async function add(): Promise<void> {
    const added = await act('add', 'project add', { dir: draft.newProject });
    if (added) edit({ newProject: '', workspace: added.root });
  }
  const path = h('input', {
    ...boundTo('newProject'),
    placeholder: '~/code/my-app',
    spellcheck: false,
    autocomplete: 'off',
  });
  return h(
    'form.field',
    {
      onsubmit: (event: Event) => {
        event.preventDefault();
        if (!isEmpty) void add();
      },
    },
    h('label', { htmlFor: 'newProject' }, t('addProject')),
    h('div.inline', {}, path, button(t('add'), add, { place: 'add', isOff: isEmpty })),
    errorNotice(errorAt('add')) || h('p.hint', {}, ...prose(t('addProjectHint'))),
  );
}

function projectCard(project: ProjectChoice): View {
  const { root, registered } = project;
  const remove = (): void => void act(root, 'project remove', { dir: root }, question('approve', root));
  return h(
    'li',
    { key: root },
    h(
      'div.name',
      {},
      h('div', {}, h('h2', {}, folderName(root)), h('p.path', {}, root)),
      registered ? iconButton('trash', t('removeProject'), remove) : h('span.tag.quiet', {}, t('fromRecentJobs')),
    ),
    ruleSwitch(project, 'approve'),
    ruleSwitch(project, 'fullAccess'),
    errorNotice(errorAt(root)),
  );
}

/** It shows what the host has stored, so it moves only once a change has been made. */
function ruleSwitch(project: ProjectChoice, rule: Rule): View {
  const dir = project.root;
  const grant = rule === 'approve' ? { approve: true } : { full_access: true };
  const isInherited = rule === 'approve' && project.inheritsApproval;
  const toggle = (): unknown =>
    project[rule]
      ? act(dir, 'project revoke', { dir, rule }, question(rule, dir))
      : act(dir, 'project add', { dir, ...grant }, question(rule, dir));
  return h(
    `button.switch.${rule}`,
    {
      role: 'switch',
      ariaChecked: String(project[rule]),
      ariaDisabled: String(isInherited),
      onclick: isInherited ? null : toggle,
    },
    h('span', {}, t(`${rule}Rule`), h('span.hint', {}, t(isInherited ? 'approveInherited' : `${rule}Hint`))),
  );
}

/** For the direction that loosens the rule. */
function question(rule: Rule, subject: string): Question {
  return { title: t(`${rule}Question`), subject, consequence: t(`${rule}Consequence`), yes: t(`${rule}Yes`) };
}
