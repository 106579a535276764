import type { Server } from './addition.ts';
import { valueAt } from './config-file.ts';

/** Whether `setup` wrote this entry: it starts a stable copy. */
export function isOurServer(entry: unknown): boolean {
  return /[\\/]program[\\/](bin\/dualbrain|cli\.js)$/.test(String(valueAt(entry, ['args', 0])));
}

/** Whether an entry that `setup` did not write starts dualbrain all the same, as one that the user wrote does. */
export function mentionsDualbrain(entry: unknown): boolean {
  const words = [valueAt(entry, ['command']), valueAt(entry, ['args'])].flat();
  return words.includes('mcp') && words.some((word) => String(word).includes('dualbrain'));
}

/** Brings our part of an entry up to date, and keeps the options, variables and fields that the user has added. */
export function mergeServer(entry: unknown, wanted: Server): Server {
  const existing = entry as Server;
  const args = [...wanted.args, ...existing.args.slice(wanted.args.length)];
  const passed = wanted.env_vars && { env_vars: [...new Set([existing.env_vars ?? [], wanted.env_vars].flat())] };
  const chosen = existing.omit_tools_from && { omit_tools_from: existing.omit_tools_from };
  return { ...existing, ...wanted, args, env: { ...existing.env, ...wanted.env }, ...passed, ...chosen };
}
