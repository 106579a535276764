import type { Evidence, EvidenceRequest } from '../context/evidence/evidence.ts';
import { safe, type SafeText } from '../guard/safe-text.ts';
import { paragraphs } from './prompts.ts';
import { fieldsOf } from './reply.ts';

const GAP = 2;
/** Kept for the line that says how many requests went unserved. */
const NOTICE_ROOM = 160;

/** Answers one round of requests in at most `room` characters, refusals included. */
export async function serveEvidence(
  evidence: Evidence,
  asked: unknown[],
  most: number,
  room: number,
): Promise<SafeText> {
  const requests = asked.slice(0, most).map(requestOf);
  const serve = async (index: number, cap: number): Promise<SafeText> => {
    const request = requests[index];
    if (request) return (await evidence(request, cap)).text;
    const refusal = safe`Refused request ${index + 1}: not a read_file, search, list or diff with its path or text`;
    return refusal.length <= cap ? refusal : safe``;
  };

  let free = room - NOTICE_ROOM;
  const texts: SafeText[] = [];
  for (const index of requests.keys()) texts.push(await serve(index, free));
  // Shortest first, so that each long answer gets an equal share of what the short ones leave.
  const bySize = [...texts.entries()].sort(([, a], [, b]) => a.length - b.length);
  for (const [done, [index, text]] of bySize.entries()) {
    const share = Math.floor(free / (texts.length - done)) - GAP;
    const fitted = text.length > share ? await serve(index, share) : text;
    texts[index] = fitted;
    free -= fitted.length + GAP;
  }

  const [surplus, crowdedOut] = [asked.length - requests.length, texts.filter((text) => text === '').length];
  return paragraphs(
    ...texts,
    crowdedOut > 0 && safe`Refused ${crowdedOut} of the requests: over the evidence budget`,
    surplus > 0 && safe`Refused the last ${surplus} of the requests: over the limit of ${most} in one round`,
  );
}

function requestOf(asked: unknown): EvidenceRequest | undefined {
  const { type, path, text, from, to } = fieldsOf(asked);
  if (type === 'search') return typeof text === 'string' ? { type, text } : undefined;
  const named = path ?? (type === 'read_file' ? undefined : '');
  if (typeof named !== 'string') return undefined;
  if (type === 'read_file') return { type, path: named, from: lineOf(from), to: lineOf(to) };
  return type === 'list' || type === 'diff' ? { type, path: named } : undefined;
}

/** Models also count from 0, and write numbers as strings. */
function lineOf(value: unknown): number | undefined {
  return Number(value ?? 0) === 0 ? undefined : Number(value);
}
