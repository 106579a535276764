import { isLive } from '../../../shared/job.ts';
import { overview } from '../background-link.ts';
import { type Child, h, type View } from '../dom.ts';
import { draft, edit, type Tab } from '../draft.ts';
import { t } from '../i18n.ts';
import { brokenHop } from './broken-hop.ts';
import { jobList } from './job-list.ts';
import { jobView } from './job-view.ts';
import { loading, page } from './parts.ts';
import { projectList } from './projects.ts';
import { reviewForm } from './review-form.ts';

const TABS: Record<Tab, () => View> = {
  jobs: () => (draft.openJob ? jobView(draft.openJob) : jobList()),
  review: reviewForm,
  projects: projectList,
};

export function app(): Child[] {
  const broken = brokenHop();
  const brand = h('h1', {}, h('img', { src: `${location.origin}/icons/icon-48.png`, alt: '' }), 'dualbrain');
  const tabs = h('nav', {}, ...(Object.keys(TABS) as Tab[]).map(tabButton));
  return [
    h('header', {}, brand, !broken && tabs),
    broken ?? (overview.jobs ? TABS[draft.tab]() : page('connecting', [loading(t('connecting'))])),
  ];
}

function tabButton(tab: Tab): View {
  const onclick = (): void => edit({ tab, openJob: null, showsMessage: false });
  const props = { id: `tab-${tab}`, ariaCurrent: String(draft.tab === tab), onclick };
  return h('button', props, t(`tab_${tab}`), tab === 'jobs' && jobCount());
}

function jobCount(): Child {
  const { jobs = [], attention } = overview;
  if (attention.length > 0) return h('span.count.warn', {}, String(attention.length));
  const live = jobs.filter(({ state }) => isLive(state)).length;
  return live > 0 && h('span.count.busy', {}, String(live));
}
