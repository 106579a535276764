// `npx tsx scripts/bench/approvals.ts FOLDER [--commits N]`
// How many commits of real projects need a person, whatever the reviewer says. FOLDER holds their clones.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inWorkspace } from '../../native-host/guard/current-workspace.ts';
import { previewReview } from '../../native-host/review/runner.ts';
import { Failure } from '../../shared/errors/index.ts';
import { isSerious } from '../../shared/findings.ts';
import { english } from '../../shared/phrases.ts';
import { createSandbox } from '../../test/support/sandbox.ts';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '200' } },
});
const [folder] = positionals;
if (!folder) throw new Error('Name a folder of clones.');
const sandbox = createSandbox();
process.env.DUALBRAIN_HOME = sandbox.state;

/** Why a review of the commit could not end in an approval. */
async function obstacleTo(root: string, commit: string): Promise<string | undefined> {
  const order = { workspace: { root, folder: root }, request: { scope: { commit } } };
  try {
    const { findings = [], notShown } = (await inWorkspace(root, () => previewReview(order))).preview;
    const [gap, finding] = [notShown.find(({ excused }) => !excused), findings.find(isSerious)];
    if (gap) return `${english(gap.path)}: ${english(gap.reason)}`;
    return finding && `${finding.file}:${finding.line}: ${finding.title}`;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // Of a commit that holds only pictures, say, nothing is sent and nothing stands in the way.
    return error.code === 'nothing_to_review' ? undefined : `${error.code}: ${error.message}`;
  }
}

try {
  let [all, blocked] = [0, 0];
  for (const project of readdirSync(folder).filter((name) => existsSync(join(folder, name, '.git')))) {
    const root = realpathSync(join(folder, project));
    const listed = execFileSync('git', ['rev-list', '--no-merges', `-${options.commits}`, 'HEAD'], { cwd: root });
    for (const commit of listed.toString().match(/\w+/g) ?? []) {
      const obstacle = await obstacleTo(root, commit);
      all++;
      if (obstacle === undefined) continue;
      blocked++;
      console.log(`${project} ${commit.slice(0, 10)} ${obstacle}`);
    }
  }
  console.log(`Commits that need a person: ${blocked} of ${all} (${((100 * blocked) / all).toFixed(2)}%)`);
} finally {
  sandbox.dispose();
}
