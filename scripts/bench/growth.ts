// How the time and the peak memory of a command grow when its input is ten times as large.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordJob } from '../../test/popup/records.ts';
import { startRig, type Rig } from '../../test/support/browser.ts';
import { completed, delta, type Gateway, startGateway, stream } from '../../test/support/gateway.ts';
import { CLI, type Sandbox } from '../../test/support/sandbox.ts';
import { median, milliseconds, untilWorkersEnd } from './measure.ts';
import { repositoryOf } from './repositories.ts';

const ROUNDS = 5;

type Workload = { args: string[]; cwd: string; before?: () => void; state?: string };
type Cost = { ms: number; MiB: number };

/** Loaded into each Node process. Ours note their peak in KiB as they exit. `maxRSS` would include the parent's. */
const PROBE = `const fs = require('node:fs');
  const peak = () => /VmHWM:\\s+(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
  if (process.argv[1] === ${JSON.stringify(CLI)})
    process.on('exit', () => fs.appendFileSync(__filename + '.log', peak() + ' '));`;

/** Memory is that of the command or of its worker, whichever is larger. */
async function costOf(sandbox: Sandbox, { args, cwd, before, state = sandbox.state }: Workload): Promise<Cost> {
  const probe = join(sandbox.dir, 'probe.cjs');
  writeFileSync(probe, PROBE);
  writeFileSync(`${probe}.log`, '');
  before?.();
  const env = { ...sandbox.env, DUALBRAIN_HOME: state, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` };
  const ms = await milliseconds(async () => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env, stdio: 'ignore' });
    await once(child, 'exit');
    if (child.exitCode !== 0) throw new Error(`dualbrain ${args[0]} exited with ${child.exitCode}.`);
  });
  await untilWorkersEnd(sandbox);
  return { ms, MiB: Math.max(...readFileSync(`${probe}.log`, 'utf8').split(' ').map(Number)) / 1024 };
}

async function compare(sandbox: Sandbox, usual: Workload, large: Workload): Promise<Record<string, string>> {
  const rounds: Cost[][] = [];
  while (rounds.length < ROUNDS) rounds.push([await costOf(sandbox, usual), await costOf(sandbox, large)]);
  const growth = (unit: keyof Cost): string => {
    const [from = NaN, to = NaN] = [0, 1].map((size) => median(rounds.map((costs) => costs[size]![unit])));
    return `${from.toFixed(0)} to ${to.toFixed(0)} ${unit}, ${(to / from).toFixed(1)} times`;
  };
  return { time: growth('ms'), memory: growth('MiB') };
}

const section = (n: number): string =>
  `## Step ${n}\n\nCheck **both** ends of \`range_${n}\` first.\n\n- One\n- Two\n\n\`\`\`ts\ncheck(${n});\n\`\`\`\n`;

/** Each input's command, given 1 for the usual size or 10. */
function inputs(
  { sandbox, site }: Rig,
  gateway: Gateway,
): Record<string, (scale: number) => Workload | Promise<Workload>> {
  const cwd = repositoryOf(sandbox, 10, 1, 1).root;
  const review = (files: number, changed: number, lines: number): Workload => ({
    args: ['review', '--dry-run', '--partial'],
    cwd: repositoryOf(sandbox, files, changed, lines).root,
  });
  const printLines = (lines: number): string =>
    `const text = 'one more test has passed\\n'.repeat(1e4); for (let n = 0; n < ${lines}; n += 1e4) process.stdout.write(text)`;
  return {
    'diff of 24,000 lines': (scale) => review(120, 120, 200 * scale),
    '120 changed files': (scale) => review(5000, 120 * scale, 5),
    'repository of 5,000 files': (scale) => review(5000 * scale, 120, 5),
    'attachment of 10 KB': (scale) => {
      writeFileSync(
        join(cwd, `notes-${scale}.md`),
        Array.from({ length: 200 * scale }, (_, n) => section(n))
          .join('')
          .slice(0, 10_000 * scale),
      );
      return { args: ['ask', 'Why?', '--file', `notes-${scale}.md`], cwd };
    },
    'topic of 10 rounds': async (scale) => {
      const { root, write } = repositoryOf(sandbox, 10, 1, 1);
      const args = ['review', '--topic', 'long'];
      let round = 0;
      const before = (): void => {
        write({ 'round.ts': `export const round = ${++round};\n` });
        const findings = [
          { severity: 'P3', file: 'round.ts', quote: 'round', title: `Nit ${round}`, detail: 'word '.repeat(100) },
        ];
        site.reply(({ marker }) => `\`\`\`\n${JSON.stringify({ marker, verdict: 'APPROVED', findings })}\n\`\`\``);
      };
      while (round < 10 * scale) await (before(), sandbox.run(args, { cwd: root }));
      return { args, cwd: root, before };
    },
    '1,000 jobs': (scale) => {
      const state = join(sandbox.dir, `state-${scale}`);
      for (let count = 0; count < 1000 * scale; count++) recordJob({ ...sandbox, state }, { workspace: cwd });
      return { args: ['jobs'], cwd, state };
    },
    'log of 20 MB': (scale) => ({ args: ['run', '--', process.execPath, '-e', printLines(8e5 * scale)], cwd }),
    'ChatGPT answer of 17 KB': (scale) => ({
      args: ['ask', 'How?'],
      cwd,
      before: () => site.reply(Array.from({ length: 200 * scale }, (_, n) => section(n)).join('\n')),
    }),
    'search answer of 40 KB': (scale) => ({
      args: ['search', 'How?'],
      cwd,
      before: () =>
        (gateway.respond = stream(
          ...Array.from({ length: 2000 * scale }, () => delta('Twenty characters.. ')),
          completed,
        )),
    }),
  };
}

export async function run(): Promise<void> {
  const [rig, gateway] = await Promise.all([startRig(), startGateway()]);
  try {
    await rig.sandbox.run([
      'provider',
      'set',
      'local',
      '--base-url',
      gateway.url,
      '--model',
      'm',
      '--tool',
      'web_search',
    ]);
    const table: Record<string, object> = {};
    for (const [name, command] of Object.entries(inputs(rig, gateway)))
      table[name] = await compare(rig.sandbox, await command(1), await command(10));
    console.log(`From each input to ten times as much (median of ${ROUNDS})`);
    console.table(table);
  } finally {
    gateway.stop();
    await rig.stop();
  }
}
