// The secrets in the current workspace's withheld files, which are masked wherever another text repeats them. They are
// read anew by each operation and each step of a job, and are never stored.
import { basename } from 'node:path';
import { parseEnv } from 'node:util';
import { digest } from '../system/digest.ts';
import { cachedForWorkspace, currentRoot } from './current-workspace.ts';
import { readThroughLinks } from './read-file.ts';
import { indexSecrets, type SecretIndex } from './redaction/echoes.ts';
import { findSecrets } from './redaction/find.ts';
import { isCode, isPlaceholder } from './redaction/look-alikes.ts';
import { proofFor } from './redaction/names.ts';
import { isSecret, Proof } from './redaction/values.ts';
import { withheldOnDisk } from './withheld-files.ts';
import { holdsSettings } from './withheld-names.ts';

/** Files of credentials are small. */
const MAX_FILE_BYTES = 64 * 1024;
const MAX_CHARACTERS = 1024 * 1024;
/** A shorter word is more likely a name, as in `SERVICE_KEY=billing`. */
const SHORTEST_PLAIN_KEY = 10;

type WithheldText = { path: string; text?: string };

type KnownSecrets = { texts: Set<string | undefined>; values: string[]; index?: SecretIndex };

const secretsOf = cachedForWorkspace((root) =>
  learn({ texts: new Set(), values: [] }, withheldOnDisk(root, MAX_FILE_BYTES, MAX_CHARACTERS, readThroughLinks)),
);

export function knownSecrets(): SecretIndex | undefined {
  const root = currentRoot();
  return root === undefined ? undefined : secretsOf(root).index;
}

/** Differs once other secrets are known, so that text which was redacted before is not used again. */
export function knownSecretsDigest(): string {
  const root = currentRoot();
  return digest(root === undefined ? [] : [...new Set(secretsOf(root).values)].sort());
}

/** Adds the secrets of versions that only git holds, such as a committed `.env` before its password was changed. */
export function addKnownSecrets(versions: WithheldText[]): void {
  const root = currentRoot();
  if (root !== undefined) learn(secretsOf(root), versions);
}

function learn(known: KnownSecrets, files: WithheldText[]): KnownSecrets {
  const unread = files.filter(({ text }) => !known.texts.has(text) && known.texts.add(text));
  known.values = known.values.concat(valuesIn(unread));
  return Object.assign(known, { index: indexSecrets(known.values, true) });
}

function valuesIn(files: WithheldText[]): string[] {
  let room = MAX_CHARACTERS;
  return files.flatMap(({ path, text = '' }) => {
    if (text.length > MAX_FILE_BYTES || (room -= text.length) < 0) return [];
    const isSettings = holdsSettings(path);
    const found = findSecrets(text, path, isSettings).spans.map(({ start, end }) => text.slice(start, end));
    const variables = isSettings ? (Object.entries(parseEnv(text)) as [string, string][]) : [];
    // A file that holds one secret is named for it, as Docker's are.
    if (/^\s*\S+\s*$/.test(text)) variables.push([basename(path, '.txt'), text.trim()]);
    const passwords = variables.filter(([name, value]) => isCredential(value, proofFor(name)));
    // A password that is also the name of the user or the database is no secret, and may be the project's name.
    const names = new Set(
      variables.flatMap(([name, value]) =>
        /USER|NAME|DB$|DATABASE$/i.test(name) && proofFor(name) === undefined ? value : [],
      ),
    );
    return [...found, ...passwords.map(([, value]) => value)]
      .filter((value) => !(names.has(value) && /^[\w-]{1,15}$/.test(value)) && !value.includes('\n'))
      .flatMap(spellings);
  });
}

/** What redaction would take for a word, a name or a sentence is none of these in a withheld file. */
function isCredential(value: string, proof: Proof | undefined): boolean {
  if (proof === undefined) return false;
  if (proof === Proof.None && /[^\w-]/.test(value)) return !isPlaceholder(value) && !isCommand(value);
  return isSecret(value, proof === Proof.Mixed && value.length >= SHORTEST_PLAIN_KEY ? Proof.None : proof);
}

/** Masked, it would hide that logic wherever the change uses it. */
const isCommand = (value: string): boolean => isCode(value) || (value.includes(' ') && /[|;&>/]/.test(value));

/** As it stands in a URL, a string, XML or a Kubernetes Secret. */
function spellings(value: string): string[] {
  const escaped = [encodeURIComponent(value), JSON.stringify(value).slice(1, -1), value.replaceAll('&', '&amp;')];
  const inSingleQuotes = ["\\'", "''"].map((quote) => value.replaceAll("'", quote));
  return [value, ...escaped, ...inSingleQuotes, Buffer.from(value).toString('base64')];
}
