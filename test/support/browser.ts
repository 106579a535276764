import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import { readText } from '../../native-host/system/files.ts';
import type { Settings } from '../../native-host/system/settings.ts';
import { FORMAT } from '../../native-host/system/stored.ts';
import { EXTENSION_ID } from '../../shared/identity.ts';
import { isLive, type Job } from '../../shared/job.ts';
import { serve, Site, type PageOptions } from '../stand-in/index.ts';
import { launchChromium, type Chromium } from './chromium.ts';
import { createSandbox, DIST, type Sandbox } from './sandbox.ts';

const CONNECT_TIMEOUT_MS = 90_000;

export type BrowserOptions = {
  /** Opens a debugging pipe, for `browser.puppeteer`. Without it Chromium has no debugging port or pipe. */
  debug?: boolean;
  /** The extension's folder, whole or from the profile's, or false for none. */
  extension?: string | false;
  /** False does not run `dualbrain setup` for this profile. */
  register?: boolean;
  /** False does not wait for the extension to reach the host. */
  connect?: boolean;
  flags?: string[];
};

export type RigOptions = BrowserOptions & { page?: Partial<PageOptions>; settings?: Partial<Settings> };

export type RigBrowser = {
  /** The user data folder. */
  profile: string;
  readonly pid: number;
  /** Needs `debug`. A restart gives a new one. */
  readonly puppeteer: Browser;
  /** As a crash does. */
  kill(): Promise<unknown>;
  /** As a person does. */
  quit(): Promise<unknown>;
  /** Quits if it still runs, and starts again with the same profile. */
  restart(): Promise<void>;
};

export type Rig = {
  sandbox: Sandbox;
  site: Site;
  browser: RigBrowser;
  /** Starts another browser, with a profile of its own. */
  addBrowser(options?: BrowserOptions): Promise<RigBrowser>;
  /** Changes dualbrain's settings. */
  configure(settings: Partial<Settings>): void;
  /** Cancels live jobs, and puts the site and the settings back to how the rig started, plus `page`. */
  reset(page?: Partial<PageOptions>): Promise<void>;
  stop(): Promise<void>;
};

async function setUp(sandbox: Sandbox, profile: string): Promise<void> {
  const { status, stdout, stderr } = await sandbox.run(['setup', '--user-data-dir', profile, '--agents', 'none']);
  if (status !== 0) throw new Error(`dualbrain setup failed:\n${stdout}${stderr}`);
}

/** As for anyone who loaded the extension unpacked. Without it, an extension that reloads itself is disabled. */
function turnOnDeveloperMode(profile: string): void {
  mkdirSync(join(profile, 'Default'), { recursive: true });
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify({ extensions: { ui: { developer_mode: true } } }));
}

/**
 * An extension that has reloaded itself is recorded as unpacked, as a person's is. `--load-extension` would then load it
 * a second time, which now and then leaves it with no service worker.
 */
function loadsByItself(profile: string): boolean {
  const UNPACKED = 4;
  return ['Preferences', 'Secure Preferences'].some((name) => {
    const preferences = JSON.parse(readText(join(profile, 'Default', name)) ?? '{}');
    return preferences.extensions?.settings?.[EXTENSION_ID]?.location === UNPACKED;
  });
}

async function connectedProfiles(sandbox: Sandbox): Promise<string[]> {
  return ((await sandbox.json(['status'])).value as { browser: { profiles: string[] } }).browser.profiles;
}

async function untilConnected(sandbox: Sandbox, chromium: Chromium, others: string[]): Promise<void> {
  let log: string | undefined;
  void chromium.closed.then((text) => (log = text));
  for (const deadline = Date.now() + CONNECT_TIMEOUT_MS; Date.now() < deadline; await sleep(200)) {
    if (log !== undefined) throw new Error(`Chromium exited:\n${log}`);
    if ((await connectedProfiles(sandbox)).some((id) => !others.includes(id))) return;
  }
  const hosts = sandbox.processes('native').length;
  await chromium.end('SIGKILL');
  throw new Error(
    `The extension did not reach the host, of which ${hosts} ran. Chromium wrote:\n${await chromium.closed}`,
  );
}

