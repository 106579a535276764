import type { Search } from './keywords.ts';
import { anyOf, COLOUR_CODE, eachMatch, endOf, matchAt, pattern } from './patterns.ts';
import { hasBothCases, looksRandom } from './randomness.ts';
import { type Span, spanOf } from './span.ts';

const PRIVATE_LABEL = /[A-Z0-9 +]{0,30}(?:PRIVATE[ +]KEY|SECRET[ +]KEY)(?:[ +]BLOCK)?|OpenVPN [\w -]{0,24}key(?: V1)?/;

/** How base64 of a private key starts: OpenSSH, PKCS #1 and DSA, PKCS #8, SEC 1. Public keys and certificates differ. */
const BODY_OPENINGS = anyOf(`
  b3BlbnNzaC1rZXktdjE MII[A-Za-z0-9+/]{3}IBAAK[BC] MII[A-Za-z0-9+/]{3}IBADANBgkqhkiG9w0BAQEFAAS
  MC4CAQAwBQYDK2V MIGHAgEAMBMG MIG2AgEAMBAG MHcCAQEEI MHQCAQEEI MIGkAgEBBD MIHcAgEBBEI`);

const LANDMARK = pattern('g')`
  BEGIN[ +]${PRIVATE_LABEL}[ ]?-{3,5} | Private-Lines:[ ]\d+ | (END[ +]${PRIVATE_LABEL}[ ]?---) | (${BODY_OPENINGS})`;

/** Escapes and colour codes are matched only so that their letters are not taken for the start of a line of the key. */
const PIECE = pattern('g')`
  (--[- ]?(?:END|BEGIN)[ +] | Private-MAC:) | ${COLOUR_CODE} | \\[nrt] | %[0-9A-F]{2} | ([A-Za-z0-9+/]+={0,2})`;
const AT_LINE_END = /[ \t,;]{0,4}(?:[\r\n"'`\\%\x1b<]|$|---|\.\.\.|…|\[)|(?<==) =/y;

/** The most that may stand between two lines of one key: a log's prefix, or headers such as `DEK-Info`. */
const MAX_GAP = 400;
const MIN_LINE = 24;

/**
 * Finds armoured private keys, however their lines are indented, prefixed, quoted or cut off. Only random base64 is
 * masked, never simply what lies between BEGIN and END, where code could hide.
 */
export function findPrivateKeys({ text, spans }: Search): void {
  let done = 0;
  eachMatch(LANDMARK, text, (landmark) => {
    if (landmark.index < done) return;
    const [label, isEnd, isBody] = landmark;
    const start = isEnd ? startOfBody(text, landmark.index, done) : isBody ? landmark.index : endOf(landmark);
    const inDiff = /(?:^|\n)\+-+ ?$/.test(text.slice(Math.max(0, landmark.index - 8), landmark.index));
    done = readBody(text, start, { hex: label.includes('OpenVPN'), inDiff }, spans);
    if (isEnd) done = Math.max(done, endOf(landmark));
  });
}

/** Masks the lines of one key, and returns where it ends. */
function readBody(text: string, from: number, format: { hex: boolean; inDiff: boolean }, spans: Span[]): number {
  let end = from;
  let fullLine: RegExpExecArray | undefined;
  for (let piece = matchAt(PIECE, text, from); piece; piece = matchAt(PIECE, text, endOf(piece))) {
    const [, boundary, run] = piece;
    if (boundary) return boundary.includes('BEGIN') ? piece.index : endOf(piece);
    if (piece.index - end > MAX_GAP) return piece.index;
    if (!run) continue;
    const full = isFullLine(run) || (format.hex && /^\+?[a-f0-9]{16,32}$/.test(run));
    if (!full && !(fullLine && isLastLine(text, piece, fullLine))) continue;
    const sign = format.inDiff && run[0] === '+' && text[piece.index - 1] === '\n' ? 1 : 0;
    spans.push(spanOf(piece.index + sign, run.slice(sign)));
    fullLine = full ? piece : undefined;
    end = endOf(piece);
  }
  return text.length;
}

function isFullLine(run: string): boolean {
  return run.length >= MIN_LINE && (hasBothCases(run) || run.includes('AAAA')) && looksRandom(run, 0.3);
}

/** A key's last line is too short to tell by itself, so it must also stand where the line before it did. */
function isLastLine(text: string, piece: RegExpExecArray, previous: RegExpExecArray): boolean {
  const run = piece[0];
  if (run.length < 4 || !matchAt(AT_LINE_END, text, endOf(piece))) return false;
  const lines = text.slice(endOf(previous), piece.index).split('\n');
  if (lines.length > 2) return false;
  if (lines.length === 2) {
    const column = previous.index - text.lastIndexOf('\n', previous.index) - 1;
    if (lines[1]!.length > column) return false;
  }
  if (run.endsWith('=')) return /^\+?(?:.{4})+$/.test(run) || looksRandom(run, 0.2);
  return run.length >= 8 && looksRandom(run.replace(/[+/]/g, ''), /\d/.test(run) ? 0.2 : 0.3);
}

/** For an END line whose BEGIN was cut off, as in the tail of a log: goes back over the lines that hold base64. */
function startOfBody(text: string, endLine: number, limit: number): number {
  const lines = text.slice(limit, endLine).split('\n');
  let start = endLine;
  for (let back = 0; lines.length > 0; back++) {
    const line = lines.pop()!;
    // The END line itself, a checksum and a short last line come first.
    if (line.includes('--END') || (back > 2 && !/[A-Za-z0-9+/]{24}/.test(line))) break;
    start -= line.length + (back > 0 ? 1 : 0);
  }
  return start;
}

const ENCODED_FILE = /(?:LS0tLS1CRUdJTi|eyJ|ewo[gJ])[A-Za-z0-9+/]{40}[A-Za-z0-9+/]*={0,2}/g;
const HOLDS_SECRET =
  /^-----BEGIN [A-Z ]*PRIVATE KEY|^\{"auths":[^}]|"(?:private_key|client_secret|password|auth)": ?"[^"]/;

/** Finds a whole key file or credentials file that was encoded once more, as in a kubeconfig or a CI variable. */
export function findEncodedKeys({ text, spans }: Search): void {
  eachMatch(ENCODED_FILE, text, ({ 0: encoded, index }) => {
    if (HOLDS_SECRET.test(Buffer.from(encoded.slice(0, 1000), 'base64').toString())) spans.push(spanOf(index, encoded));
  });
}
