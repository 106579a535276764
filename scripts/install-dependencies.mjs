// Lets each npm script work straight after `git clone` or `git pull`. It can import nothing that is installed.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const stamp = join(root, 'node_modules/.lockfile-hash');
const wanted = createHash('sha256')
  .update(readFileSync(join(root, 'package-lock.json')))
  .digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.log('Installing dependencies…');
  const install = [process.env.npm_execpath, 'ci', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, install, { cwd: root, stdio: 'inherit' });
  writeFileSync(stamp, wanted);
}
