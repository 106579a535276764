// `npm run zip`: the built extension as one file, for a release. Unzipped, it loads under the same id.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';
import { filesIn } from '../native-host/setup/stable-copy.ts';
import { VERSION } from '../shared/identity.ts';

const root = join(import.meta.dirname, '..');
const folder = join(root, 'dist/extension');
const target = join(root, `dualbrain-extension-${VERSION}.zip`);

const entries = filesIn(folder)
  .toSorted()
  .map((file) => [file.replaceAll(sep, '/'), readFileSync(join(folder, file))] as const);
// A fixed time makes the same build give the same bytes.
writeFileSync(target, zipSync(Object.fromEntries(entries), { level: 9, mtime: '2000-01-01T00:00' }));
console.log(target);
