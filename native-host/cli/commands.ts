// Builds commander's commands from the operations table.
import { Argument, type Command, Option } from 'commander';
import { argumentHelp, type ArgumentSchema, inputSchema, valueName } from '../operations/input-schema.ts';
import { type Operation, optionName } from '../operations/operation.ts';
import { checkPipedInput } from './piped-input.ts';

/** No argument can hold a NUL, so it can mark one as text that merely starts with a dash. */
const TEXT_MARK = '\0';

/** An option has no space before its `=`, so `-m pytest fails` or `- a list` is a prompt. */
export function markText(argument: string): string {
  return /^-[^=]*\s/.test(argument) ? TEXT_MARK + argument : argument;
}

/** The headings of `--help`. A command that is not named here stands under the last. */
const GROUPS = {
  'Get a second opinion, or hand work over:': [
    'ask',
    'review',
    'check',
    'topics',
    'codex',
    'search',
    'run',
    'history',
    'dismiss',
    'dismissals',
  ],
  'Follow jobs:': ['job', 'jobs', 'resume', 'cancel', 'prune', 'status'],
};

const PARENTS: Record<string, string> = {
  provider: 'Add, list or remove providers: gateways and local servers that review or search.',
  hook: "Install or remove a gate: a check before a push, or at the end of an agent's turn.",
};

export function groupOf(command: string): string {
  return Object.entries(GROUPS).find(([, names]) => names.includes(command))?.[0] ?? 'Set up:';
}

export function addCommand(
  program: Command,
  operation: Operation,
  act: (input: Record<string, unknown>) => Promise<void>,
): void {
  const [first = '', second] = operation.name.split(' ');
  const parent = second
    ? (program.commands.find((other) => other.name() === first) ??
      program.command(first).description(PARENTS[first] ?? `Add, list or remove ${first}s.`))
    : program;
  const command = parent.command(second ?? first, { hidden: operation.cli?.hidden }).description(operation.description);

  (second ? parent : command).helpGroup(groupOf(first));
  const examples = operation.cli?.examples?.map(([line, purpose]) => `  # ${purpose}\n  dualbrain ${line}`) ?? [];
  if (examples.length > 0) command.addHelpText('after', `\nExamples:\n${examples.join('\n\n')}`);

  const { properties, required = [] } = inputSchema(operation);
  const positional = operation.cli?.positional ?? [];
  const options = new Map<string, Option>();
  for (const name of positional) {
    const schema = properties[name] ?? {};
    const label = schema.type === 'array' ? `${name}...` : name;
    command.addArgument(
      new Argument(required.includes(name) ? `<${label}>` : `[${label}]`, argumentHelp(operation, name, schema)),
    );
  }
  for (const [name, schema] of Object.entries(properties)) {
    if (positional.includes(name)) continue;
    const letter = operation.cli?.short?.[name];
    const flags = letter ? `-${letter}, ${optionName(name)}` : optionName(name);
    const option = new Option(
      schema.type === 'boolean' ? flags : `${flags} <${valueName(name)}>`,
      argumentHelp(operation, name, schema, required.includes(name)),
    );
    if (schema.type === 'array')
      option.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), value]);
    options.set(name, option);
    command.addOption(option);
  }

  const given = (name: string): unknown => {
    const option = options.get(name);
    return option ? command.getOptionValue(option.attributeName()) : command.processedArgs[positional.indexOf(name)];
  };
  command.action(() => {
    const input = Object.fromEntries(
      Object.entries(properties).map(([name, schema]) => [name, convert(given(name), schema)]),
    );
    checkPipedInput(operation, input);
    return act(input);
  });
}

function convert(value: unknown, schema: ArgumentSchema): unknown {
  if (Array.isArray(value)) return value.map((item) => convert(item, {}));
  if (typeof value !== 'string') return value;
  return schema.type === 'number' || schema.type === 'integer' ? Number(value) : value.replace(TEXT_MARK, '');
}
