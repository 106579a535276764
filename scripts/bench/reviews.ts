// Reviews of real history: how many messages and waits a verdict takes, and how long each feature takes through each face.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openChannel } from '../../native-host/system/channel.ts';
import type { Call, CallResult, Preview } from '../../shared/popup-messages.ts';
import { installCodex } from '../../test/codex/offline-codex.ts';
import { never } from '../../test/codex/responses-server.ts';
import { type Message, NO_DELAYS } from '../../test/stand-in/index.ts';
import { type Rig, startRig } from '../../test/support/browser.ts';
import { connectAgent } from '../../test/support/mcp.ts';
import { CLI, type Repository } from '../../test/support/sandbox.ts';
import { forgetReviews, median, medians, milliseconds } from './measure.ts';

const RECENT_COMMITS = 100;
const LARGE_DIFF = 600_000;
const STUCK_MS = 60_000;

type CallInput = Record<string, string | boolean | string[]>;
/** Starts a review, and gives its job's id, or '' for a dry run. */
type StartReview = (input: CallInput) => Promise<string>;

const reply =
  (verdict: object) =>
  ({ marker }: Message): string =>
    `\`\`\`json\n${JSON.stringify({ marker, ...verdict })}\n\`\`\``;
const APPROVAL = reply({ verdict: 'APPROVED', findings: [] });

function flagsOf(input: CallInput): string[] {
  return Object.entries(input).flatMap(([name, value]) => {
    const flag = `--${name.replace('_', '-')}`;
    return value === true ? [flag] : [value].flat().flatMap((each) => [flag, String(each)]);
  });
}

/** The latest commit that edits ten files, and the latest commit from which 600 KB have changed up to it. */
function chooseCommits({ git }: Repository): { commit: string; far: string } {
  const history = git('rev-list', '--first-parent', '-3000', 'HEAD').trim().split('\n');
  const edited = (id: string): number =>
    git('diff-tree', '-r', '--name-only', '--diff-filter=M', `${id}^`, id).split('\n').length - 1;
  const start = history.findIndex(
    (id) => edited(id) === 10 && git('diff-tree', '-r', '--name-only', `${id}^`, id).split('\n').length === 11,
  );
  const commit = history[start] as string;
  const far = history.slice(start).find((id) => git('diff', id, commit).length >= LARGE_DIFF) as string;
  return { commit, far };
}

async function messagesOfCommits({ sandbox }: Rig, { git, root: cwd }: Repository): Promise<void> {
  const previews: Preview[] = [];
  for (const id of git('rev-list', '--no-merges', `-${RECENT_COMMITS}`, 'HEAD').trim().split('\n')) {
    const result = await sandbox.json(['review', '--commit', id, '--effort', 'pro', '--dry-run'], { cwd });
    if (result.status === 0) previews.push(result.value as Preview);
  }
  const single = previews.filter(({ messages }) => messages === 1).length;
  const size = median(previews.map(({ characters }) => characters));
  console.log(
    `Of the last ${RECENT_COMMITS} commits, ${previews.length} can be reviewed, ${single} in one message. Median size: ${size}`,
  );
}

/** A wait is a set of messages that are out together. */
async function largeChange({ sandbox, site }: Rig, { git, root: cwd }: Repository, base: string): Promise<void> {
  site.reset();
  site.replyAlways((message) => [{ wait: 15_000 }, APPROVAL(message)]);
  const { verdict } = (await sandbox.json(['review', '--base', base], { cwd })).value as { verdict: string };
  const waitsUntil = ({ time }: Message): number =>
    1 + Math.max(0, ...site.messages.filter(({ endedAt = Infinity }) => endedAt < time).map(waitsUntil));
  const size = `${git('diff', '--name-only', base, 'HEAD').split('\n').length - 1} files, ${Math.round(git('diff', base, 'HEAD').length / 1000)} KB`;
  console.log(
    `A branch of ${size}: ${verdict} in ${site.messages.length} messages and ${Math.max(...site.messages.map(waitsUntil))} waits`,
  );
}

