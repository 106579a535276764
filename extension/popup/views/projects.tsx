import type { ComponentChildren } from 'preact';
import type { ProjectChoice, ProjectRule } from '../../../shared/popup-messages.ts';
import { type Actor, useActor, useQuery } from '../calls.ts';
import { draft } from '../drafts.ts';
import { projectName } from '../format.ts';
import { t } from '../i18n.ts';
import { Button, IconButton, TextField } from './controls.tsx';
import { ErrorNotice, Notice, Page, Tag } from './layout.tsx';

const GRANTS = {
  approve: { approve: true },
  uploads: { uploads: true },
  archive: { archive: true },
  fullAccess: { full_access: true },
};

export function ProjectList(): ComponentChildren {
  const { value: projects, error } = useQuery('project choices', {});
  const roots = projects?.map(({ root }) => root) ?? [];
  return (
    <Page name="projects" isReady={projects !== undefined}>
      <AddProject />
      <ErrorNotice error={error} />
      <ul class="projects">
        {projects
          ?.toSorted((a, b) => a.root.localeCompare(b.root))
          .map((project) => (
            <ProjectCard key={project.root} project={project} name={projectName(project.root, roots)} />
          ))}
      </ul>
    </Page>
  );
}

export function AddProject(): ComponentChildren {
  const [dir = '', setDir] = draft('fields', 'newProject');
  const [, chooseProject] = draft('fields', 'workspace');
  const { act, isBusy, error } = useActor(dir);
  const isEmpty = dir.trim() === '';
  async function add(): Promise<void> {
    const added = !isEmpty && (await act('project add', { dir }));
    if (!added) return;
    setDir(undefined);
    chooseProject(added.root);
  }
  function onSubmit(event: Event): void {
    event.preventDefault();
    void add();
  }
  return (
    <form class="field" onSubmit={onSubmit}>
      <div class="inline">
        <TextField
          id="newProject"
          label={t('addProject')}
          placeholder="~/code/my-app"
          isCode
          value={dir}
          onChange={setDir}
        />
        <Button label={t('add')} isOff={isBusy || isEmpty} onPress={add} />
      </div>
      {error ? <ErrorNotice error={error} /> : <p class="hint">{t('addProjectHint')}</p>}
    </form>
  );
}

function ProjectCard({ project, name }: { project: ProjectChoice; name: string }): ComponentChildren {
  const { root, registered, isMissing } = project;
  const actor = useActor();
  const confirmation = {
    title: t('removeQuestion'),
    subject: root,
    consequence: t('removeConsequence'),
    yes: t('removeYes'),
  };
  const remove = (): unknown => actor.act('project remove', { dir: root }, confirmation);
  return (
    <li>
      <div class="name">
        <div>
          <h2>{name}</h2>
          <p class="path">{root}</p>
        </div>
        {registered ? (
          <IconButton icon="trash" label={t('removeProject')} onPress={remove} />
        ) : (
          <Tag label={t('fromRecentJobs')} />
        )}
      </div>
      {isMissing ? (
        <Notice>{t('error_workspace_missing')}</Notice>
      ) : (
        (Object.keys(GRANTS) as ProjectRule[]).map((rule) => <RuleSwitch project={project} rule={rule} actor={actor} />)
      )}
      <ErrorNotice error={actor.error} />
    </li>
  );
}

/** It shows what the host has stored, so it moves only once a change has been made. */
function RuleSwitch({
  project,
  rule,
  actor: { act },
}: {
  project: ProjectChoice;
  rule: ProjectRule;
  actor: Actor;
}): ComponentChildren {
  const dir = project.root;
  const isInherited = rule === 'approve' && project.inheritsApproval;
  // The host asks for it only in the direction that loosens the rule.
  const confirmation = {
    title: t(`${rule}Question`),
    subject: dir,
    consequence: t(`${rule}Consequence`),
    yes: t(`${rule}Yes`),
  };
  const toggle = (): unknown =>
    project[rule]
      ? act('project revoke', { dir, rule }, confirmation)
      : act('project add', { dir, ...GRANTS[rule] }, confirmation);
  return (
    <button
      class={`switch ${rule}`}
      role="switch"
      aria-checked={project[rule]}
      aria-disabled={isInherited}
      onClick={() => isInherited || toggle()}
    >
      <span>
        {t(`${rule}Rule`)}
        <span class="hint">{t(isInherited ? 'approveInherited' : `${rule}Hint`)}</span>
      </span>
    </button>
  );
}
