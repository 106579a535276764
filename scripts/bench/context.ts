// `review --dry-run` against the git commands that any reviewer needs.
import { execFileSync } from 'node:child_process';
import { CLI, createSandbox } from '../../test/support/sandbox.ts';
import { medians, milliseconds } from './measure.ts';
import { repositoryOf } from './repositories.ts';

const ROUNDS = 7;
const GOAL = 5;

type CommandLine = [program: string, ...args: string[]];

const REVIEW: CommandLine = [process.execPath, CLI, 'review', '--dry-run'];
const BASELINE: CommandLine[] = [
  ['git', 'status'],
  ['git', 'diff'],
  [process.execPath, '-e', ''],
];

export async function run(): Promise<void> {
  const sandbox = createSandbox();
  try {
    const { root } = repositoryOf(sandbox, 50_000, 120, 5);
    const execute = ([program, ...args]: CommandLine): unknown =>
      execFileSync(program, args, { cwd: root, env: sandbox.env, stdio: 'ignore' });
    const [baseline = NaN, ours = NaN] = await medians(
      ROUNDS,
      () => milliseconds(() => BASELINE.forEach(execute)),
      () => milliseconds(() => execute(REVIEW)),
    );
    console.log(`review --dry-run of 120 files in 50,000: ${ours.toFixed(0)} ms`);
    console.log(`git status + git diff + one Node start: ${baseline.toFixed(0)} ms`);
    console.log(`That is ${(ours / baseline).toFixed(1)} times. The goal is under ${GOAL}.`);
  } finally {
    sandbox.dispose();
  }
}
