import { expect, test } from 'vitest';
import { waitSeconds } from '../../native-host/mcp/wait-limit.ts';

test.each([
  [{ name: 'cursor-vscode' }, {}, {}, 40],
  [{ name: 'gemini-cli-mcp-client' }, {}, {}, 540],
  [{ name: 'codex-mcp-client', version: '0.177.4' }, {}, {}, 270],
  [{ name: 'codex-mcp-client', version: '0.98.0' }, {}, {}, 40],
  [{ name: 'claude-code' }, {}, { CLAUDE_CODE_ENTRYPOINT: 'cli' }, 110],
  [{ name: 'claude-code' }, {}, { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' }, 40],
  [{ name: 'claude-code' }, {}, { CLAUDE_CODE_ENTRYPOINT: 'cli', MCP_TOOL_TIMEOUT: '60000' }, 40],
  [{}, { 'antigravity.google/conversation_id': 'c' }, {}, 150],
])('a call from %j with %j and %j waits %i s', (client, meta, env, seconds) => {
  expect(waitSeconds(client, meta, env)).toBe(seconds);
});
