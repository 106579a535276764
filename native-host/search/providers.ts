import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { editableFile } from '../system/editable.ts';

/** A provider with the tool `none` only reviews. */
export const TOOL_TYPES = ['web_search', 'google_search', 'none'] as const;

export const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function isUsableBaseUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, username, password, search, hash } = new URL(text);
  const isPrivate = protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));
  return isPrivate && !username && !password && !search && !hash;
}

const provider = z.strictObject({
  baseUrl: z.string().refine(isUsableBaseUrl, 'Expected an https URL'),
  model: z.string().min(1),
  // Releases before 0.3.0 stored no tool for this one.
  tool: z.enum(TOOL_TYPES).default('web_search'),
  key: z
    .string()
    .regex(/^[!-~]+$/, 'A key is one word of printable ASCII')
    .optional(),
});

export type Provider = z.infer<typeof provider>;

const providersFile = editableFile(
  'providers.json',
  z.strictObject({ default: z.string().optional(), providers: z.record(z.string(), provider).default({}) }),
);

/** By name, with the default first: the one that was chosen, or else the oldest. */
export function readProviders(): Map<string, Provider> {
  const file = providersFile.read();
  const isChosen = (name: string): number => Number(name === file.default);
  return new Map(Object.entries(file.providers).sort(([a], [b]) => isChosen(b) - isChosen(a)));
}

export function requireProvider(name: string): Provider & { name: string } {
  const providers = readProviders();
  const found = providers.get(name);
  if (found) return { ...found, name };
  const fix = providers.size > 0 ? `Choose one of: ${[...providers.keys()].join(', ')}.` : undefined;
  throw new Failure('no_provider', `There is no provider named ${name}.`, fix);
}

/** These words mean something else where a reviewer is named. */
const RESERVED = ['chatgpt', 'codex', 'both', 'dualbrain'];

export const reviewingProviders = (): string[] =>
  [...readProviders().keys()].filter((name) => !RESERVED.includes(name));

/** The names of those that can search, with the default first. */
export const searchProviders = (): string[] =>
  [...readProviders()].flatMap(([name, { tool }]) => (tool === 'none' ? [] : name));

export function requireSearchProvider(
  wanted = searchProviders()[0] ?? [...readProviders().keys()][0],
): Provider & { name: string } {
  if (wanted === undefined) throw new Failure('no_provider', 'No search provider is set up.');
  const found = requireProvider(wanted);
  if (found.tool !== 'none') return found;
  throw new Failure(
    'no_provider',
    `${wanted} has no search tool, so it only reviews.`,
    `Give it one: \`dualbrain provider set ${wanted} --tool web_search\`.`,
  );
}

/** Adds a provider, or changes the fields that are given. */
export function saveProvider(name: string, change: Partial<Provider>, makeDefault = false): void {
  const providers = readProviders();
  const before = providers.get(name);
  const { baseUrl = before?.baseUrl, model = before?.model, tool = before?.tool ?? 'none', key = before?.key } = change;
  if (baseUrl === undefined || model === undefined) {
    throw new Failure('usage', `${name} is a new provider.`, 'Give both --base-url and --model.');
  }
  if (!isUsableBaseUrl(baseUrl)) throw new Failure('bad_base_url');
  if (before?.key && !change.key && new URL(baseUrl).origin !== new URL(before.baseUrl).origin)
    throw new Failure('key_needed');
  providersFile.set(['providers', name], { baseUrl, model, tool, key });
  if (makeDefault || providers.size === 0) providersFile.set(['default'], name);
}

export function removeProvider(name: string): void {
  requireProvider(name);
  providersFile.set(['providers', name], undefined);
  if (providersFile.read().default === name) providersFile.set(['default'], undefined);
}

/** Enough to tell two long keys apart, and nothing of a short one. */
export function maskKey(key: string): string {
  return `****${key.length >= 20 ? key.slice(-4) : ''}`;
}
