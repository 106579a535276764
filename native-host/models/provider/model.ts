// A provider as a reviewer: any gateway or local server with OpenAI's Chat Completions.
import { mayBeOut } from '../../../shared/delivery.ts';
import { describeError, Failure } from '../../../shared/errors/index.ts';
import { type ChatMessage, complete, type Completion } from '../../search/completion.ts';
import { requireProvider } from '../../search/providers.ts';
import { settingsFile } from '../../system/settings.ts';
import { stripMarker } from '../chatgpt/marker.ts';
import type { Answer, ChatOptions, Model, TurnRequest, TurnState } from '../model.ts';
import { withoutReasoning } from './reasoning.ts';

/** A stream spends some 200 bytes on each token, those of its reasoning too. */
const MAX_REPLY_BYTES = 64 * 1024 * 1024;

/** A word, a number, a run of signs or a run of spaces. Tokenizers cut a text at these, and often within them too. */
const PIECE = /[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+/gu;
/** A server that counts fewer tokens than this share of the pieces has dropped a part of the message. */
const LEAST_TOKENS_PER_PIECE = 0.8;

/** The gateway remembers nothing, so a chat is its messages. */
type ProviderTurn = TurnState & { chat: { messages: ChatMessage[] } };

export function providerModel(name: string): Model<ProviderTurn> {
  return {
    isLocal: true,
    check: async () => void requireProvider(name),
    open(options) {
      let chat = options.continue ?? { messages: [] };
      async function turn(request: TurnRequest<ProviderTurn>): Promise<Answer<ProviderTurn>> {
        const answer = await ask(name, chat.messages, request, options);
        chat = answer.chat;
        return answer;
      }
      return { turn, pause() {}, async close() {} };
    },
    // A later round would send all of the chat again, and the whole change is shorter than that.
    lasts: () => false,
  };
}

async function ask(
  name: string,
  earlier: ChatMessage[],
  { message, marker, saved, save, beforeSend }: TurnRequest<ProviderTurn>,
  { model, effort, signal, onStage }: ChatOptions<ProviderTurn>,
): Promise<Answer<ProviderTurn>> {
  if (mayBeOut(saved)) throw new Failure('answer_lost');
  const stored = requireProvider(name);
  const provider = { ...stored, model: model ?? stored.model };
  const messages: ChatMessage[] = [...earlier, { role: 'user', content: message }];
  const seconds = settingsFile.read().answer_timeout_minutes * 60;
  const state = { chat: { messages: earlier }, link: null };
  let mayBeTaken = true;
  function onNotTaken(): void {
    mayBeTaken = false;
    save({ ...state, delivery: 'unsent' });
  }
  const limits = { totalSeconds: seconds, idleSeconds: seconds, maxBytes: MAX_REPLY_BYTES, signal, onNotTaken };

  await beforeSend?.(undefined);
  onStage('sending');
  save({ ...state, delivery: 'sent' });
  const request = { messages, effort: effort === 'extra-high' ? 'xhigh' : effort };
  const completion = await complete(provider, request, limits, () => onStage('awaiting_answer')).catch(
    (error: unknown) => {
      signal.throwIfAborted();
      throw mayBeTaken ? lostAnswer(name, error) : error;
    },
  );
  // A cache can lower the count for a later message, whose start the server has seen.
  checkWhole(name, completion, earlier.length === 0 ? message : '');
  const content = withoutReasoning(completion.text, marker);
  if (content === undefined) throw new Failure('answer_lost', `${name} stopped while reasoning, and gave no answer.`);
  const chat = { messages: [...messages, { role: 'assistant', content } as const] };
  return { ...stripMarker(content, marker), chat, link: null, model: provider.model, notes: [] };
}

/** The gateway's own errors speak of searches, except where they pass on what the server said. */
function lostAnswer(name: string, error: unknown): Failure {
  const { code, message } = describeError(error);
  const cause = `${name} may have the message, but gave no whole answer (${code}). It is not sent again.`;
  if (code === 'http_error') return new Failure('answer_lost', cause, `${message} Then start a new job.`);
  const fix = code.endsWith('_timeout') ? 'Raise `answer_timeout_minutes`' : "Check the server's log";
  return new Failure('answer_lost', cause, `${fix}, then start a new job.`);
}

function checkWhole(name: string, { isWhole, promptTokens }: Completion, message: string): void {
  if (!isWhole) throw new Failure('answer_lost', `The answer of ${name} was cut off, so it counts for nothing.`);
  const pieces = message.match(PIECE)?.length ?? 0;
  if (promptTokens && promptTokens < pieces * LEAST_TOKENS_PER_PIECE)
    throw new Failure(
      'answer_lost',
      `${name} read only ${promptTokens} tokens of a message of ${message.length} characters, so its answer counts for nothing.`,
      "Raise the server's context length, or lower `context_budget`. Then review again.",
    );
}
