import { inWorkspace } from './current-workspace.ts';
import { MASK, REDACTION_MARK } from './redaction/mask.ts';
import type { SafeText } from './safe-text.ts';

/** For a model's own words that go back to it: the tag on a guess at a secret would tell it whether the guess was right. */
export function withoutTags(text: SafeText): SafeText {
  return text.replaceAll(MASK, REDACTION_MARK) as SafeText;
}

/** For a request that is only repeated to the model that made it: a mask on a secret of `.env` would confirm its guess too. */
export function asRequested(redacted: () => SafeText): SafeText {
  return withoutTags(inWorkspace(undefined, redacted));
}
