import type { Tool } from '@modelcontextprotocol/server';
import { inputSchema } from '../operations/input-schema.ts';
import type { Operation } from '../operations/operation.ts';
import { OPERATIONS } from '../operations/table.ts';
import { watchState } from '../system/watch-state.ts';

type ToolOperation = Operation & Required<Pick<Operation, 'tool'>>;

function toolOperations(admin: boolean): ToolOperation[] {
  return OPERATIONS.filter(
    (operation): operation is ToolOperation => operation.tool !== undefined && (admin || !operation.tool.admin),
  );
}

/** A tool that is not listed for want of set-up can still be called, and then explains what it lacks. */
export function findTool(name: string, admin: boolean): Operation | undefined {
  return toolOperations(admin).find(({ tool }) => tool.name === name);
}

async function listed(admin: boolean): Promise<ToolOperation[]> {
  const operations = toolOperations(admin);
  // A settings file that cannot be read must not take the whole list down: the tool's call reports it.
  const available = await Promise.all(operations.map(async ({ tool }) => tool.available?.().catch(() => true) ?? true));
  return operations.filter((_, index) => available[index]);
}

export async function listTools(admin: boolean): Promise<Tool[]> {
  return (await listed(admin)).map((operation) => ({
    name: operation.tool.name,
    description: operation.description,
    inputSchema: inputSchema(operation, operation.tool.hides) as Tool['inputSchema'],
    annotations: operation.tool.readOnly ? { readOnlyHint: true } : undefined,
  }));
}

/** Calls `onChange` when a change of settings adds or removes a tool. */
export function watchTools(admin: boolean, onChange: () => Promise<void>): void {
  let count = listed(admin).then(({ length }) => length);
  const check = async (before: Promise<number>): Promise<number> => {
    const { length } = await listed(admin);
    if (length !== (await before)) await onChange().catch(() => {});
    return length;
  };
  watchState(() => void (count = check(count)));
}
