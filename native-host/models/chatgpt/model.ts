import { requireBrowser } from '../../browser/browsers.ts';
import type { Model } from '../model.ts';
import { openChat, pickerChoice } from './chat.ts';
import type { PageTurn } from './types.ts';

export const chatgpt: Model<PageTurn> = {
  isLocal: false,
  async check(choice, chat) {
    pickerChoice(choice);
    await requireBrowser(chat?.profile);
  },
  open: openChat,
  lasts: ({ url, temporary }) => url !== null && !temporary,
  needsClosing: ({ drafts }) => drafts.length > 0,
};
