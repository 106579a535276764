// `review --dry-run` against the git commands that any reviewer needs, and how its time grows with its input.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, createSandbox, type Repository, type Sandbox } from '../../test/support/sandbox.ts';
import { medians, milliseconds } from './measure.ts';

const ROUNDS = 7;
const GOAL = 5;

type Command = [program: string, ...args: string[]];
type Task = () => void;

const REVIEW: Command = [process.execPath, CLI, 'review', '--dry-run'];
const BASELINE: Command[] = [
  ['git', 'status'],
  ['git', 'diff'],
  [process.execPath, '-e', ''],
];

const pathOf = (file: number): string => `package-${file % 50}/module-${file % 1000}/file-${file}.ts`;

function code(name: string, lines: number): string {
  return Array.from({ length: lines }, (_, line) => `export const ${name}_${line} = compute(${line}, 'text');\n`).join(
    '',
  );
}

/** A repository of `files` files, in which `changed` have `lines` new lines each. */
function repositoryOf(sandbox: Sandbox, files: number, changed: number, lines: number): Repository {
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

async function compare(name: string, base: Task, measured: Task): Promise<number> {
  const [before = NaN, after = NaN] = await medians(
    ROUNDS,
    () => milliseconds(base),
    () => milliseconds(measured),
  );
  console.log(`${name}: ${after.toFixed(0)} ms against ${before.toFixed(0)} ms, ${(after / before).toFixed(1)} times`);
  return after / before;
}

export async function run(): Promise<void> {
  const sandbox = createSandbox();
  const task =
    ({ root }: Repository, ...commands: Command[]): Task =>
    () => {
      for (const [program, ...args] of commands)
        execFileSync(program, args, { cwd: root, env: sandbox.env, stdio: 'ignore' });
    };
  const review = (files: number, changed: number, lines: number): Task =>
    task(repositoryOf(sandbox, files, changed, lines), REVIEW);
  try {
    const large = repositoryOf(sandbox, 50_000, 120, 5);
    const name = 'review --dry-run of 120 files in 50,000, against git status + git diff + one Node start';
    const ratio = await compare(name, task(large, ...BASELINE), task(large, REVIEW));
    console.log(`  The goal of under ${GOAL} times is ${ratio < GOAL ? 'met' : 'NOT met'}.`);

    await compare('Ten times the diff (240,000 lines)', review(120, 120, 200), review(120, 120, 2000));
    await compare('Ten times the changed files (1,200)', review(5000, 120, 5), review(5000, 1200, 5));
    await compare('Ten times the repository (50,000 files)', review(5000, 120, 5), task(large, REVIEW));
    const small = repositoryOf(sandbox, 10, 1, 1);
    const log = (megabytes: number): Task => {
      const script = `const text = 'one more test has passed\\n'.repeat(4e4); for (let n = 0; n < ${megabytes}; n++) process.stdout.write(text)`;
      return task(small, [process.execPath, CLI, 'run', '--', process.execPath, '-e', script]);
    };
    await compare('Ten times the log of a recorded run (200 MB)', log(20), log(200));
  } finally {
    sandbox.dispose();
  }
}
