// Tells a finding that the author argued with from one that they tried to fix.
import type { Finding } from '../../shared/job.ts';
import type { Snapshot } from '../context/snapshot/snapshot.ts';
import type { OpenFinding } from './topic.ts';

const AROUND = 2;

/** The whole lines at a finding, short of those that are as near to another: fixing that one leaves this one alone. */
export async function surroundingsOf(
  finding: Finding,
  all: Finding[],
  snapshot: Snapshot,
): Promise<string | undefined> {
  const { file, line } = finding;
  if (line === null || !finding.verified || finding.removed) return undefined;
  const others = all.flatMap((other) => (other.file === file && other.line !== line ? (other.line ?? []) : []));
  const isOwn = (number: number): boolean =>
    Math.abs(number - line) <= AROUND && others.every((other) => Math.abs(number - other) > Math.abs(number - line));
  const lines = (await snapshot.texts(file)).after?.split('\n') ?? [];
  return `\n${lines.filter((_, index) => isOwn(index + 1)).join('\n')}\n`;
}

type Answer = { snapshot: Snapshot; code: string; reply?: string; earlier: OpenFinding[] };

export async function isDisputed(known: OpenFinding, { snapshot, code, reply, earlier }: Answer): Promise<boolean> {
  const words = new Set(reply?.toLowerCase().match(/\w(?:[\w.-]*\w)?/g));
  const isNamed = ({ finding }: OpenFinding): boolean => words.has(finding.id.toLowerCase());
  const isArgued = isNamed(known) || known.finding.status === 'disputed';
  // A reply that names no finding is about all of them.
  if (!isArgued && (reply === undefined || earlier.some(isNamed))) return false;
  if (known.code === code) return true;
  if (known.surroundings === undefined) return isArgued;
  const { after = '' } = await snapshot.texts(known.finding.file);
  return `\n${after}\n`.includes(known.surroundings);
}
