// Turns the English that a job holds back into codes, which the popup says in the person's language.
import type { Enclosure, Job, NotShown } from '../../shared/job.ts';
import {
  NAME_PHRASES,
  NOTE_PHRASES,
  type Phrase,
  type PhraseCode,
  REASON_PHRASES,
  SCOPE_PHRASES,
  SLOT,
  type Wording,
} from '../../shared/phrases.ts';
import type { ShownEnclosure, ShownOmission } from '../../shared/popup-messages.ts';

function parserOf(table: Partial<Record<PhraseCode, string>>): (text: string) => Phrase | undefined {
  const patterns = Object.entries(table).map(([code, template]) => {
    const literal = template.replaceAll(/[$()*+.?[\\\]^|]/g, '\\$&');
    const source = literal.replaceAll(SLOT, (_, slot) => (slot === 'word' ? '(\\S+)' : '(.+?)'));
    return { code: code as PhraseCode, pattern: new RegExp(`^${source}$`, 's'), slots: template.match(SLOT) ?? [] };
  });
  return function parse(text): Phrase | undefined {
    for (const { code, pattern, slots } of patterns) {
      const found = pattern.exec(text)?.slice(1);
      const values = found?.map((value, index) => (slots[index] === '{phrase}' ? parse(value) : value));
      if (values?.every((value) => value !== undefined)) return { code, values };
    }
    return undefined;
  };
}

const [parseScope, parseName] = [parserOf(SCOPE_PHRASES), parserOf(NAME_PHRASES)];
const [parseReason, parseNote] = [parserOf(REASON_PHRASES), parserOf(NOTE_PHRASES)];

export const scopeWording = (text: string): Wording => parseScope(text) ?? text;

export const noteWording = (text: string): Wording => parseNote(text) ?? text;

/** A review with no focus is named after its scope. Any other title is a person's or an agent's words. */
export function titleInfoOf({ kind, title }: Pick<Job, 'kind' | 'title'>): Phrase | undefined {
  return kind === 'review' ? parseScope(title) : undefined;
}

export function shownOmission(omission: NotShown): ShownOmission {
  return { ...omission, name: parseName(omission.path), reason: parseReason(omission.reason) ?? omission.reason };
}

export function shownEnclosure(file: Enclosure): ShownEnclosure {
  return file.role === 'change' ? file : { ...file, name: parseName(file.path) };
}
