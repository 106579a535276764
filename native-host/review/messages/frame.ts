// What stands around a message's contents for each kind of reviewer: its instructions, its format and its size.
import { isProvider } from '../../../shared/findings.ts';
import type { ReviewerName } from '../../../shared/job.ts';
import { messageSize } from '../../dialogue/message-size.ts';
import { type Frame, limitsFor } from '../../dialogue/messages.ts';
import { safeParagraphs } from '../../dialogue/prompts.ts';
import { safe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import { settingsFile } from '../../system/settings.ts';
import { choiceFor } from '../review.ts';
import type { RoundMaterial } from './part-contents.ts';
import { type Extent, instructionsFor, verdictFormat } from './prompts.ts';

/** About 100,000 tokens, which leaves Codex room to work. */
const FOR_CODEX = 400_000;
/** With its evidence, that fits a window of 128,000 tokens. */
const FOR_PROVIDER = 200_000;

type PartTerms = { part?: [number: number, of: number]; hasFindings: boolean; given?: string[] };

export function frameOf(
  { reviewer, extent }: { reviewer: ReviewerName; extent: Extent },
  { review, snapshot, topic, plan }: RoundMaterial,
  { part, hasFindings, given = [] }: PartTerms,
): Frame {
  const occasion = { scope: snapshot.scope, rounds: topic.rounds.length, extent, hasPlan: plan.length > 0, part };
  const plain = { instructions: instructionsFor(occasion), format: verdictFormat({ hasFindings }) };
  const { uploads } = review.attachments;
  if (isProvider(reviewer))
    return { ...plain, limits: limitsFor(settingsFile.read().context_budget ?? FOR_PROVIDER), uploads: [] };
  if (reviewer === 'chatgpt')
    return {
      ...plain,
      limits: limitsFor(messageSize(choiceFor(review, reviewer))),
      uploads: uploads.filter(({ hash }) => !given.includes(hash)),
      // Even a chat that has had it gets it again, as ChatGPT's sandbox forgets its files.
      archive: review.archive,
    };
  // Codex can open a picture itself.
  const onDisk = uploads.map(({ name, file }) => safe`Attached: ${safeName(name)}, at ${safeName(file)}`);
  return {
    instructions: safeParagraphs(plain.instructions, ...onDisk),
    format: verdictFormat({ hasSchema: true, hasFindings }),
    limits: { ...limitsFor(FOR_CODEX), evidence_rounds: 0, hasSchema: true },
    uploads: [],
  };
}
