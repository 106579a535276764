import type { PageOptions } from './options.ts';
import type { Account, Chat, StoredFile } from './protocol.ts';

/** What the server writes into the document for the page's script. */
export type Boot = {
  page: number;
  options: PageOptions;
  account: Account;
  /** The chat that the URL names, without its turns, if it can be opened. */
  chat: Omit<Chat, 'turns'> | null;
  /** The sidebar's chats, newest first. */
  recent: Omit<Chat, 'turns'>[];
  draft: string;
  draftFiles: StoredFile[];
};
