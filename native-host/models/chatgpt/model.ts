import { requireBrowser } from '../../browser/browsers.ts';
import type { Model } from '../model.ts';
import { openChat } from './chat.ts';
import { pickerChoice } from './chooser.ts';
import type { PageTurn } from './types.ts';

export const chatgpt: Model<PageTurn> = {
  isLocal: false,
  async check(choice, chat) {
    pickerChoice(choice);
    await requireBrowser(chat?.profile);
  },
  open: openChat,
  lasts: ({ url, temporary }) => url !== null && !temporary,
};
