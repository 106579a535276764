import * as z from 'zod';
import type { Operation } from './operation.ts';

export type ArgumentSchema = { type?: string; description?: string; enum?: string[]; default?: unknown };
export type InputSchema = { type: 'object'; properties: Record<string, ArgumentSchema>; required?: string[] };

/** An operation's arguments as JSON Schema: the source of the tool list, the CLI's options and the reference page. */
export function inputSchema(operation: Operation, hidden: string[] = []): InputSchema {
  const shape = Object.fromEntries(Object.entries(operation.input).filter(([name]) => !hidden.includes(name)));
  const { properties, required } = z.toJSONSchema(z.object(shape), {
    io: 'input',
    // An upper bound is there only to refuse nonsense, and would lengthen every agent's tool list.
    override({ jsonSchema }) {
      delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  }) as InputSchema;
  return { type: 'object', properties, required };
}

const VALUE_NAMES = {
  ref: ['since', 'base', 'head', 'commit'],
  path: ['path', 'file', 'audit', 'document'],
  dir: ['workspace', 'user_data_dir'],
  name: ['topic', 'model', 'provider', 'save'],
  text: ['reply', 'reason'],
  number: ['days', 'limit', 'pr'],
  url: ['base_url'],
};

/** What help calls an option's value, as in `--since <ref>`. */
export function valueName(argument: string): string {
  return Object.entries(VALUE_NAMES).find(([, names]) => names.includes(argument))?.[0] ?? 'value';
}

export function argumentHelp(operation: Operation, name: string, schema: ArgumentSchema, isRequired = false): string {
  return [
    operation.cli?.help?.[name] ?? schema.description,
    schema.enum && `(one of: ${schema.enum.join(', ')})`,
    schema.default !== undefined && `(default: ${JSON.stringify(schema.default)})`,
    schema.type !== 'array' && operation.cli?.stdin?.includes(name) && '(use - for standard input)',
    isRequired && '(required)',
  ]
    .filter(Boolean)
    .join(' ');
}
