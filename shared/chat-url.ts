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

export function placeOf(url: string): Place {
  const id = /\/c\/([^/?#]+)/.exec(url)?.[1];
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
