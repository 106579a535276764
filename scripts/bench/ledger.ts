// `check` in a repository of 5,000 files with 10 changed, as the ledger grows, against a bare start of Node.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { idOf } from '../../native-host/review/ledger/change.ts';
import { repositoryOf as ledgerOwner } from '../../native-host/review/ledger/dismissals.ts';
import type { Edit, Fact, Raised, Read } from '../../native-host/review/ledger/facts.ts';
import { ledgerPath } from '../../native-host/review/ledger/store.ts';
import { FORMAT } from '../../native-host/system/stored.ts';
import { connectAgent } from '../../test/support/mcp.ts';
import { createSandbox, type Repository } from '../../test/support/sandbox.ts';
import { medians, milliseconds } from './measure.ts';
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
  };
}

/** The hardest kind of history: each round was about other versions of the same ten files, and found something there. */
function earlierRound(job: string, current: Edit[], base: string): Fact[] {
  const edits = current.map((edit) => ({ ...edit, to: anyBlob() }));
  const { path, to: blob } = edits[0] as Edit;
  const quote = `export const found_${job} = compute(1, 'text');`;
  const words = { quote, title: 'A defect', detail: 'What goes wrong. '.repeat(20) };
  const raised: Raised = {
    ...{
      type: 'raised',
      job,
      reviewer: 'chatgpt',
      change: idOf(edits),
      key: job,
      topic: job,
      dialogue: 0,
      attempts: 0,
    },
    finding: { id: 'F1', severity: 'P1', file: path, line: 1, verified: true, by: ['chatgpt'], ...words },
    traces: [
      { type: 'version', path, blob },
      { type: 'added', path, text: quote },
      { type: 'added', path, text: `${quote}\n`.repeat(11) },
    ],
  };
  return [raised, readOf(job, edits, base)];
}

export async function run(rounds: number): Promise<void> {
  const sandbox = createSandbox();
  process.env.DUALBRAIN_HOME = sandbox.state;
  try {
    const repository = repositoryOf(sandbox, 5000, 10, 20);
    const { root, git } = repository;
    const base = git('rev-parse', 'HEAD').trim();
    const [edits, path] = [editsIn(repository), ledgerPath(ledgerOwner(root))];
    const agent = await connectAgent(sandbox, { cwd: root });
    mkdirSync(dirname(path), { recursive: true });
    console.log(
      '| Rounds on record | The change is | CLI | MCP | Bare Node | CLI / Node |\n|---:|---|---:|---:|---:|---:|',
    );
    for (const count of [100, 1000, 10_000]) {
      for (const isApproved of [true, false]) {
        const entries = Array.from({ length: count }, (_, index) => earlierRound(`job${index}`, edits, base));
        if (isApproved) entries.push([readOf('last', edits, base)]);
        writeFileSync(path, entries.map((facts, id) => `${JSON.stringify({ format: FORMAT, id, facts })}\n`).join(''));
        const { status } = await sandbox.run(['check'], { cwd: root });
        if (status !== (isApproved ? 0 : 1)) throw new Error(`\`check\` exited ${status}.`);
        const [cli = 0, mcp = 0, node = 0] = await medians(
          rounds,
          () => milliseconds(() => sandbox.run(['check'], { cwd: root })),
          () => milliseconds(() => agent.call('check')),
          () => milliseconds(() => execFileSync(process.execPath, ['-e', ''])),
        );
        const times = [cli, mcp, node].map((time) => `${Math.round(time)} ms`).join(' | ');
        console.log(`| ${count} | ${isApproved ? 'approved' : 'unread'} | ${times} | ${(cli / node).toFixed(1)} |`);
      }
    }
    await agent.close();
  } finally {
    sandbox.dispose();
  }
}
