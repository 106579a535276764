// What dualbrain uses of the app-server protocol. `codex app-server generate-ts` prints all of it.

export type Item =
  | { type: 'userMessage'; clientId: string | null }
  | { type: 'agentMessage'; text: string; phase: 'commentary' | 'final_answer' | null; delivery?: string | null }
  | {
      type: 'commandExecution';
      id: string;
      command: string;
      cwd?: string;
      aggregatedOutput?: string | null;
      exitCode: number | null;
    }
  | { type: 'fileChange'; status: string; changes: { path: string }[] }
  | { type: 'mcpToolCall'; server: string; tool: string; error?: { message: string } | null }
  | { type: 'reasoning' | 'webSearch' | 'collabAgentToolCall' | 'contextCompaction' };

/** The tool was not called. Codex has only words for that. */
export const isRefusedCall = (item: Extract<Item, { type: 'mcpToolCall' }>): boolean =>
  item.error?.message.startsWith('MCP tool call requires approval') ?? false;

export type TurnError = {
  message: string;
  /** A name, or an object whose one key is the name. */
  codexErrorInfo: string | Record<string, { httpStatusCode?: number | null }> | null;
};

export type ProtocolTurn = { id: string; status: string; error: TurnError | null };

export type Tokens = { inputTokens: number; outputTokens: number };

type Notifications = {
  'item/started': { item: Item };
  'item/completed': { item: Item };
  'turn/completed': { turn: ProtocolTurn };
  'thread/tokenUsage/updated': { tokenUsage: { total: Tokens; last: Tokens } };
  'model/rerouted': { toModel: string };
  error: { willRetry: boolean };
};

/** Codex sends many more, and may add others. */
export type Notification = {
  [Method in keyof Notifications]: { method: Method; params: Notifications[Method] & { threadId?: string } };
}[keyof Notifications];

/** Codex takes either `filters` or the older `include_only`, never both. */
export type EnvironmentPolicy = { include_only?: string[] | null; filters?: Record<string, string> | null };

/** A part of config.toml. */
export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export type Config = {
  default_permissions?: string | null;
  permissions?: Record<string, Table> | null;
  sandbox_workspace_write?: {
    writable_roots?: string[];
    network_access?: boolean;
    exclude_tmpdir_env_var?: boolean;
    exclude_slash_tmp?: boolean;
  } | null;
  developer_instructions?: string | null;
  shell_environment_policy?: EnvironmentPolicy | null;
  mcp_servers?: Record<string, { command?: string }>;
};

/** A thread, and the settings that are in force for it. */
export type OpenedThread = {
  thread: { id: string };
  model: string;
  sandbox: { type: string; networkAccess?: boolean };
  activePermissionProfile?: { id: string } | null;
  instructionSources?: string[];
};

export type Results = {
  initialize: { userAgent: string };
  'config/read': { config: Config };
  'thread/start': OpenedThread;
  'thread/resume': OpenedThread;
  'thread/unarchive': unknown;
  'thread/items/list': { data: { item: Item }[]; nextCursor: string | null };
  'skills/list': { data: { skills: { path: string }[] }[] };
  'thread/name/set': unknown;
  'turn/start': { turn: ProtocolTurn };
  'turn/steer': unknown;
  'windowsSandbox/readiness': { status: 'ready' | 'notConfigured' | 'updateRequired' };
};
