import { CHATGPT } from '../../shared/chat-url.ts';
import type { Settings } from '../system/settings.ts';

/** A project keeps its chats, so the more private setting wins where both are set. */
export function newChatUrl({ temporary_chat, chatgpt_project }: Settings): string {
  return temporary_chat ? `${CHATGPT}/?temporary-chat=true` : (chatgpt_project ?? `${CHATGPT}/`);
}
