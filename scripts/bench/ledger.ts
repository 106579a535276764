// `check`, the gates and `topics` in a repository of 5,000 files with 10 changed, as the ledger grows.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { idOf } from '../../native-host/review/ledger/change.ts';
import { repositoryOf as ledgerOwner } from '../../native-host/review/ledger/dismissals.ts';
import type { Edit, Fact, Raised, Read } from '../../native-host/review/ledger/facts.ts';
import { ledgerPath } from '../../native-host/review/ledger/store.ts';
import { changeReviews } from '../../native-host/review/topic/store.ts';
import { FORMAT } from '../../native-host/system/stored.ts';
import { connectAgent } from '../../test/support/mcp.ts';
import { createSandbox, type Repository } from '../../test/support/sandbox.ts';
import { cell, type Cost, costOf, milliseconds } from './measure.ts';
import { repositoryOf } from './repositories.ts';

const anyBlob = (): string => `100644 ${randomBytes(20).toString('hex')}`;

function editsIn({ git }: Repository): Edit[] {
  const paths = git('diff', '--name-only').trim().split('\n');
  const blob = (...args: string[]): string => `100644 ${git(...args).trim()}`;
  return paths.map((path) => ({ path, from: blob('rev-parse', `HEAD:${path}`), to: blob('hash-object', path) }));
}

function readOf(job: string, edits: Edit[], base: string): Read {
  const about = { job, reviewer: 'chatgpt', change: idOf(edits), base } as const;
  return {
    type: 'read',
    ...about,
    edits,
    objections: [],
    panel: [{ name: 'chatgpt' }],
    asked: [],
    dialogues: [0],
    staged: [],
    isClean: true,
  };
}

/** The hardest kind of history: each round was about other versions of the same ten files, and found something there. */
function earlierRound(job: string, current: Edit[], base: string): Fact[] {
  const edits = current.map((edit) => ({ ...edit, to: anyBlob() }));
  const { path, to: blob } = edits[0] as Edit;
  const quote = `export const found_${job} = compute(1, 'text');`;
  const words = { quote, title: 'A defect', detail: 'What goes wrong. '.repeat(20) };
  const raised: Raised = {
    type: 'raised',
    job,
    reviewer: 'chatgpt',
    change: idOf(edits),
    key: job,
    topic: job,
    dialogue: 0,
    attempts: 0,
    finding: { id: 'F1', severity: 'P1', file: path, line: 1, verified: true, by: ['chatgpt'], ...words },
    traces: [
      { type: 'version', path, blob },
      { type: 'added', path, text: quote },
      { type: 'added', path, text: `${quote}\n`.repeat(11) },
    ],
  };
  return [raised, readOf(job, edits, base)];
}

const TOPICS = 10;

export async function run(rounds: number): Promise<void> {
  const sandbox = createSandbox();
  process.env.DUALBRAIN_HOME = sandbox.state;
  try {
    const repository = repositoryOf(sandbox, 5000, 10, 20);
    const { root: cwd, git } = repository;
    const [base, edits] = [git('rev-parse', 'HEAD').trim(), editsIn(repository)];
    git('remote', 'add', 'origin', 'nowhere');
    git('update-ref', 'refs/remotes/origin/main', base);
    git('checkout', '-qb', 'feature');
    git('commit', '-qam', 'Change');
    const head = git('rev-parse', 'HEAD').trim();
    for (let index = 0; index < TOPICS; index++) {
      const branch = `work-${index}`;
      git('branch', branch);
      const scope = { type: 'uncommitted', since: 'main' } as const;
      const subject = { scope, base, head, branch, reviewers: [{ name: 'chatgpt' }] };
      changeReviews({ workspace: cwd, topic: branch }, () => ({ subject }));
    }
    await sandbox.run(['hook', 'install', 'stop', '--agents', 'claude'], { cwd });
    const agent = await connectAgent(sandbox, { cwd });

    /** Both hooks of a turn. For one with edits, the gate is made to forget how the files stood. */
    async function turn(hasEdits: boolean, expected: RegExp): Promise<Cost> {
      const options = { cwd, input: JSON.stringify({ cwd, session_id: 'one' }) };
      const start = await costOf(sandbox, ['hook', 'run', 'turn-start'], options, /^$/);
      if (hasEdits) rmSync(join(sandbox.state, 'turns'), { recursive: true });
      const end = await costOf(sandbox, ['hook', 'run', 'turn-end'], options, expected);
      return { time: start.time + end.time, mebibytes: end.mebibytes };
    }

    const push = { cwd, input: `refs/heads/feature ${head} refs/heads/feature ${'0'.repeat(40)}\n` };
    const rowsFor = (isApproved: boolean): Record<string, () => Promise<Partial<Cost>>> => ({
      '`check`': () => costOf(sandbox, ['check'], { cwd }, isApproved ? /^Approved/ : /^Not approved/),
      '`check` over MCP': async () => ({ time: await milliseconds(() => agent.call('check')) }),
      'Stop gate, a turn with no edits': () => turn(false, /^$/),
      'Stop gate, a turn with edits': () => turn(true, isApproved ? /^$/ : /"block"/),
      'Pre-push gate': () => costOf(sandbox, ['hook', 'run', 'pre-push'], push, isApproved ? /^$/ : /stopped the push/),
      [`\`topics\`, ${TOPICS} of them`]: () => costOf(sandbox, ['topics'], { cwd }, isApproved ? /approved/ : /unread/),
      'Bare Node': async () => ({ time: await milliseconds(() => execFileSync(process.execPath, ['-e', ''])) }),
    });

    console.log('The goal for `check` and for the stop gate is under 300 ms with 1,000 rounds on record.\n');
    console.log('| Rounds on record | Of | Approved | Unread |\n|---:|---|---:|---:|');
    const path = ledgerPath(ledgerOwner(cwd));
    mkdirSync(dirname(path), { recursive: true });
    for (const count of [100, 1000, 10_000]) {
      const cells = new Map<string, string[]>();
      for (const isApproved of [true, false]) {
        const entries = Array.from({ length: count }, (_, index) => earlierRound(`job${index}`, edits, base));
        if (isApproved) entries.push([readOf('last', edits, base)]);
        writeFileSync(path, entries.map((facts, id) => `${JSON.stringify({ format: FORMAT, id, facts })}\n`).join(''));
        for (const [name, measure] of Object.entries(rowsFor(isApproved)))
          cells.set(name, [...(cells.get(name) ?? []), await cell(rounds, measure)]);
      }
      for (const [name, both] of cells) console.log(`| ${count} | ${name} | ${both.join(' | ')} |`);
    }
    await agent.close();
  } finally {
    sandbox.dispose();
  }
}
