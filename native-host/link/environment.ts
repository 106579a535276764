// The variables that a saved link's command gets. A browser has few, so they are those of the terminal that saved it.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { redact } from '../guard/redact.ts';
import { proofFor } from '../guard/redaction/names.ts';

/** These describe one terminal or login, and would be out of date after it. */
const OF_THIS_LOGIN =
  /^(_|(OLD)?PWD|SHLVL|TERM.*|TMPDIR|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_.*|XDG_SESSION_.*|npm_.*|DUALBRAIN_.*)$/;

type Variables = Record<string, string>;

/** A secret is never stored, so `secrets` holds only names. */
export function variablesToSave(env: NodeJS.ProcessEnv): { kept: Variables; secrets: string[] } {
  const kept: Variables = {};
  const secrets: string[] = [];
  for (const [name, value = ''] of Object.entries(env)) {
    if (OF_THIS_LOGIN.test(name)) continue;
    if (mayBeSecret(name, value)) secrets.push(name);
    else kept[name] = value;
  }
  return { kept, secrets };
}

function mayBeSecret(name: string, value: string): boolean {
  const isPath = /^path$/i.test(name) || (isAbsolute(value) && existsSync(value));
  const line = `${name}=${value}`;
  return !isPath && (proofFor(name) !== undefined || redact(line) !== line);
}
