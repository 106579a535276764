// What `setup` adds outside the stable copy, as data: `install.json` keeps it for `doctor` and `uninstall`.

type Base = {
  /** Which of `doctor`'s checks it belongs to. */
  hop: 'manifest' | 'launcher' | 'agents';
  label: string;
  path: string;
};

export type FileAddition = Base & {
  kind: 'file';
  content: string;
  executable?: boolean;
  /** A person may make it their own, and it is then left alone. */
  editable?: boolean;
};

export type Server = { type?: string; command: string; args: string[]; env: { DUALBRAIN_HOME: string } };

/** An MCP server, a switch or an item of a list, at `keys` in another program's config. */
export type ConfigAddition = Base & { keys: string[] } & (
    | { kind: 'server'; value: Server }
    | { kind: 'switch'; value: { enabled: true } }
    | { kind: 'hook'; value: { matcher: string; hooks: object[] } }
  );

/** `path` is a key of the Windows registry, and `value` its default value. */
export type RegistryAddition = Base & { kind: 'registry'; value: string };

export type Addition = FileAddition | ConfigAddition | RegistryAddition;

/** `made` counts the levels that were created to hold an entry: objects around it, then the file itself. */
export type Added = Addition & { made?: number };

export type Action = 'added' | 'updated' | 'unchanged' | 'kept' | 'removed';

/** What adding something takes. Working it out changes nothing, which gives `--dry-run` and `doctor`. */
export type Plan = { action: Action; made?: number; carryOut?: () => void };
