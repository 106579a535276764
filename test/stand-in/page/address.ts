import { pathOf } from '../protocol.ts';
import { report } from './network.ts';
import { isClassic, isTemporary, options, project } from './setup.ts';

function show(id: string): void {
  const path = options.design === 'feed' ? `/chat/${id}` : pathOf(id, project);
  history.replaceState(null, '', `${path}${isTemporary ? '?temporary-chat=true' : ''}`);
  report('url');
}

/** The address of a new chat before its id is known. */
export function showProvisionalUrl(): void {
  if (options.design || (isTemporary && options.temporaryUrl === 'no-id')) return;
  show(`${isClassic ? 'WEB:' : 'local-chatgpt%3A'}${crypto.randomUUID()}`);
}

export function showRealUrl(chatId: string | null): void {
  if (chatId && (!isTemporary || options.temporaryUrl === 'real')) show(chatId);
}
