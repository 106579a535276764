// Drives a chat in this process, for what the model interface offers and no command does.
import { vi } from 'vitest';
import { redact } from '../../native-host/guard/redact.ts';
import { newMarker } from '../../native-host/models/chatgpt/marker.ts';
import { chatgpt } from '../../native-host/models/chatgpt/model.ts';
import type { PageTurn } from '../../native-host/models/chatgpt/types.ts';
import type { ChatOptions, TurnRequest } from '../../native-host/models/model.ts';
import type { Rig } from '../support/browser.ts';

export function openChat(rig: Rig, options: Partial<ChatOptions<PageTurn>> = {}) {
  vi.stubEnv('DUALBRAIN_HOME', rig.sandbox.state);
  const chat = chatgpt.open({ signal: new AbortController().signal, onStage: () => {}, ...options });
  const saved: PageTurn[] = [];
  const say = (words: string, request: Partial<TurnRequest<PageTurn>> = {}) => {
    const marker = newMarker();
    const message = redact(`${words}\n\nStart with BEGIN-${marker.slice(-8)}, and end with ${marker}`);
    return chat.turn({ message, marker, save: (state) => void saved.push(state), ...request });
  };
  return { ...chat, say, saved };
}
