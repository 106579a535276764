// A dry run with the archive, from its start to its exit, in a repository of 5,000 files or in the one that is named.
import { spawnSync } from 'node:child_process';
import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, createSandbox } from '../../test/support/sandbox.ts';
import { median } from './measure.ts';
import { repositoryOf } from './repositories.ts';

const REPORT_MEMORY = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

type Run = { seconds: number; megabytes: number; archive?: { files: string[]; bytes: number } };

export async function run(repository: string | undefined, rounds: number): Promise<void> {
  const sandbox = createSandbox();
  try {
    const root = repository ? realpathSync(repository) : repositoryOf(sandbox, 5000, 10, 5).root;
    const review = ['review', ...(repository ? ['--commit', 'HEAD'] : []), '--dry-run', '--json'];
    function dryRun(archive: boolean): Run {
      writeFileSync(join(sandbox.state, 'projects.json'), JSON.stringify({ projects: { [root]: { archive } } }));
      const start = performance.now();
      const options = { cwd: root, env: sandbox.env, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
      const { status, stdout, stderr } = spawnSync(
        process.execPath,
        ['--import', REPORT_MEMORY, CLI, ...review],
        options,
      );
      if (status !== 0) throw new Error(stdout + stderr);
      const seconds = (performance.now() - start) / 1000;
      return { ...(JSON.parse(stdout) as Pick<Run, 'archive'>), seconds, megabytes: Number(stderr) / 1000 };
    }

    await sandbox.run(['project', 'add', root]);
    const runs = { 'without the archive': [] as Run[], 'the first time': [] as Run[], 'after that': [] as Run[] };
    for (let round = 0; round < rounds; round++) {
      rmSync(join(sandbox.state, 'archives'), { recursive: true, force: true });
      runs['without the archive'].push(dryRun(false));
      runs['the first time'].push(dryRun(true));
      runs['after that'].push(dryRun(true));
    }
    const { files = [], bytes = 0 } = runs['after that'][0]?.archive ?? {};
    console.log(`${files.length} files in a zip of ${(bytes / 1e6).toFixed(1)} MB. The goals are 3 s, 1 s and 300 MB.`);
    for (const [name, each] of Object.entries(runs)) {
      const [seconds, peak] = [median(each.map((one) => one.seconds)), Math.max(...each.map((one) => one.megabytes))];
      console.log(`${name}: ${seconds.toFixed(2)} s, at most ${peak.toFixed(0)} MB`);
    }
  } finally {
    sandbox.dispose();
  }
}
