// The lines of the diff around each finding, as the reviewer was shown them.
import type { Finding } from '../../../shared/job.ts';
import type { DiffLine } from '../../../shared/popup-messages.ts';
import { lineInFile } from '../../context/display/display.ts';
import { rowsOf } from '../../context/pack/listing.ts';
import type { Snapshot } from '../../context/snapshot/snapshot.ts';
import { safe, type SafeText } from '../../guard/safe-text.ts';
import { locatorFor } from '../findings/locate.ts';
import { readReviewedCode } from '../findings/reviewed-code.ts';

const AROUND = 5;
const LONGEST_QUOTE = 30;
const LONGEST_LINE = 500;

/** For a line that one side lacks, its number there is that of the next line. */
type NumberedRow = Pick<DiffLine, 'sign' | 'text'> & { before: number; after: number };

/** By the finding's id. One whose quote is not in the code has none. */
export async function linesOfFindings(snapshot: Snapshot, findings: Finding[]): Promise<Record<string, DiffLine[]>> {
  const code = await readReviewedCode(snapshot, findings);
  const locate = locatorFor(code);
  const entries = findings.flatMap((finding) => {
    const { file, line, verified, removed } = locate(finding);
    if (!verified || line === null) return [];
    const { after, oldLineMap, newLineMap } = code.files.get(file) ?? {};
    const rows = wholeDiff(snapshot.files.find(({ path }) => path === file)?.diff ?? safe``, after);
    const [side, absent] = removed ? (['before', '+'] as const) : (['after', '-'] as const);
    const end = line + Math.min(finding.quote.trim().split('\n').length, LONGEST_QUOTE);
    const isQuoted = (row: NumberedRow): boolean => row.sign !== absent && row[side] >= line && row[side] < end;
    const shown = rows.slice(Math.max(rows.findIndex(isQuoted) - AROUND, 0), rows.findLastIndex(isQuoted) + AROUND + 1);
    const lines = shown.map((row): DiffLine => ({
      sign: row.sign,
      line: row.sign === '-' ? lineInFile(oldLineMap, row.before) : lineInFile(newLineMap, row.after),
      text: row.text.length > LONGEST_LINE ? `${row.text.slice(0, LONGEST_LINE)}…` : row.text,
      isQuoted: isQuoted(row),
    }));
    return [[finding.id, lines] as const];
  });
  return Object.fromEntries(entries);
}

/** The diff with every unchanged line of the file in its place. */
function wholeDiff(diff: SafeText, newText = ''): NumberedRow[] {
  const lines = newText === '' ? [] : newText.replace(/\n$/, '').split('\n');
  const rows: NumberedRow[] = [];
  let [before, after] = [1, 1];
  function add(sign: DiffLine['sign'], text: string): void {
    rows.push({ sign, text, before, after });
    if (sign !== '+') before++;
    if (sign !== '-') after++;
  }
  for (const { sign, line, text } of rowsOf(diff)) {
    while (after < line) add(' ', lines[after - 1] ?? '');
    if (sign !== '\\') add(sign, text);
  }
  while (after <= lines.length) add(' ', lines[after - 1] ?? '');
  return rows;
}