async function openFaces(
  { sandbox }: Rig,
  cwd: string,
): Promise<{ faces: Record<string, StartReview>; close: () => Promise<void> }> {
  const agent = await connectAgent(sandbox, { cwd });
  await sandbox.run(['project', 'add'], { cwd });
  const child = spawn(process.execPath, [CLI, 'popup'], { env: sandbox.env, stdio: ['pipe', 'pipe', 'inherit'] });
  const popup = openChannel<CallResult, Call>(child.stdout, child.stdin);
  async function call<Value>(operation: string, input: object): Promise<Value> {
    popup.send({ type: 'call', id: '', operation, input, confirmed: false });
    const { value: result } = await popup.messages.next();
    if (!result || 'error' in result) throw new Error(JSON.stringify(result));
    return result.value as Value;
  }
  const faces: Record<string, StartReview> = {
    async CLI(input) {
      const result = await sandbox.json(['review', ...flagsOf(input), '--detach'], { cwd });
      if (result.status !== 0 && result.status !== 4) throw new Error(result.stdout);
      return (result.value as { id?: string }).id ?? '';
    },
    async MCP(input) {
      const { isError, text, id } = await agent.call('review', { ...input, detach: true });
      if (isError) throw new Error(text);
      return input.dry_run ? '' : id;
    },
    // The preview, and then Send at once.
    async popup({ dry_run: isDryRun, ...input }) {
      const choice = { ...input, workspace: cwd };
      const { seal } = await call<Preview>('review preview', choice);
      return isDryRun ? '' : (await call<{ id: string }>('review send', { ...choice, seal })).id;
    },
  };
  return { faces, close: () => (popup.close(), agent.close()) };
}

async function features(rig: Rig, repository: Repository, far: string, rounds: number): Promise<void> {
  const { sandbox, site } = rig;
  const { root: cwd, git, write } = repository;
  const { faces, close } = await openFaces(rig, cwd);
  const changed = git('diff', '--name-only').trim().split('\n');
  const edited = changed[changed.length >> 1] as string;
  let topics = 0;
  const withRound = async (): Promise<CallInput> => {
    const topic = `topic ${++topics}`;
    site.reply(
      reply({ verdict: 'CHANGES_REQUESTED', findings: [{ severity: 'P1', file: edited, title: 'A defect' }] }),
    );
    rmSync(join(cwd, 'fix.txt'), { force: true });
    await sandbox.run(['review', '--topic', topic], { cwd });
    write({ 'fix.txt': 'A fix\n' });
    return { topic };
  };
  const cases: Record<string, CallInput | (() => Promise<CallInput>)> = {
    'dry run, 10 files': { dry_run: true },
    'dry run, 600 KB': { dry_run: true, since: far },
    'review, 10 files': {},
    '--since, 600 KB': { since: far },
    '--head, 600 KB': { base: far, head: 'HEAD' },
    '--path, of 600 KB': { since: far, path: [edited] },
    '--reviewer both, 10 files': { reviewer: 'both' },
    'second round, 10 files': withRound,
    '--audit, 1 file': { audit: [edited] },
    '--audit, its folder': { audit: [dirname(edited)] },
    '--document, the README': { document: 'README.md' },
  };
  const table: Record<string, object> = {};
  for (const [name, inputFor] of Object.entries(cases)) {
    const measure = (face: StartReview) => async (): Promise<number> => {
      await forgetReviews(sandbox);
      site.reset();
      site.replyAlways(APPROVAL);
      const input = typeof inputFor === 'function' ? await inputFor() : inputFor;
      const [before, start] = [site.messages.length, performance.now()];
      const id = await face(input);
      if (id === '') return performance.now() - start;
      while (site.messages.length === before) {
        if (performance.now() - start > STUCK_MS) throw new Error(`Job ${id} sent nothing for "${name}".`);
        await sleep(20);
      }
      const { time } = site.messages[before] as Message;
      await sandbox.run(['cancel', id]);
      return time - start;
    };
    const times = await medians(rounds, ...Object.values(faces).map(measure));
    table[name] = Object.fromEntries(
      Object.keys(faces).map((face, index) => [face, Math.round(times[index] as number)]),
    );
  }
  await close();
  console.log(`The file is ${edited}.`);
  console.log(
    `Milliseconds from the call to the page's server receiving the first message, or to the end of a dry run (median of ${rounds})`,
  );
  console.table(table);
}

