import { release } from 'node:os';
import { Failure } from '../../../shared/errors/index.ts';
import { VERSION } from '../../../shared/identity.ts';
import { chooseLink, requireBrowserOrLink } from '../../browser/links.ts';
import { outlinePage } from '../../models/chatgpt/inspect.ts';
import { writeAtomically } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { settingsFile } from '../../system/settings.ts';
import { firstError, type SetupReply } from '../changes.ts';
import { checkGates } from '../gates/gates.ts';
import { thisMachine } from '../machine.ts';
import { type Check, check, checkInTurn, type Hop } from './check.ts';
import { checkHost } from './host.ts';
import { checkAgents, checkCopy, checkLaunchers, checkManifests } from './installed.ts';
import { checkExtension, pageHops } from './page.ts';
import { checkCodex, checkGit } from './programs.ts';

/** `signal` is read only for the live message: reading it changes what Ctrl-C does. */
type DoctorCaller = { progress(stage: string): void; signal: AbortSignal };

export async function runDoctor(live: boolean, caller: DoctorCaller): Promise<SetupReply> {
  const machine = thisMachine();
  const page = pageHops();
  const roundTrip: Hop = [
    'round trip',
    async () => (await import('./live.ts')).checkRoundTrip(caller.signal, (stage) => caller.progress(stage)),
  ];
  const settings: Hop = ['settings', () => (settingsFile.read(), statePath('settings.json'))];
  const link: Hop = ['link', () => requireBrowserOrLink().then(() => 'Another machine lends its browser')];
  const toOwnBrowser: Hop[] = [
    ['program', () => checkCopy(machine)],
    settings,
    ['manifest', () => checkManifests(machine)],
    ['launcher', () => checkLaunchers(machine)],
    ['host', () => checkHost(machine)],
    ['extension', () => checkExtension(machine)],
  ];
  const isLinked = await chooseLink().catch(() => undefined);
  const byHand: Hop = ['tab', () => ({ remark: '`by_hand` is on, so the page was not opened.' })];
  const inPage = isByHand() ? [byHand] : [...page.hops, ...(live ? [roundTrip] : [])];
  const toChatGpt = [...(isLinked ? [settings, link] : toOwnBrowser), ...inPage];
  const others: Hop[] = [
    ['git', checkGit],
    ['codex', () => checkCodex(machine)],
    ['gates', () => checkGates(machine)],
    ['agents', () => checkAgents(machine)],
  ];
  const inTurn = checkInTurn(toChatGpt, (name) => caller.progress(`Checking the ${name}`));
  const checks = (await Promise.all([inTurn, ...others.map(check)])).flat();
  const error = firstError(checks);
  const json = { ok: !error, checks, probes: page.report()?.probes ?? [], error };
  return { json, text: describe(checks, live), exit: error ? 3 : 0 };
}

/** The hop `settings` reports a file that cannot be read. */
function isByHand(): boolean {
  try {
    return settingsFile.read().by_hand;
  } catch {
    return false;
  }
}

function describe(checks: Check[], live: boolean): string {
  const first = checks.find(({ error }) => error);
  const lines = checks.map((one) =>
    `  ${one.status.padEnd(7)}  ${one.name.padEnd(10)}  ${one === first ? '' : one.detail}`.trimEnd(),
  );
  const fine = live
    ? 'Everything works.'
    : 'Every hop works, and nothing was sent. `dualbrain doctor --live` also sends one small message.';
  return `${lines.join('\n')}\n\n${first ? `The first broken hop is "${first.name}" [${first.error?.code}]:\n${first.detail}` : fine}`;
}

/** For a bug report about a page that has changed. */
export async function writeReport(): Promise<SetupReply> {
  if (await chooseLink())
    throw new Failure('usage', "A link does not lend the page's structure.", "Run this on the browser's machine.");
  const report = `dualbrain ${VERSION}, Node ${process.versions.node}, ${process.platform} ${release()}\n\n${await outlinePage()}\n`;
  const path = statePath('page-report.txt');
  writeAtomically(path, report);
  const text = `Wrote the probes and the page's structure, with no text and no ids. Look it over, then attach it to a bug report:\n${path}`;
  return { json: { path, report }, text, exit: 0 };
}
