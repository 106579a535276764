import { mayBeOut } from '../../../shared/delivery.ts';
import { chooseLink, requireBrowserOrLink } from '../../browser/links.ts';
import { knownLinks } from '../../browser/registry.ts';
import { settingsFile } from '../../system/settings.ts';
import type { Chat, ChatOptions, Model } from '../model.ts';
import { openBorrowedChat } from './borrowed.ts';
import { openChat } from './chat.ts';
import { pickerChoice } from './chooser.ts';
import type { PageTurn } from './types.ts';

export const chatgpt: Model<PageTurn> = {
  isLocal: false,
  async check(choice, chat) {
    pickerChoice(choice);
    if (!settingsFile.read().by_hand) await requireBrowserOrLink(chat?.profile);
  },
  open: (options) => (knownLinks().length === 0 ? openChat(options) : openOwnOrBorrowed(options)),
  lasts: ({ url, temporary }) => url !== null && !temporary,
};

/** The first message decides, since one that may be out already must be looked for where it went. */
function openOwnOrBorrowed(options: ChatOptions<PageTurn>): Chat<PageTurn> {
  let chat: Chat<PageTurn> | undefined;
  return {
    async turn(request) {
      if (!chat) {
        const { saved } = request;
        const link = await chooseLink((mayBeOut(saved) ? saved.chat : options.continue)?.profile);
        chat = link ? openBorrowedChat(link, options) : openChat(options);
      }
      return chat.turn(request);
    },
    pause: () => chat?.pause(),
    close: async () => chat?.close(),
  };
}
