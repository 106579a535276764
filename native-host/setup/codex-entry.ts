// What dualbrain's entry in Codex's config needs beyond its command.
import type { Server } from './addition.ts';
import { openConfig, valueAt } from './config-file.ts';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
const CODEX_VARIABLES = ['CODEX_HOME', 'CODEX_SQLITE_HOME', 'CODEX_CA_CERTIFICATE'];

export function codexFields(configPath: string): Pick<Server, 'env_vars' | 'omit_tools_from'> {
  return {
    // Codex passes a server no others. A search needs the proxy, and the Codex of a job needs the rest too.
    env_vars: [...new Set([...PROXY_VARIABLES, ...CODEX_VARIABLES, ...providerVariables(configPath)])],
    // Otherwise Codex calls a tool from a script, and spends a model turn every 10 s on asking whether that has ended.
    omit_tools_from: ['code_mode', 'deferred'],
  };
}

/** The names of the variables that hold the keys of the user's own model providers. */
function providerVariables(configPath: string): string[] {
  try {
    return valuesOf(openConfig(configPath).get(['model_providers']))
      .flatMap((provider) => [valueAt(provider, ['env_key']), ...valuesOf(valueAt(provider, ['env_http_headers']))])
      .filter((name) => typeof name === 'string');
  } catch {
    // A config that cannot be read is reported when the entry is added to it.
    return [];
  }
}

const valuesOf = (table: unknown): unknown[] => Object.values(table ?? {});
