// On a machine that borrows a browser: the links that have reached it. Like a host's record, a link's outlives it.
import { Failure } from '../../shared/errors/index.ts';
import type { Channel } from '../system/channel.ts';
import { connect, isListening } from '../system/sockets.ts';
import { chooseBrowser, requireBrowser, RESTART_MS } from './browsers.ts';
import type { BorrowerRequest, LenderEvent } from './link-messages.ts';
import { awaitRegistration, knownBrowsers, knownLinks } from './registry.ts';

export type LenderChannel = Channel<LenderEvent, BorrowerRequest>;

/** A link's id stands where a browser profile's does. */
export const LINK_PREFIX = 'link-';

/**
 * The id of the link to use, or nothing for a browser of this machine's own. A chat stays where its `profile` says.
 * A new one takes whichever is connected, this machine's browser first.
 */
export async function chooseLink(profile?: string): Promise<string | undefined> {
  if (profile) return profile.startsWith(LINK_PREFIX) ? profile : undefined;
  const links = knownLinks();
  if (links.length === 0 || (await chooseBrowser())) return undefined;
  for (const { id, address } of links) if (await isListening(address)) return id;
  return knownBrowsers().length > 0 ? undefined : links.at(-1)?.id;
}

/** Waits for a link to be up, for at most `ms`. */
export function connectToLender(id: string, ms: number, signal?: AbortSignal): Promise<LenderChannel | undefined> {
  const find = async (): Promise<LenderChannel | undefined> => {
    const link = knownLinks().find((known) => known.id === id);
    return link && connect(link.address);
  };
  return awaitRegistration(find, ms, signal, 'links');
}

export async function askLender(id: string, request: BorrowerRequest): Promise<unknown> {
  const channel = await connectToLender(id, RESTART_MS);
  channel?.send(request);
  const event = (await channel?.messages.next())?.value;
  channel?.close();
  if (event?.type !== 'done') throw new Failure('link_down');
  if (event.error) throw Failure.from(event.error);
  return event.value;
}

/** The id of the profile or the link that ChatGPT is reached through. Throws what stands in the way. */
export async function requireBrowserOrLink(profile?: string): Promise<string> {
  const link = await chooseLink(profile);
  if (!link) return (await requireBrowser(profile)).id;
  await askLender(link, { type: 'check' });
  return link;
}
