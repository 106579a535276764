export const CHATGPT = 'https://chatgpt.com';

/** What a URL on chatgpt.com stands for. */
export type Place = {
  /** The chat's lasting id. */
  chat?: string;
  /** It names a chat by an id that the page will replace, and that no other tab can open. */
  provisional: boolean;
  temporary: boolean;
  project?: string;
};

/** Should `/c/` be renamed: a path that ends in a long id, and is neither a project's nor a shared copy's. */
const OTHER_CHAT_PATH =
  /^https:\/\/chatgpt\.com\/(?!g\/|share\/)(?:#?\/?[\w-]+\/)+((?=[^/?#]*\d)[\w:%-]{8,})\/?(?:[?#]|$)/;
const CHAT_PARAMETER = /[?&#](?:c|chat|conversation|thread|id)[\w-]*=([\da-f]{8}-[\da-f-]{27})/i;

export function placeOf(url: string): Place {
  const id = (/\/c\/([^/?#]+)/.exec(url) ?? OTHER_CHAT_PATH.exec(url) ?? CHAT_PARAMETER.exec(url))?.[1];
  const provisional = id !== undefined && /:|%3A/i.test(id);
  return {
    chat: provisional ? undefined : id,
    provisional,
    temporary: /[?&]temporary-chat=true/.test(url),
    // The page adds the project's name to its id.
    project: /\/g\/(g-p-[^-/?#]+|[^/?#]+)/.exec(url)?.[1],
  };
}

/** Whether a message typed at `url` goes where one typed at `wanted` would. */
export function samePlace(url: string, wanted: string): boolean {
  const [a, b] = [placeOf(url), placeOf(wanted)];
  if (b.chat) return a.chat === b.chat;
  if (b.provisional) return a.temporary === b.temporary && (a.provisional || a.chat !== undefined);
  return !a.chat && !a.provisional && a.temporary === b.temporary && a.project === b.project;
}
