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

export type Server = {
  type?: string;
  command: string;
  args: string[];
  env: { DUALBRAIN_HOME: string };
  env_vars?: string[];
  omit_tools_from?: string[];
};

/** An MCP server, a switch or an item of a list, at `keys` in another program's config. */
export type ConfigAddition = Base & { keys: string[] } & (
    | { kind: 'server'; value: Server }
    | { kind: 'switch'; value: { enabled: true } }
    | { kind: 'hook'; value: { matcher?: string; hooks: object[] } }
  );

/** `path` is a key of the Windows registry, and `value` its default value. */
export type RegistryAddition = Base & { kind: 'registry'; value: string };

export type Addition = FileAddition | ConfigAddition | RegistryAddition;

/** What it took to put an entry in a config, so that `uninstall` can give the file back as it was. */
export type Made = {
  /** How many levels were created to hold it: objects around it, then the file itself. */
  levels: number;
  insertion: InsertedText;
};

/** Where text was put in, and the digest of the file without it. */
export type InsertedText = { at: number; length: number; before: string };

export type Added = Addition & { made?: Made };

export type Action = 'added' | 'updated' | 'unchanged' | 'kept' | 'removed';

/** What adding something takes. Working it out changes nothing, which gives `--dry-run` and `doctor`. */
export type SetupPlan = { action: Action; made?: Made; carryOut?: () => void };
