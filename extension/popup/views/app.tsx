import type { ComponentChildren } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { isLive } from '../../../shared/job.ts';
import { isBroken, needsAttention } from '../../../shared/popup-messages.ts';
import { overview } from '../background-link.ts';
import { t } from '../i18n.ts';
import { go, isRoomy, openInTab, route, SECTIONS } from '../route.ts';
import { IconButton } from './controls.tsx';
import { Dialog } from './dialog.tsx';
import { JobList } from './job-list.tsx';
import { JobPage } from './job-page.tsx';
import { ErrorNotice, Loading, Page } from './layout.tsx';
import { BrokenHost, SilentWorker } from './not-connected.tsx';
import { ProjectList } from './projects.tsx';
import { NewReview } from './review-form.tsx';

export function App(): ComponentChildren {
  const { host, jobs } = overview.value ?? {};
  const { section, job } = route.value;
  const hasNoHost = host !== undefined && isBroken(host);
  return (
    <>
      <header>
        <h1>
          <img src="/icons/icon-48.png" alt="" />
          dualbrain
        </h1>
        {!hasNoHost && <Navigation />}
      </header>
      {!host ? (
        <SilentWorker />
      ) : hasNoHost ? (
        <BrokenHost host={host} />
      ) : jobs ? (
        <CurrentPage key={`${section} ${job}`} />
      ) : (
        <Page name="connecting" isReady={false}>
          <Loading label={t('connecting')} />
        </Page>
      )}
      <Dialog />
    </>
  );
}

function CurrentPage(): ComponentChildren {
  // A linked machine may answer with anything, and the popup would open on the same page again.
  const [fault] = useErrorBoundary() as [unknown, unknown];
  const { section, job } = route.value;
  if (fault instanceof Error)
    return (
      <Page name="fault">
        <ErrorNotice error={{ code: 'internal', message: fault.message }} />
      </Page>
    );
  if (section === 'review') return <NewReview />;
  if (section === 'projects') return <ProjectList />;
  return job ? <JobPage id={job} /> : <JobList />;
}

function Navigation(): ComponentChildren {
  return (
    <nav>
      {SECTIONS.map((section) => (
        <button
          id={`tab-${section}`}
          class="tab"
          aria-current={route.value.section === section}
          onClick={() => go({ section })}
        >
          {t(`tab_${section}`)}
          {section === 'jobs' && <JobCount />}
        </button>
      ))}
      {!isRoomy && <IconButton icon="expand" label={t('openInTab')} onPress={openInTab} />}
    </nav>
  );
}

function JobCount(): ComponentChildren {
  const { jobs = [], requests = [] } = overview.value ?? {};
  const waiting = jobs.filter(needsAttention).length + requests.length;
  const live = jobs.filter(({ state }) => isLive(state)).length;
  return waiting + live > 0 && <span class={`count ${waiting > 0 ? 'warn' : 'busy'}`}>{waiting || live}</span>;
}
