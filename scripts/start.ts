// `npm start -- [FOLDER] [OPTIONS]`: from a fresh clone to a first review.
import { spawnSync, type SpawnSyncReturns, type StdioOptions } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { Command } from 'commander';
import { awaitBrowser, chooseBrowser } from '../native-host/browser/browsers.ts';
import { awaitRegistration, type Browser, knownBrowsers } from '../native-host/browser/registry.ts';
import { readInstall } from '../native-host/setup/record.ts';
import type { ErrorInfo } from '../shared/errors/index.ts';

const WAIT_MINUTES = 15;
const RELOAD_MS = 10_000;
const root = join(import.meta.dirname, '..');

const program = new Command('npm start --')
  .description('Build and set up dualbrain, then review a repository.')
  .argument('[folder]', 'The repository (default: the one that npm was started in)', '.')
  .option('--user-data-dir <dir>', 'As for `dualbrain setup`')
  .option('--agents <list>', 'As for `dualbrain setup`')
  .option('--notify', 'As for `dualbrain setup`')
  .option('--staged', 'As for `dualbrain review`')
  .option('--base <ref>', 'As for `dualbrain review`')
  .option('--commit <ref>', 'As for `dualbrain review`')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();

/** The options that were given, of those that belong to one command. */
function optionsOf(command: string): string[] {
  return program.options.flatMap((option) => {
    const value = program.getOptionValue(option.attributeName()) as string | true | undefined;
    if (value === undefined || !option.description.includes(command)) return [];
    return value === true ? `--${option.name()}` : `--${option.name()}=${value}`;
  });
}

function dualbrain(args: string[], stdio: StdioOptions = 'inherit'): SpawnSyncReturns<string> {
  // npm puts this project's own tools first on PATH, where its Codex would hide the user's.
  const PATH = process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.endsWith(join('node_modules', '.bin')))
    .join(delimiter);
  const options = { cwd: process.env.INIT_CWD, env: { ...process.env, PATH }, stdio, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, [join(root, 'dist/cli.js'), ...args], options);
}

function stop(status: number | null, message: string): never {
  console.error(`\n${message}`);
  process.exit(status ?? 3);
}

/** What a command would print with `--json`, if it did nothing. */
function preview(args: string[]): { changes?: unknown; error?: ErrorInfo | null } {
  return JSON.parse(dualbrain([...args, '--dry-run', '--json'], 'pipe').stdout) as object;
}

function setUp(): void {
  const args = ['setup', ...optionsOf('setup')];
  const { status } = dualbrain(args);
  // One agent's config that was refused does not stand in the way of a review.
  if (status === 0 || (status === 2 && preview(args).changes)) return;
  stop(status, 'Mend that, then run `npm start` again.');
}

/** After an upgrade, the extension takes a moment to reload. */
async function connectedBrowser(): Promise<Browser | undefined> {
  const browser = await chooseBrowser();
  return browser && ((await awaitBrowser(browser.id, RELOAD_MS)) ?? browser);
}

async function awaitExtension(): Promise<void> {
  if (await connectedBrowser()) return;
  console.log(
    `\nWaiting for the extension${knownBrowsers().length > 0 ? ': start your browser, if it is closed' : ''}…`,
  );
  if (await awaitRegistration(connectedBrowser, WAIT_MINUTES * 60_000)) return;
  stop(dualbrain(['doctor']).status, `The extension did not connect within ${WAIT_MINUTES} minutes.`);
}

function proveOnce(): void {
  if (readInstall()?.proven) return;
  console.log('\nChecking each hop, with one small test message…');
  dualbrain(['doctor', '--live']);
  // Not by the exit status: a fault in an agent's config fails `doctor` too, and has no bearing on this review.
  if (!readInstall()?.proven) stop(3, 'None of your code was sent. Follow the fix above, then run `npm start` again.');
}

const scope = optionsOf('review');
const reviewArgs = ['review', `--workspace=${program.processedArgs[0]}`, ...scope];

/** A mistyped folder should not show only after the set-up and a test message. */
function checkFolder(): void {
  const code = preview(reviewArgs).error?.code;
  if (code === 'bad_workspace' || code === 'not_a_repository')
    stop(
      2,
      `${program.processedArgs[0]} is not in a git repository that can be reviewed. Name one: npm start -- FOLDER`,
    );
}

function review(): number {
  const isClean = scope.length === 0 && preview(reviewArgs).error?.code === 'nothing_to_review';
  console.log(isClean ? '\nNothing is uncommitted, so this reviews the last commit…' : '\nReviewing…');
  return dualbrain(isClean ? [...reviewArgs, '--commit=HEAD'] : reviewArgs).status ?? 3;
}

console.log('Building…');
const build = spawnSync(process.execPath, [join(root, 'scripts/build.mjs')], { encoding: 'utf8' });
if (build.status !== 0) stop(3, build.stdout + build.stderr);
checkFolder();
setUp();
await awaitExtension();
proveOnce();
process.exitCode = review();
