import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Sandbox } from '../support/sandbox.ts';
import { serveResponses } from './responses-server.ts';

const BIN = join(import.meta.dirname, '../../node_modules/.bin');

/** These reach for the network, and are on by default. */
const ONLINE_FEATURES = [
  'apps',
  'plugins',
  'remote_plugin',
  'tool_suggest',
  'skill_mcp_dependency_install',
  'api_key_model_discovery',
  'daemon_auto_start',
  'daemon_updates',
  'in_app_updates',
  'unbounded_connection_retries',
];

const configFor = (url: string, modelName: string | null) => `# The user's own file.
${modelName ? `model = "${modelName}"` : ''}
model_provider = "mock"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
${ONLINE_FEATURES.map((name) => `features.${name} = false`).join('\n')}
model_providers.mock = { name = "mock", base_url = "${url}", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }
`;

/** Puts the real Codex on the scratch user's PATH, set up to talk to a scripted model and to nothing else. */
export async function installCodex(sandbox: Pick<Sandbox, 'home' | 'env'>) {
  const model = await serveResponses();
  const home = join(sandbox.home, '.codex');
  const configPath = join(home, 'config.toml');
  let config = '';
  /** Writes the user's config.toml, with these lines at its end. With no model's name, Codex uses its default. */
  const configure = (more = '', modelName: string | null = 'mock-model') =>
    writeFileSync(configPath, (config = configFor(model.url, modelName) + more));
  mkdirSync(home, { recursive: true });
  configure();
  sandbox.env.CODEX_HOME = home;
  sandbox.env.PATH = BIN + delimiter + sandbox.env.PATH;
  return { ...model, home, configPath, configure, writtenConfig: () => config };
}
