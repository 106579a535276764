// Installs the last commit from a git URL, and runs a review with it. It downloads the build tools, which takes
// minutes, so `npm test` leaves it out: `npx tsx test/setup/from-git.ts`, after a build.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { startRig } from '../support/browser.ts';
import { reviewWithInstalled } from './first-review.ts';

const rig = await startRig({ register: false, extension: false });
try {
  await rig.browser.quit();
  const prefix = join(rig.sandbox.dir, 'prefix');
  // npm alone keeps the real home folder, for its settings and its cache.
  const url = `git+${new URL('../..', import.meta.url).href}`.replace(/\/$/, '');
  execFileSync('npm', ['install', '--global', '--prefix', prefix, url], { cwd: rig.sandbox.dir, stdio: 'inherit' });
  const job = await reviewWithInstalled(rig, prefix, join(rig.sandbox.dir, 'profile-1'));
  assert.equal(job.verdict, 'approved');
  console.log('Installed from git, set up, and reviewed.');
} finally {
  await rig.stop();
}
