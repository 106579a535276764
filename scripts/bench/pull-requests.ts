// `review --pr` at the usual and at ten times that size, with the real `gh` against the stand-in for GitHub.
import { spawnSync } from 'node:child_process';
import { REPOSITORY_URL, serveGitHub } from '../../test/agents/github.ts';
import { approve } from '../../test/review/replies.ts';
import { NO_DELAYS } from '../../test/stand-in/index.ts';
import { type Rig, startRig } from '../../test/support/browser.ts';
import { runInTerminal } from '../../test/support/terminal.ts';
import { cell, type Cost, costOf, forgetReviews, milliseconds } from './measure.ts';
import { repositoryOf } from './repositories.ts';

/** What GitHub gives for `per_page=100`. */
const PAGE_SIZE = 100;

export async function run(rounds: number): Promise<void> {
  if (spawnSync('gh', ['--version']).status !== 0) return console.log('Skipped: `gh` is not installed.');
  const rig = await startRig({ page: NO_DELAYS });
  try {
    rig.site.replyAlways(approve);
    console.log('In a repository of 5,000 files, with 20 new lines in each changed file.\n');
    console.log('| Changed files | Fetch and dry run | Review | Messages | `--post` |\n|---:|---:|---:|---:|---:|');
    for (const files of [10, 100]) console.log(`| ${files} | ${(await measure(rig, files, rounds)).join(' | ')} |`);
  } finally {
    await rig.stop();
  }
}

async function measure({ sandbox, site }: Rig, files: number, rounds: number): Promise<string[]> {
  const { root: cwd, git } = repositoryOf(sandbox, 5000, files, 20);
  const bare = `${cwd}.git`;
  git('clone', '-q', '--bare', '.', bare);
  git('checkout', '-qb', 'work');
  git('commit', '-qam', 'Change');
  git('push', '-q', bare, 'HEAD:refs/pull/7/head');
  git('checkout', '-q', 'main');
  git('remote', 'add', 'origin', `${REPOSITORY_URL}.git`);
  const github = await serveGitHub(bare, PAGE_SIZE);
  Object.assign(sandbox.env, github.env);
  const command = ['review', '--pr', '7'];

  async function review(): Promise<Partial<Cost>> {
    await forgetReviews(sandbox);
    // The work is done in a worker, whose memory the dry run shows.
    const { time } = await costOf(sandbox, command, { cwd }, /Verdict: approved/);
    return { time };
  }

  async function post(): Promise<Partial<Cost>> {
    github.reviews.length = 0;
    const time = await milliseconds(() =>
      runInTerminal(sandbox, [...command, '--post'], { cwd, question: '[y/N]', answer: 'y' }),
    );
    if (github.reviews.length === 0) throw new Error('Nothing was posted.');
    return { time };
  }

  try {
    const dryRun = await cell(rounds, () => costOf(sandbox, [...command, '--dry-run'], { cwd }, /^Dry run/));
    const sent = site.messages.length;
    const reviewed = await cell(rounds, review);
    return [dryRun, reviewed, `${(site.messages.length - sent) / rounds}`, await cell(rounds, post)];
  } finally {
    github.close();
  }
}
