import * as z from 'zod';
import type { Operation } from './operation.ts';

export type ArgumentSchema = { type?: string; description?: string; enum?: string[]; default?: unknown };
export type InputSchema = { type: 'object'; properties: Record<string, ArgumentSchema>; required?: string[] };

/** An operation's arguments as JSON Schema: the source of the tool list, the CLI's options and the reference page. */
export function inputSchema(operation: Operation): InputSchema {
  const { properties, required } = z.toJSONSchema(z.object(operation.input), { io: 'input' }) as InputSchema;
  return { type: 'object', properties, required };
}

export function argumentHelp(operation: Operation, name: string, schema: ArgumentSchema): string {
  return [
    operation.cli?.help?.[name] ?? schema.description,
    schema.enum && `(${schema.enum.join(', ')})`,
    schema.default !== undefined && `(default: ${JSON.stringify(schema.default)})`,
    schema.type !== 'array' && operation.cli?.stdin?.includes(name) && '(- reads standard input)',
  ]
    .filter(Boolean)
    .join(' ');
}
