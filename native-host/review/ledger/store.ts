// One ledger for a repository and its worktrees: a file that only grows, with one line for each answer.
import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { Failure } from '../../../shared/errors/index.ts';
import { parseJson } from '../../../shared/text.ts';
import { exclusively } from '../../jobs/tickets.ts';
import { digest } from '../../system/digest.ts';
import { createExclusively, ifPresent, retryWhileInUse } from '../../system/files.ts';
import { statePath } from '../../system/paths.ts';
import { checkFormat, FORMAT } from '../../system/stored.ts';
import { readDismissals, repositoryOf } from './dismissals.ts';
import type { Fact } from './facts.ts';
import type { Ledger } from './verdict.ts';

/** `id` names the answer, so that a resumed job does not record it again. */
type Entry = { id: string; facts: Fact[] };

export const ledgerPath = (repository: string): string =>
  statePath('ledgers', `${digest(repository).slice(0, 32)}.jsonl`);

const lineOf = (entry: Entry): string => `${JSON.stringify({ format: FORMAT, ...entry })}\n`;

export async function readLedger(root: string): Promise<Ledger> {
  const { entries } = await readEntries(repositoryOf(root));
  return ledgerOf(entries, root);
}

/** Adds the facts that follow from the ledger as it is then. They are on disk when this returns. */
export function record(root: string, id: string, factsFor: (ledger: Ledger) => Promise<Fact[]>): Promise<void> {
  const repository = repositoryOf(root);
  return exclusively(['ledger', repository], async () => {
    const { entries, length } = await readEntries(repository);
    if (entries.some((entry) => entry.id === id)) return;
    const line = lineOf({ id, facts: await factsFor(ledgerOf(entries, root)) });
    retryWhileInUse(() => truncateSync(ledgerPath(repository), length));
    retryWhileInUse(() => appendFileSync(ledgerPath(repository), line, { flush: true }));
  });
}

const ledgerOf = (entries: Entry[], root: string): Ledger => ({
  facts: entries.flatMap(({ facts }) => facts),
  dismissals: readDismissals(root),
});

/** `length` is that of the whole lines. What follows them was being written, and its job will write it again. */
async function readEntries(repository: string): Promise<{ entries: Entry[]; length: number }> {
  const path = ledgerPath(repository);
  const bytes = ifPresent(() => retryWhileInUse(() => readFileSync(path)));
  if (!bytes) {
    const facts = await (await import('../migration/facts.ts')).factsOfEarlierFormats(repository);
    createExclusively(path, lineOf({ id: 'start', facts }), { durable: true });
    return readEntries(repository);
  }
  const length = bytes.lastIndexOf('\n') + 1;
  const lines = bytes.toString('utf8', 0, length).trimEnd().split('\n');
  return { entries: lines.map((line, index) => parseEntry(line, path, index + 1)), length };
}

function parseEntry(line: string, path: string, number: number): Entry {
  const { format, id = '', facts } = (parseJson(line) ?? {}) as Partial<Entry> & { format?: unknown };
  checkFormat(path, format);
  if (Array.isArray(facts)) return { id, facts };
  throw new Failure(
    'damaged_record',
    `Line ${number} of ${path} is damaged, and it may have held an open finding.`,
    'Delete the file. Nothing in this repository then counts as reviewed, and `dualbrain history` still has the findings.',
  );
}
