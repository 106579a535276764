// Tells the person when a long job has ended, or when something needs them. A notification may show on a locked or
// shared screen, so it names only the project and the topic: a job's title can hold code.
import browser from 'webextension-polyfill';
import { isLive } from '../../shared/job.ts';
import { type Board, type JobSummary, needsAttention } from '../../shared/popup-messages.ts';
import { LONG_JOB_MS } from '../../shared/stages.ts';

type Notice = { title: string; message: string };

const REQUEST = 'request:';

/** What the last board showed. It outlasts the host, so that a new one repeats nothing. */
let wasLive = new Set<string>();
let wasWaiting = new Set<string>();

const say = (key: string): string => browser.i18n.getMessage(key);
const folderName = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';

export function openOnClick(): void {
  browser.notifications.onClicked.addListener((id) => void open(id));
}

async function open(id: string): Promise<void> {
  const job = id.startsWith(REQUEST) ? '' : id;
  const tab = await browser.tabs.create({ url: `/popup/index.html?tab#${job}` });
  if (tab.windowId !== undefined) await browser.windows.update(tab.windowId, { focused: true });
  await browser.notifications.clear(id);
}

export function notifyOf({ jobs, requests, notifies, error }: Board): void {
  if (error) return;
  const live = jobs.filter((job) => isLive(job.state));
  const waiting = new Map<string, Notice>([
    ...live.filter(needsAttention).map((job) => [job.id, noticeFor(job)] as const),
    ...requests.map(
      ({ root }) => [REQUEST + root, { title: say('noticeRequest'), message: folderName(root) }] as const,
    ),
  ]);
  const ended = jobs.filter((job) => wasLive.has(job.id) && !isLive(job.state) && isWorthTelling(job));

  for (const id of wasWaiting) if (!waiting.has(id)) void browser.notifications.clear(id);
  if (notifies) {
    for (const [id, notice] of waiting) if (!wasWaiting.has(id)) show(id, notice);
    for (const job of ended) show(job.id, noticeFor(job));
  }
  wasLive = new Set(live.map(({ id }) => id));
  wasWaiting = new Set(waiting.keys());
}

/** Whoever stopped a job knows that it has ended. */
function isWorthTelling(job: JobSummary): boolean {
  const isLong = Date.parse(job.updatedAt) - Date.parse(job.createdAt) > LONG_JOB_MS;
  return needsAttention(job) || (isLong && job.state !== 'cancelled');
}

function noticeFor(job: JobSummary): Notice {
  const place = [job.machine, folderName(job.workspace), job.topic].filter(Boolean).join(' · ');
  return { title: `${say(`kind_${job.kind}`)}: ${say(statusKey(job))}`, message: place };
}

function statusKey({ state, verdict, incomplete }: JobSummary): string {
  if (isLive(state)) return 'noticeWaiting';
  if (state !== 'completed') return `state_${state}`;
  if (incomplete) return 'cutOff';
  return verdict ? `verdict_${verdict}` : 'state_completed';
}

function show(id: string, notice: Notice): void {
  const iconUrl = browser.runtime.getURL('icons/icon-128.png');
  void browser.notifications.create(id, { type: 'basic', iconUrl, ...notice });
}
