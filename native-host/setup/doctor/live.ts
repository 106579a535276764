// One small message with what editors and renderers tend to mangle. Only this shows that the real site works.
import { Failure } from '../../../shared/errors/index.ts';
import { english } from '../../../shared/phrases.ts';
import { stageText } from '../../../shared/stages.ts';
import { ESCAPED_NOTE } from '../../models/chatgpt/collect.ts';
import { DEFUSED_NOTE } from '../../models/chatgpt/defuse.ts';
import { newMarker } from '../../models/chatgpt/marker.ts';
import { chatgpt } from '../../models/chatgpt/model.ts';
import type { Answer } from '../../models/model.ts';
import { openingMarker } from '../../../shared/marker.ts';
import { askForMarkers } from '../../dialogue/prompts.ts';
import { redact } from '../../guard/redact.ts';
import { safe } from '../../guard/safe-text.ts';
import { readInstall, writeInstall } from '../record.ts';
import type { Observation } from './check.ts';

const SAMPLE = safe`def __check__(*args, **kwargs):
    # https://example.com/a_b?x=1&y=2#top

    if len(args) < 2:
\t\treturn "你好，世界  こんにちは 🙂"
    return r"C:\\new\\_dir" + '<b>&amp;</b> [x](y) \`z\`'`;

export async function checkRoundTrip(signal: AbortSignal, onStage: (stage: string) => void): Promise<Observation> {
  const { text, link, ...answer } = await exchange(signal, onStage);
  const notes = answer.notes.map(english);
  const see = link ? ` The chat: ${link}` : '';
  if (notes.includes(english(ESCAPED_NOTE))) throw new Failure('round_trip_failed', `${english(ESCAPED_NOTE)}${see}\n`);
  const block = /^(`{3,}).*\n([^]*?)\n\1$/m.exec(text)?.[2];
  if (block === undefined) throw new Failure('round_trip_failed', `The answer holds no code block.${see}\n`);
  // A defused address may come back with its brackets or without.
  const difference = firstDifference(
    notes.includes(english(DEFUSED_NOTE)) ? block.replaceAll(/\[([:.])\]/g, '$1') : block,
  );
  if (difference) throw new Failure('round_trip_failed', `${difference}${see}\n`);

  const install = readInstall();
  if (install) writeInstall({ ...install, proven: true });
  if (notes.length > 0) return { remark: `The code block came back. ${notes.join(' ')}${see}` };
  return `The message went unaltered, and its code block came back exactly.${see}`;
}

async function exchange(signal: AbortSignal, onStage: (stage: string) => void): Promise<Answer> {
  const marker = newMarker();
  const message = safe`This tests a connection. Repeat the code block below exactly, character for character, in one code block.

\`\`\`python
${SAMPLE}
\`\`\`

${askForMarkers(redact(openingMarker(marker)))} ${redact(marker)}`;
  const chat = chatgpt.open({ signal, onStage: (stage) => onStage(stageText(stage)) });
  try {
    // There is no job to resume, so there is nothing to save.
    return await chat.turn({ message, marker, save: () => {} });
  } catch (error) {
    throw signal.aborted ? new Failure('interrupted', 'The check was stopped.', '') : error;
  } finally {
    await chat.close();
  }
}

function firstDifference(block: string): string | undefined {
  const [sent, back] = [SAMPLE.split('\n'), block.split('\n')];
  const at = (sent.length > back.length ? sent : back).findIndex((_, index) => sent[index] !== back[index]);
  const show = (line = ''): string => JSON.stringify(line.slice(0, 200));
  return at < 0
    ? undefined
    : `Line ${at + 1} of the code block went as ${show(sent[at])} and came back as ${show(back[at])}.`;
}
