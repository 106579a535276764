import { MASK, REDACTION_MARK } from './redaction/mask.ts';
import type { SafeText } from './safe-text.ts';

/** For a model's own words that go back to it: the tag on a guess at a secret would tell it whether the guess was right. */
export function withoutTags(text: SafeText): SafeText {
  return text.replaceAll(MASK, REDACTION_MARK) as SafeText;
}
