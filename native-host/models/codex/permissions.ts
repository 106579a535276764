// A job's sandbox, as one of Codex's permission profiles. The older `sandbox` parameter will not do: it drops the paths
// that the user denies, and a command that the user's rules allow runs outside any sandbox that denies no path.
import { denyRules } from './deny-rules.ts';
import { type Config, isTable, type Table } from './protocol.ts';

export type Sandbox = 'read-only' | 'workspace-write' | 'full-access';

const OWN_NAME = 'dualbrain';

export type Profile = { name: string; rules: Table };

/** The user's own settings, kept within `sandbox`, and with the absolute paths in `denied` added. */
export function profileFor(
  sandbox: Exclude<Sandbox, 'full-access'>,
  config: Config,
  root: string,
  denied: string[],
): Profile {
  const { default_permissions: chosen, permissions: profiles } = config;
  // Codex reopens a thread only if its config has the profile that the thread last used, so the user's keeps its name.
  const name = chosen && profiles?.[chosen] ? chosen : OWN_NAME;
  const own = name === chosen ? flattened(name, profiles ?? {}) : fromOlderSettings(config);
  const filesystem = denyRules(denied, isTable(own.filesystem) ? own.filesystem : {}, root);
  const rules =
    sandbox === 'read-only'
      ? merged(withoutWrites(own), { extends: ':read-only', network: { enabled: false } })
      : merged(own, { extends: ':workspace' });
  return { name, rules: merged(rules, { filesystem }) };
}

/** A thread that ran under our own name must be told to forget it, or `codex resume` refuses to open it. */
export const isUnknownToCodex = ({ name }: Profile): boolean => name === OWN_NAME;

/** A profile with all that it inherits. One that extends none of Codex's own lets commands read only what it names. */
function flattened(name: string, profiles: Record<string, Table>): Table {
  const { [name]: profile, ...others } = profiles;
  if (!profile) return {};
  const inherited =
    typeof profile.extends === 'string' ? flattened(profile.extends, others) : { filesystem: { ':root': 'deny' } };
  return merged(inherited, profile);
}

/** Codex ignores `sandbox_workspace_write` under a profile. */
function fromOlderSettings({ sandbox_workspace_write: settings }: Config): Table {
  const filesystem: Table = Object.fromEntries((settings?.writable_roots ?? []).map((path) => [path, 'write']));
  if (settings?.exclude_slash_tmp) filesystem[':slash_tmp'] = 'read';
  if (settings?.exclude_tmpdir_env_var) filesystem[':tmpdir'] = 'read';
  return { filesystem, network: { enabled: settings?.network_access ?? false } };
}

function withoutWrites(table: Table): Table {
  const entries = Object.entries(table).map(([key, value]) => {
    if (isTable(value)) return [key, withoutWrites(value)];
    return [key, value === 'write' ? 'read' : value];
  });
  return Object.fromEntries(entries) as Table;
}

/** Codex reports what is not set as null, and takes no null back. */
function merged(base: Table, more: Table): Table {
  const result = { ...base };
  for (const [key, value] of Object.entries(more)) {
    const earlier = base[key];
    if (isTable(value)) result[key] = merged(isTable(earlier) ? earlier : {}, value);
    else if (value !== null) result[key] = value;
  }
  return result;
}