async function startBrowser(sandbox: Sandbox, profile: string, options: BrowserOptions): Promise<RigBrowser> {
  const {
    debug,
    extension = join(DIST, 'extension'),
    register = true,
    connect = register && extension !== false,
  } = options;
  const flags = [`--user-data-dir=${profile}`, ...(options.flags ?? [])];
  let chromium: Chromium;
  let puppeteer: Browser | undefined;
  async function start(): Promise<void> {
    const others = connect ? await connectedProfiles(sandbox) : [];
    const load = extension && !loadsByItself(profile) ? [`--load-extension=${resolve(profile, extension)}`] : [];
    // Chromium leaves files in the temporary folder when it is killed.
    chromium = await launchChromium([...flags, ...load], { ...sandbox.env, TMPDIR: sandbox.dir }, debug);
    if (connect) await untilConnected(sandbox, chromium, others);
    // Last, since a service worker that starts under a debugger may wait for it.
    if (debug) puppeteer = await chromium.attach();
  }
  async function restart(): Promise<void> {
    await chromium.end('SIGTERM');
    await start();
  }
  turnOnDeveloperMode(profile);
  if (register) await setUp(sandbox, profile);
  await start();
  return {
    profile,
    get pid() {
      return chromium.pid;
    },
    get puppeteer() {
      if (!puppeteer) throw new Error('Start the rig with `debug: true` to use Puppeteer.');
      return puppeteer;
    },
    kill: () => chromium.end('SIGKILL'),
    quit: () => chromium.end('SIGTERM'),
    restart,
  };
}

/** Workers are detached, so they would outlive the test. */
export async function cancelLiveJobs(sandbox: Sandbox): Promise<void> {
  const { value } = await sandbox.json(['jobs', '--limit', '1000']);
  // A test may have left the state folder unreadable.
  const jobs = Array.isArray(value) ? (value as Job[]) : [];
  await Promise.all(jobs.filter(({ state }) => isLive(state)).map(({ id }) => sandbox.run(['cancel', id])));
}

/** A throwaway user whose headless Chromium has the built extension, and the stand-in as https://chatgpt.com. */
export async function startRig(options: RigOptions = {}): Promise<Rig> {
  const sandbox = createSandbox();
  const site = new Site(options.page);
  const server = await serve(site);
  const browsers: RigBrowser[] = [];
  const settingsPath = join(sandbox.state, 'settings.json');
  const firstSettings = { format: FORMAT, send_gap_seconds: 0, ...options.settings };
  const writeSettings = (settings: object): void => writeFileSync(settingsPath, JSON.stringify(settings));

  async function addBrowser(own: BrowserOptions = {}): Promise<RigBrowser> {
    const profile = join(sandbox.dir, `profile-${browsers.length}`);
    browsers.push(await startBrowser(sandbox, profile, { ...own, flags: [...server.flags, ...(own.flags ?? [])] }));
    return browsers.at(-1)!;
  }

  async function stop(): Promise<void> {
    try {
      await cancelLiveJobs(sandbox);
    } finally {
      await Promise.all(browsers.map((browser) => browser.kill()));
      server.close();
      sandbox.dispose();
    }
  }

  mkdirSync(sandbox.state, { recursive: true, mode: 0o700 });
  writeSettings(firstSettings);
  const browser = await addBrowser(options).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return {
    sandbox,
    site,
    browser,
    addBrowser,
    stop,
    configure: (settings) => writeSettings({ ...JSON.parse(readFileSync(settingsPath, 'utf8')), ...settings }),
    async reset(page) {
      await cancelLiveJobs(sandbox);
      writeSettings(firstSettings);
      site.reset(page);
    },
  };
}
