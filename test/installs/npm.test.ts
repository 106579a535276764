// The manual's install commands, on the last commit, with each npm. They download the build tools.
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../shared/identity.ts';
import { reviewWithInstalled } from '../setup/first-review.ts';
import { run } from '../setup/run.ts';
import { startRig } from '../support/browser.ts';
import { CACHE } from '../support/install.ts';
import { createSandbox } from '../support/sandbox.ts';
import { npmPath, NPMS, ROOT } from './install.ts';

const URL = pathToFileURL(ROOT).href;

function userWith(npm: string) {
  const { dir, env: given, dispose } = createSandbox();
  onTestFinished(dispose);
  const prefix = join(dir, 'prefix');
  // `npm run` exports its own settings. Only the file that names the registry is kept.
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => !/^npm_(?!config_userconfig)/.test(name)));
  env.PATH = [join(prefix, 'bin'), ...npmPath(npm), '/usr/bin', '/bin'].join(delimiter);
  Object.assign(env, { npm_config_prefix: prefix, npm_config_cache: join(CACHE, 'npm') });
  const shell = (script: string) => run('sh', ['-ec', script], { env, cwd: dir });
  async function succeeds(script: string) {
    const { status, stdout, stderr } = await shell(script);
    expect(status, stdout + stderr).toBe(0);
    return stdout.trim();
  }
  return { prefix, shell, succeeds };
}

describe.each(NPMS)('npm %s', { timeout: 600_000 }, (npm) => {
  test("the README's commands install a dualbrain that reviews, and so does a tarball", async () => {
    const { prefix, succeeds } = userWith(npm);
    expect(await succeeds('npm --version')).toMatch(new RegExp(`^${npm}\\.`));
    await succeeds(`git clone -q '${URL}' clone; cd clone; npm ci; npm install -g .`);
    expect(await succeeds('git -C clone status --short')).toBe('');

    const rig = await startRig({ register: false, extension: false });
    onTestFinished(() => rig.stop());
    await rig.browser.quit();
    const job = await reviewWithInstalled(rig, prefix, join(rig.sandbox.dir, 'profile-1'));
    expect(job.verdict).toBe('approved');

    await succeeds('npm uninstall -g dualbrain; (cd clone; npm pack --pack-destination ..); rm -rf clone');
    await succeeds(`npm install -g ./dualbrain-${VERSION}.tgz`);
    expect(await succeeds('dualbrain --version')).toBe(VERSION);
  });

  test('`npm install -g .` alone gives a command that works, or that says what is left to do', async () => {
    const { shell, succeeds } = userWith(npm);
    await succeeds(`git clone -q '${URL}' clone; cd clone; npm install -g .`);
    if (npm === '12') {
      const notBuilt = { status: 3, stderr: expect.stringMatching(/not built.*Run `npm ci` in .*clone/) };
      expect(await shell('dualbrain setup')).toMatchObject(notBuilt);
      await succeeds('cd clone; npm ci');
    }
    expect(await succeeds('dualbrain --version')).toBe(VERSION);
  });

  test('`npm run demo` installs what it needs in a fresh clone', async () => {
    const { succeeds } = userWith(npm);
    expect(await succeeds(`git clone -q '${URL}' clone; cd clone; npm run demo`)).toContain('Verdict: approved');
  });

  test('a git URL installs', async () => {
    const { succeeds } = userWith(npm);
    await succeeds(`npm install -g --allow-git=all 'git+${URL}'`);
    expect(await succeeds('dualbrain --version')).toBe(VERSION);
  });

  test('a build that fails fails the install', async () => {
    const { shell, succeeds } = userWith(npm);
    await succeeds(`git clone -q '${URL}' clone; echo 'not ( code' >> clone/native-host/main.ts`);
    const { status, stderr } = await shell('cd clone; npm ci');
    expect([status, stderr]).toEqual([1, expect.stringContaining('main.ts')]);
  });
});
