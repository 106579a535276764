import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '../../native-host/guard/redact.ts';
import { createSandbox } from '../../test/support/sandbox.ts';
import { median } from './measure.ts';

const LINE_LENGTH = 5_000_000;
const PACKAGES = ['zod', 'puppeteer-core', 'isomorphic-git', 'vite', 'commander', '@types/node'];

const noise = (length: number): string => randomBytes(length).toString('hex').slice(0, length);

/** What each line repeats: text that starts a rule over and over, and text that is all secrets. */
const LINES: Record<string, () => string> = {
  'one letter': () => 'a',
  base64: () => randomBytes(300).toString('base64'),
  spaces: () => ' ',
  backslashes: () => '\\',
  'escaped line breaks': () => 'a\\n',
  'colour codes': () => '\x1b[31ma',
  'URL escapes': () => '%3D',
  'token prefixes': () => 'sk-',
  'JWT openings': () => '-eyJ',
  'distinct tokens': () => `ghp_${noise(36)} `,
  'distinct passwords': () => `password="${noise(12)}" `,
  'escaped passwords': () => `\\"password\\":\\"${noise(12)}\\",`,
  'names alone': () => 'key ',
  'names in prose': () => 'secret ',
  'near misses': () => 'password is ',
  'short passwords': () => `pw=${noise(8)} `,
  'chained names': () => 'password=',
  'names with variables': () => 'token: value, ',
  'open quotes': () => 'secret="',
  'URL openings': () => 'a://b:',
  commands: () => 'mysql -u ',
  'BEGIN lines': () => '-----BEGIN PRIVATE KEY-----',
  'END lines': () => '-----END PRIVATE KEY-----',
  'random words': () => `${randomBytes(18).toString('base64')} `,
  'unnamed passwords': () => `login(a, "Xy${noise(8)}!"); `,
  'value fields': () => `{"name":"key","value":"${noise(12)}"},`,
  cookies: () => 'Cookie: a=b; ',
};

/** Processor time, which other work on the machine disturbs less than the clock. */
function seconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

function sourceFiles(): { path: string; text: string }[] {
  return PACKAGES.flatMap((name) => {
    const folder = join(import.meta.dirname, '../../node_modules', name);
    return readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && /\.[jt]s$/.test(entry.name))
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
  });
}

function longLine(piece: () => string): string {
  let line = '';
  while (line.length < LINE_LENGTH) line += piece();
  return Buffer.from(line).toString();
}

export async function run(): Promise<void> {
  // Masking creates a key, which does not belong in the real state folder.
  const sandbox = createSandbox();
  const { env } = process;
  process.env = { ...env, DUALBRAIN_HOME: sandbox.env.DUALBRAIN_HOME };
  try {
    measureSource();
    measureLines();
  } finally {
    process.env = env;
    sandbox.dispose();
  }
}

function measureSource(): void {
  const files = sourceFiles();
  const megabytes = files.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / 1e6;
  const rounds = Array.from({ length: 5 }, () => seconds(() => files.forEach(({ text, path }) => redact(text, path))));
  console.log(
    `Redaction of ${files.length} source files, ${megabytes.toFixed(1)} MB: ${(megabytes / median(rounds)).toFixed(0)} MB/s`,
  );
}

function measureLines(): void {
  const lines = Object.entries(LINES).map(([name, piece]) => {
    const line = longLine(piece);
    return { name, time: seconds(() => redact(line)) };
  });
  console.log(`The slowest of ${lines.length} lines of 5 MB:`);
  for (const { name, time } of lines.sort((a, b) => b.time - a.time).slice(0, 5))
    console.log(`  ${time.toFixed(2)} s  ${name}`);
}
