// Overhead is the time from starting a command to the server receiving the message, plus the time from the end of the
// stream to the command's exit, in a new chat. What lies between is the model's time.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { readText } from '../../native-host/system/files.ts';
import { hasSshd, startSshd } from '../../test/link/sshd.ts';
import { startLink } from '../../test/link/support.ts';
import type { PageOptions, Step } from '../../test/stand-in/index.ts';
import { startRig, type Rig } from '../../test/support/browser.ts';
import { CLI, createSandbox } from '../../test/support/sandbox.ts';
import { medians } from './measure.ts';

type OverheadOptions = { oracle?: string; oracleNode?: string; rounds: number };
type CommandFor = (prompt: string) => string[];
type Contender = {
  name: string;
  command: CommandFor;
  markup: PageOptions['markup'];
  steps?: Step[];
  env?: NodeJS.ProcessEnv;
};

/** Kilobytes of prompt, and how many times below Oracle's the overhead should be. */
const GOALS = new Map([
  [2, 8],
  [20, 10],
  [50, 15],
  [100, 20],
]);
const ANSWER = 'The loop reads one element past the end of the list.';
/** Long enough that what a tool does right after sending is not counted against it. */
const THINKING: Step = { wait: 2000 };
const ORACLE_FLAGS =
  '--engine browser --browser-model-strategy ignore --browser-archive never --no-notify --force --wait';

const dualbrain: CommandFor = (prompt) => [process.execPath, CLI, 'ask', prompt];

/** Lines like source code's, different for each run. */
function promptOf(kilobytes: number): string {
  const run = Math.random().toString(36).slice(2, 8);
  const line = (n: number): string => `  total_${n} = add(total_${n}, item_${run});`;
  const lines = Array.from({ length: kilobytes * 30 }, (_, n) => line(n));
  return `What is wrong here?\n${lines.join('\n')}`.slice(0, kilobytes * 1000).trim();
}

/** Oracle needs a debugging port, so it gets a browser of its own. */
async function oracleIn(rig: Rig, program: string, node: string): Promise<CommandFor> {
  const { profile } = await rig.addBrowser({ extension: false, flags: ['--remote-debugging-port=0'] });
  const portFile = join(profile, 'DevToolsActivePort');
  for (let tries = 0; tries < 100 && !readText(portFile); tries++) await sleep(200);
  const address = `127.0.0.1:${readFileSync(portFile, 'utf8').split('\n')[0]}`;
  return (prompt) => [
    node,
    program,
    ...ORACLE_FLAGS.split(' '),
    '--remote-chrome',
    address,
    '-m',
    'gpt-5.5',
    '-p',
    prompt,
  ];
}

/** One run's overhead in seconds. A run that loses text either way does not count. */
async function measure(rig: Rig, cwd: string, contender: Contender, kilobytes: number): Promise<number> {
  const { name, command, markup, steps = [], env = rig.sandbox.env } = contender;
  rig.site.reset({ markup });
  rig.site.reply([THINKING, ANSWER, ...steps]);
  const prompt = promptOf(kilobytes);
  const [program = '', ...args] = command(prompt);

  const started = performance.now();
  const { stdout } = await promisify(execFile)(program, args, { cwd, env });
  const exited = performance.now();

  const [message, ...more] = rig.site.messages;
  if (!message?.text.includes(prompt) || more.length > 0)
    throw new Error(`${name} did not send the prompt once, whole.`);
  if (!message.endedAt || !stdout.includes(ANSWER)) throw new Error(`${name} did not print the answer:\n${stdout}`);
  return (message.time - started + (exited - message.endedAt)) / 1000;
}

async function row(rig: Rig, cwd: string, contenders: Contender[], kilobytes: number, rounds: number): Promise<object> {
  const times = await medians(rounds, ...contenders.map((contender) => () => measure(rig, cwd, contender, kilobytes)));
  const byName = Object.fromEntries(contenders.map(({ name }, index) => [name, times[index]!]));
  const { Oracle: theirs, dualbrain: ours = NaN } = byName;
  return {
    ...Object.fromEntries(Object.entries(byName).map(([name, seconds]) => [name, Number(seconds.toFixed(2))])),
    ...(theirs && { 'times below': Number((theirs / ours).toFixed(1)), goal: GOALS.get(kilobytes) }),
  };
}

/** `oracle` is the path of Oracle's program, and `oracleNode` that of the Node 24 which it needs. */
export async function run({ oracle, oracleNode = process.execPath, rounds }: OverheadOptions): Promise<void> {
  const rig = await startRig();
  try {
    const { root } = rig.sandbox.repository({ 'README.md': '# Sample\n' });
    const contenders: Contender[] = [
      { name: 'dualbrain', command: dualbrain, markup: 'classic' },
      { name: 'on the shell', command: dualbrain, markup: 'shell' },
      { name: 'no end marker', command: dualbrain, markup: 'classic', steps: [{ omitMarker: true }] },
    ];
    if (oracle)
      contenders.unshift({ name: 'Oracle', command: await oracleIn(rig, oracle, oracleNode), markup: 'classic' });
    // Not counted: it fills the caches of the browser and the disk.
    await row(rig, root, contenders, 2, 1);

    const table: Record<string, object> = {};
    for (const kilobytes of GOALS.keys())
      table[`${kilobytes} KB`] = await row(rig, root, contenders, kilobytes, rounds);
    console.log(`Overhead of one question in seconds, on the stand-in page (median of ${rounds})`);
    console.table(table);
  } finally {
    await rig.stop();
  }
}

/** The same question from this machine, and from a user with no browser who is linked through sshd on loopback. */
export async function runThroughLink(rounds: number): Promise<void> {
  if (!hasSshd()) throw new Error("This needs OpenSSH's server.");
  const [rig, far] = [await startRig(), createSandbox()];
  const sshd = await startSshd(far);
  const link = await startLink(rig.sandbox, [...sshd.ssh, process.execPath, CLI]);
  try {
    const { root } = rig.sandbox.repository({ 'README.md': '# Sample\n' });
    const local: Contender = { name: 'local', command: dualbrain, markup: 'classic' };
    const contenders = [local, { ...local, name: 'through ssh', env: far.env }];
    await row(rig, root, contenders, 2, 1);
    const table: Record<string, object> = {};
    for (const kilobytes of [2, 100]) table[`${kilobytes} KB`] = await row(rig, root, contenders, kilobytes, rounds);
    console.log(
      `Overhead of one question in seconds (median of ${rounds}). The goal is within 0.2 s of the local one.`,
    );
    console.table(table);
  } finally {
    await link.stop();
    sshd.stop();
    await rig.stop();
    far.dispose();
  }
}
