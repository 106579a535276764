// Exports, dumps, logs and saved diffs hold personal data, which redaction cannot tell from other text. One that git does not track
// may only be lying about, so it is sent only once somebody has chosen it.

/** A patch in a folder is more likely one that a build applies. */
const DATA_NAME =
  /\.(?:[ctp]sv|jsonl|ndjson|log|dump|dmp|db|sqlite3?|parquet|avro|xlsx?|ods|bson|rdb|ldif|mbox|eml|vcf)(?:\.(?:\d+|bak|gz|xz|zst|bz2))*$|\.sql\.(?:gz|xz|zst|bz2)$|^[^/]*\.(?:diff|patch)$/i;

/** What the tools for MySQL, MariaDB, PostgreSQL and SQLite write. */
const DUMP =
  /^-- (?:MySQL|MariaDB|PostgreSQL database|phpMyAdmin SQL) dump|^PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;/im;
const COPIED_ROWS = /^COPY .* FROM stdin;\n(?!\\\.)/m;
const INSERTED_ROW = /^\s*INSERT +INTO\b|\),\s*\(/gim;
const SAVED_COOKIES = /^\s*\{\s*"cookies":\s*\[/;
const NEXT_RECORD = /\},\s*\{/g;

/** A migration or a configuration may hold a few rows too. */
const FEWEST_ROWS = 20;

export const hasDataName = (path: string): boolean => DATA_NAME.test(path);

/** A log or a saved diff repeats what commands print, and what open files say. */
const OUTPUT_NAME = /\.(?:log(?:\.\w+)*|diff|patch)$/i;
const SQL_OR_JSON = /\.(?:sql|json)$/i;

/** By its name, it may be a data file whose lines are its own. */
export const mayHoldRecords = (path: string): boolean =>
  (hasDataName(path) || SQL_OR_JSON.test(path)) && !OUTPUT_NAME.test(path);

/** SQL and JSON are as often code, so their content decides. `text` is missing for a file too large to read. */
export function isDataFile(path: string, text: string | undefined): boolean {
  if (hasDataName(path)) return true;
  if (!SQL_OR_JSON.test(path)) return false;
  if (text === undefined) return true;
  const rows = (row: RegExp): number => text.match(row)?.length ?? 0;
  if (/\.json$/i.test(path))
    return (
      SAVED_COOKIES.test(text) || (/^\s*(?:\{\s*"\w+":\s*)?\[\s*\{/.test(text) && rows(NEXT_RECORD) >= FEWEST_ROWS)
    );
  return COPIED_ROWS.test(text) || rows(INSERTED_ROW) >= (DUMP.test(text) ? 1 : FEWEST_ROWS);
}
