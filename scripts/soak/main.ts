// Runs many jobs against the stand-in, each with a random fault at a random step, and counts how they end.
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import type { Job } from '../../shared/job.ts';
import { ask } from '../../test/browser/asking.ts';
import { runWithFault } from '../../test/browser/faults.ts';
import { DEFAULT_ACCOUNT, NEW_CHAT } from '../../test/stand-in/index.ts';
import type { Rig } from '../../test/support/browser.ts';
import { LONG_SCENARIOS, runScenario } from './long-scenarios.ts';
import { untilRecovered, withRig } from './rigs.ts';
import { sweep } from './sweep.ts';
import { summarise, type Ending, endingOf } from './tally.ts';
import { describePage, drawTrials, type SoakTrial } from './trials.ts';

const STUCK_MS = 5 * 60_000;

const options = new Command('soak')
  .option('--jobs <count>', 'jobs to run', Number, 500)
  .option('--seed <number>', 'decides the faults, steps, pages and prompts', Number, 1)
  .option('--browsers <count>', 'browsers that run side by side, each with one job at a time', Number, 4)
  .option('--no-long', 'leave out the scenarios that take minutes')
  .option('--sweep', 'instead, hold one dialogue on each changed page, with no fault')
  .parse()
  .opts<{ jobs: number; seed: number; browsers: number; long: boolean; sweep?: boolean }>();

await import('../build.mjs' as string);
// Each browser adds an exit listener.
process.setMaxListeners(0);

if (options.sweep) process.exit((await sweep(options.seed, options.browsers)) ? 0 : 1);

const waiting = [...drawTrials(options.jobs, options.seed).entries()];
const endings: Ending[] = [];

async function runTrial(rig: Rig, trial: SoakTrial, index: number): Promise<[Ending, string?]> {
  const args = trial.continuesTopic ? ['--topic', `topic-${index}`] : [];
  rig.site.reset(trial.page);
  // With a gap between sends, one of two jobs waits in a tab that has already loaded.
  rig.configure({ send_gap_seconds: trial.fault === 'other job cancelled' ? 3 : 0 });
  if (trial.continuesTopic) await ask(rig, 'An earlier question', ...args);
  const composer = rig.site.messages[0]?.chatId ?? NEW_CHAT;
  rig.site.reset(trial.page);
  if (trial.draft) rig.site.drafts.set(composer, trial.draft);

  const outcome = await Promise.race([
    runWithFault(rig, { ...trial, args: trial.effort ? [...args, '--effort', trial.effort] : args }),
    sleep(STUCK_MS, undefined, { ref: false }),
  ]);
  if (!outcome) return ['stuck', await latestJob(rig)];
  const ending = endingOf(trial, outcome, rig.site);
  const detail = outcome.last.error?.message;
  if (trial.effort && (await leavesEffort(rig))) return ['wrong effort', detail];
  if (trial.draft && (await losesDraft(rig, composer, trial.draft))) return ['draft lost', detail];
  return [ending, detail];
}

/** What a fault kept one job from putting back, the next job must. */
async function losesDraft(rig: Rig, composer: string, draft: string): Promise<boolean> {
  // One design's editor saves a line break after the text.
  const isBack = (): boolean => rig.site.drafts.get(composer)?.trimEnd() === draft;
  if (isBack()) return false;
  await untilRecovered(rig);
  await ask(rig, 'The next question');
  return !isBack();
}

/** Whether the next job, which names no effort, is sent with another than the person's. */
async function leavesEffort(rig: Rig): Promise<boolean> {
  if (rig.site.account.effort === DEFAULT_ACCOUNT.effort) return false;
  await untilRecovered(rig);
  await ask(rig, 'The next question');
  return rig.site.messages.at(-1)?.effort !== DEFAULT_ACCOUNT.effort;
}

async function latestJob({ sandbox }: Rig): Promise<string> {
  const [job] = (await sandbox.json(['jobs', '--limit', '1'])).value as Job[];
  return `The job is ${job?.state}, at "${job?.stage}"`;
}

/** A fault hits a whole browser, so jobs that run side by side each have their own. */
async function runTrials(rig: Rig): Promise<void> {
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const [index, trial] = next;
    const started = performance.now();
    const [ending, detail = ''] = await runTrial(rig, trial, index).catch(
      async (error: unknown) => ['stuck', `${await latestJob(rig)}. ${String(error)}`] as const,
    );
    endings.push(ending);
    const seconds = ((performance.now() - started) / 1000).toFixed(0);
    console.log(
      `${index} ${describePage(trial.page)}, ${trial.fault} when ${trial.step}${trial.draft ? ', with a draft' : ''}: ${ending} (${seconds} s, ${rig.site.messages.length} received) ${detail}`,
    );
    if (ending === 'stuck') return;
    await untilRecovered(rig);
  }
}

/** A browser that got stuck is replaced, so that it does not fail the jobs after it too. */
async function runBrowsers(): Promise<void> {
  while (waiting.length > 0) await withRig({ debug: true }, runTrials);
}

const scenarios = options.long ? LONG_SCENARIOS : [];
const browsers = Array.from({ length: Math.min(options.browsers, options.jobs) }, runBrowsers);
const [problems] = await Promise.all([Promise.all(scenarios.map(runScenario)), ...browsers]);

const { lines, passed } = endings.length > 0 ? summarise(endings) : { lines: [], passed: true };
console.log(`\nSeed ${options.seed}\n${lines.join('\n')}`);
scenarios.forEach(({ name }, index) =>
  console.log(problems[index] ? `FAILED: ${name}: ${problems[index]}` : `passed: ${name}`),
);
process.exit(passed && !problems.some(Boolean) ? 0 : 1);
