// `npx tsx scripts/bench/clones.ts FOLDER [--list FILE]`
// How much of what the guard masks in real projects is code.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import Prism from 'prismjs';
import loadLanguages from 'prismjs/components/index.js';
import { inWorkspace } from '../../native-host/guard/current-workspace.ts';
import { decodeAt } from '../../native-host/guard/encodings.ts';
import { createPolicy } from '../../native-host/guard/policy.ts';
import { readRegularFile } from '../../native-host/guard/read-file.ts';
import { locateSecrets } from '../../native-host/guard/redact.ts';
import type { Span } from '../../native-host/guard/redaction/span.ts';
import { groupBy } from '../../shared/group-by.ts';
import { createSandbox } from '../../test/support/sandbox.ts';

/** Prism shares no rule with the redactor, so it is a second opinion on what is code. */
const LANGUAGES: Record<string, string> = Object.fromEntries(
  `js:javascript mjs:javascript cjs:javascript jsx:jsx ts:typescript tsx:tsx c:c h:c cc:cpp cpp:cpp cs:csharp java:java
  kt:kotlin kts:kotlin py:python rb:ruby php:php pl:perl go:go rs:rust swift:swift ex:elixir exs:elixir`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [extension: string, language: string]),
);
const TEXT_TOKEN = /string|comment|char|heredoc|attr-value|plain-text/;
const CODE_TOKEN = /^interpolation$/;

/** One value in one project, at its first place, or at its first place in code. */
type MaskedValue = { project: string; place: string; value: string; line: string; isCode: boolean };

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: 'string' } },
});
const [folder] = positionals;
if (!folder) throw new Error('Name a folder of clones.');
const projects = readdirSync(folder).filter((name) => existsSync(join(folder, name, '.git')));
const sandbox = createSandbox();
process.env.DUALBRAIN_HOME = sandbox.state;
loadLanguages(Object.values(LANGUAGES));

const git = (root: string, ...args: string[]): string =>
  execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 30 });

/** For each character, whether the highlighter takes it for code. */
function codeIn(text: string, language: string): Uint8Array {
  const isCode = new Uint8Array(text.length);
  let position = 0;
  function visit(stream: Prism.TokenStream, inCode: boolean): void {
    if (typeof stream === 'string') isCode.fill(Number(inCode), position, (position += stream.length));
    else if (Array.isArray(stream)) for (const token of stream) visit(token, inCode);
    else visit(stream.content, CODE_TOKEN.test(stream.type) || (inCode && !TEXT_TOKEN.test(stream.type)));
  }
  visit(Prism.tokenize(text, Prism.languages[language] as Prism.Grammar), true);
  return isCode;
}

function maskedInFile(project: string, path: string, text: string): MaskedValue[] {
  const [spans] = locateSecrets([text], path) as [Span[]];
  const language = LANGUAGES[extname(path).slice(1)];
  const code = spans.length > 0 && language ? codeIn(text, language) : undefined;
  return spans.map(({ start, end }) => {
    const [before, after] = [text.slice(Math.max(start - 70, 0), start), text.slice(end, end + 30)];
    const value = text.slice(start, end);
    const line = `${before.replace(/^[^]*\n\s*/, '')}«${value.slice(0, 50)}»${after.replace(/\n[^]*/, '')}`;
    return { project, place: path, value, line, isCode: code?.subarray(start, end).includes(1) ?? false };
  });
}

function maskedIn(project: string, root: string): MaskedValue[] {
  const policy = createPolicy(root);
  const all = git(root, 'ls-files', '-z')
    .split('\0')
    .flatMap((path) => {
      const bytes = path === '' || policy(path) ? undefined : readRegularFile(join(root, path));
      const text = Buffer.isBuffer(bytes) ? decodeAt(join(root, path), bytes)?.text : undefined;
      return text ? maskedInFile(project, path, text) : [];
    });
  return [...groupBy(all, ({ value }) => value).values()].map(
    (places) => places.find(({ isCode }) => isCode) ?? (places[0] as MaskedValue),
  );
}

const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(2)}%)`;

try {
  const masked: MaskedValue[] = [];
  for (const project of projects) {
    const root = realpathSync(join(folder, project));
    const values = inWorkspace(root, () => maskedIn(project, root));
    for (const value of values) masked.push(value);
    console.log(
      `${project}: ${values.length} values masked, ${values.filter(({ isCode }) => isCode).length} of them code`,
    );
  }
  console.log(`Masked values that are code: ${share(masked.filter(({ isCode }) => isCode).length, masked.length)}`);
  const rows = masked.map(
    ({ project, place, line, isCode }) => `${isCode ? 'code' : 'text'}\t${project}\t${place}\t${line}\n`,
  );
  if (options.list) writeFileSync(options.list, rows.join(''));
} finally {
  sandbox.dispose();
}
