import assert from 'node:assert/strict';
import { join } from 'node:path';
import { approve, MENDED, START } from '../review/replies.ts';
import type { Rig } from '../support/browser.ts';
import { run } from './run.ts';

/** Takes a dualbrain that npm installed under `prefix` through set-up to a review, in a browser of its own. */
export async function reviewWithInstalled(rig: Rig, prefix: string, profile: string) {
  const { sandbox, site } = rig;
  const repository = sandbox.repository(START);
  repository.write(MENDED);
  const dualbrain = async (...args: string[]) => {
    const { status, stdout, stderr } = await run(join(prefix, 'bin/dualbrain'), ['--json', ...args], {
      env: sandbox.env,
      cwd: repository.root,
    });
    assert.equal(status, 0, stdout + stderr);
    return JSON.parse(stdout);
  };

  const { extension } = await dualbrain('setup', '--user-data-dir', profile, '--agents', 'none');
  await rig.addBrowser({ extension, register: false, connect: true });
  site.reply(approve);
  return dualbrain('review');
}
