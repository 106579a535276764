import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import {
  maskKey,
  readProviders,
  removeProvider,
  requireProvider,
  saveProvider,
  searchProviders,
  TOOL_TYPES,
} from '../search/providers.ts';
import { detach, flag, label, words, workspace } from './arguments.ts';
import { edit } from '../jobs/edit.ts';
import { defineOperation, type Reply } from './operation.ts';
import type { SearchRequest } from '../search/runner.ts';
import { submit } from './submit.ts';

const name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u, 'Expected letters, digits, dots and dashes')
  .describe('Provider name');
const adjustable = {
  model: label('Model name').optional(),
  tool: z.enum(TOOL_TYPES).optional().describe("The gateway's search tool. Without one it only reviews"),
  default: flag('Make it the default'),
};

const search = defineOperation({
  name: 'search',
  description: 'Search the web, and get an answer with its sources.',
  input: { query: words('The question'), provider: z.string().optional().describe('Provider name'), detach, workspace },
  cli: { positional: ['query'], stdin: ['query'] },
  tool: { name: 'web_search', available: async () => searchProviders().length > 0 },
  async run({ query, provider, detach, workspace }, caller) {
    const place = await caller.workspace(workspace).catch((error: unknown) => {
      // A search reads no files, so it also works from the home folder. The job then belongs to no project.
      if (workspace !== undefined || !(error instanceof Failure)) throw error;
      return { root: '', folder: '' };
    });
    return submit<SearchRequest>({ kind: 'search', workspace: place, request: { query, provider }, detach }, caller);
  },
});

const set = defineOperation({
  name: 'provider set',
  description: 'Add a provider that reviews or searches, or change the fields that are given.',
  input: {
    name,
    base_url: z.string().optional().describe("The gateway's URL. /v1 is added if its path has no version"),
    ...adjustable,
    key_stdin: flag('Read the key from standard input'),
  },
  cli: { positional: ['name'] },
  async run(input, caller) {
    const key = input.key_stdin ? (await caller.readInput({ secret: true })).trim() : undefined;
    if (key === '') throw new Failure('usage', 'Standard input held no key.', 'Pipe it in, or paste it when asked.');
    const { name, base_url: baseUrl, model, tool } = input;
    await edit(() => saveProvider(name, { baseUrl, model, tool, key }, input.default));
    return providerList();
  },
});

const list = defineOperation({
  name: 'provider list',
  description: 'List the providers, with their keys masked.',
  input: {},
  cli: {},
  run: async () => providerList(),
});

const remove = defineOperation({
  name: 'provider remove',
  description: 'Remove a provider and its key.',
  input: { name },
  cli: { positional: ['name'] },
  run: (input) => edit(() => removeProvider(input.name)).then(providerList),
});

const adjust = defineOperation({
  name: 'provider adjust',
  description:
    "List the search providers. Pass a name to change that provider's model or tool, or to make it the default.",
  input: { name: name.optional(), ...adjustable },
  tool: { name: 'search_providers', admin: true },
  async run({ name, model, tool, default: makeDefault }) {
    if (name !== undefined) await edit(() => saveProvider(requireProvider(name).name, { model, tool }, makeDefault));
    else if (model || tool || makeDefault) throw new Failure('usage', 'No provider is named.', 'Pass `name`.');
    return providerList();
  },
});

function providerList(): Reply {
  const providers = [...readProviders()].map(([name, { key, ...rest }]) => ({
    name,
    ...rest,
    key: key ? maskKey(key) : null,
    default: name === searchProviders()[0],
  }));
  const lines = providers.map(
    (each) =>
      `${each.name}${each.default ? ' (default)' : ''}  ${each.baseUrl}  ${each.model}  ${each.tool}  key: ${each.key ?? 'none'}`,
  );
  return { json: providers, text: lines.join('\n') || 'No providers. `dualbrain provider set` adds one.' };
}

export const searchOperations = [search, set, list, remove, adjust];
