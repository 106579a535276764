// How long one call may wait for its job. Each wait that ends early costs the agent a turn.
import type { McpClient } from './client.ts';

/** Most clients give up after 60 s, some sooner. This leaves time to read the job and answer within 45 s. */
const USUAL_SECONDS = 40;

export function waitSeconds(
  { name, version = '' }: Pick<McpClient, 'name' | 'version'>,
  meta: Record<string, unknown> = {},
  env: NodeJS.ProcessEnv = process.env,
): number {
  // Gemini CLI allows 10 minutes, and Antigravity about 3.
  if (name === 'gemini-cli-mcp-client') return 540;
  if ('antigravity.google/conversation_id' in meta) return 150;
  // Codex allows 5 minutes. Older versions allowed one.
  if (name === 'codex-mcp-client' && version.localeCompare('0.177', 'en', { numeric: true }) >= 0) return 270;
  // In a terminal, Claude Code moves a call to the background after 2 minutes. Its desktop app gives up after one.
  if (name === 'claude-code' && env.CLAUDE_CODE_ENTRYPOINT === 'cli' && !env.MCP_TOOL_TIMEOUT) return 110;
  return USUAL_SECONDS;
}
