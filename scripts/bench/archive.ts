// A dry run with the archive, from its start to its exit, in made-up repositories or in the one that is named.
import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectAgent } from '../../test/support/mcp.ts';
import { createSandbox, type Sandbox } from '../../test/support/sandbox.ts';
import { cell, type Cost, costOf, milliseconds } from './measure.ts';
import { repositoryOf } from './repositories.ts';

export async function run(repository: string | undefined, rounds: number): Promise<void> {
  const sandbox = createSandbox();
  try {
    console.log('The goals for 5,000 files are 3 s the first time, 1 s after that, and 300 MB.\n');
    console.log('| Files | Zip | No archive | The first time | After that | After that, over MCP |');
    console.log('|---:|---:|---:|---:|---:|---:|');
    for (const files of [500, 5000, 50_000]) await row(sandbox, repositoryOf(sandbox, files, 10, 5).root, rounds);
    if (repository) await row(sandbox, realpathSync(repository), rounds, 'HEAD');
  } finally {
    sandbox.dispose();
  }
}

async function row(sandbox: Sandbox, cwd: string, rounds: number, commit?: string): Promise<void> {
  const command = ['review', ...(commit ? ['--commit', commit] : []), '--dry-run'];
  const dryRun = (): Promise<Cost> => costOf(sandbox, command, { cwd }, /^Dry run/);
  function firstTime(): Promise<Cost> {
    rmSync(join(sandbox.state, 'archives'), { recursive: true, force: true });
    return dryRun();
  }

  await sandbox.run(['project', 'add', cwd]);
  const cells = [await cell(rounds, dryRun)];
  writeFileSync(join(sandbox.state, 'projects.json'), JSON.stringify({ projects: { [cwd]: { archive: true } } }));
  cells.push(await cell(rounds, firstTime), await cell(rounds, dryRun));

  const agent = await connectAgent(sandbox, { cwd });
  async function overMcp(): Promise<void> {
    const { isError, text } = await agent.call('review', { commit, dry_run: true });
    if (isError) throw new Error(text);
  }
  cells.push(await cell(rounds, async () => ({ time: await milliseconds(overMcp) })));
  await agent.close();

  const { archive } = (await sandbox.json(command, { cwd })).value as { archive: { files: string[]; bytes: number } };
  console.log(`| ${archive.files.length} | ${(archive.bytes / 1e6).toFixed(1)} MB | ${cells.join(' | ')} |`);
}
