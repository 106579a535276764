import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository, Sandbox } from '../../test/support/sandbox.ts';

const pathOf = (file: number): string => `package-${file % 50}/module-${file % 1000}/file-${file}.ts`;

function code(name: string, lines: number): string {
  return Array.from({ length: lines }, (_, line) => `export const ${name}_${line} = compute(${line}, 'text');\n`).join(
    '',
  );
}

/** A repository of `files` files, in which `changed` have `lines` new lines each. */
export function repositoryOf(sandbox: Sandbox, files: number, changed: number, lines: number): Repository {
  const repository = sandbox.repository();
  const blobs = Array.from({ length: files }, (_, file) => {
    const text = code(`value${file}`, 40);
    return `M 100644 inline ${pathOf(file)}\ndata ${text.length}\n${text}\n`;
  });
  const input = `commit refs/heads/main\ncommitter Test <test@example.com> 1 +0000\ndata 0\n${blobs.join('')}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repository.root, env: sandbox.env, input });
  repository.git('checkout', '-qf', 'main');
  // git reads in full any file that is no older than its index, until the index is written again.
  execFileSync(process.execPath, ['-e', 'setTimeout(() => {}, 1100)']);
  repository.git('status');
  for (let index = 0; index < changed; index++) {
    appendFileSync(join(repository.root, pathOf(Math.floor((index * files) / changed))), code(`added${index}`, lines));
  }
  return repository;
}