async function otherCommands({ sandbox, site }: Rig, { root: cwd }: Repository, rounds: number): Promise<void> {
  await forgetReviews(sandbox);
  site.reset();
  const findings = Array.from({ length: 100 }, (_, line) => ({
    severity: 'P2',
    file: 'fix.txt',
    line,
    title: `Defect ${line}`,
  }));
  site.reply(reply({ verdict: 'CHANGES_REQUESTED', findings }));
  await sandbox.run(['review', '--topic', 'many'], { cwd });
  const agent = await connectAgent(sandbox, { cwd });
  const pairs: Record<string, [tool: string, input: CallInput, command: string[]]> = {
    'plan, dry run': ['ask_chatgpt', { mode: 'plan', dry_run: true }, ['ask', 'How?']],
    'diagnose, dry run': ['ask_chatgpt', { mode: 'diagnose', dry_run: true }, ['ask', 'How?']],
    'a glob, dry run': ['ask_chatgpt', { file: ['*.*'], dry_run: true }, ['ask', 'How?']],
    'a task with 100 findings, dry run': ['run_codex', { topic: 'many', dry_run: true }, ['codex', 'How?']],
    'SARIF of 100 findings': ['get_job', { format: 'sarif' }, ['job', 'last']],
    'Markdown of 100 findings': ['get_job', { format: 'markdown' }, ['job', 'last']],
  };
  const table: Record<string, object> = {};
  for (const [name, [tool, input, command]] of Object.entries(pairs)) {
    const viaCli = async (): Promise<void> => {
      const { status, stderr } = await sandbox.run([...command, ...flagsOf(input)], { cwd });
      if ((status ?? 2) > 1) throw new Error(stderr);
    };
    const viaMcp = async (): Promise<void> => {
      const { isError, text } = await agent.call(tool, {
        ...input,
        [tool === 'get_job' ? 'id' : 'prompt']: command[1],
      });
      if (isError) throw new Error(text);
    };
    const [CLI, MCP] = (
      await medians(
        rounds,
        () => milliseconds(viaCli),
        () => milliseconds(viaMcp),
      )
    ).map(Math.round);
    table[name] = { CLI, MCP };
  }
  await agent.close();
  console.table(table);
}

/** `source` is a clone of a real project, which is only read. */
export async function run(source: string | undefined, rounds: number): Promise<void> {
  if (source === undefined) return console.log('Skipped: this needs `--repository PATH`, a clone of a real project.');
  const rig = await startRig({ page: { markup: 'classic', ...NO_DELAYS } });
  const codex = await installCodex(rig.sandbox);
  codex.script(...Array.from({ length: 3 * rounds }, () => never));
  try {
    const repository = rig.sandbox.repository();
    const { git } = repository;
    git('fetch', '-q', resolve(source), 'HEAD');
    git('checkout', '-q', 'FETCH_HEAD');
    console.log(`${git('ls-files').split('\n').length - 1} files, at ${git('log', '-1', '--format=%h of %as').trim()}`);
    await messagesOfCommits(rig, repository);
    const { commit, far } = chooseCommits(repository);
    git('checkout', '-q', commit);
    await largeChange(rig, repository, far);
    git('reset', '-q', 'HEAD^');
    await features(rig, repository, far, rounds);
    await otherCommands(rig, repository, rounds);
  } finally {
    await rig.stop();
    codex.close();
  }
}
