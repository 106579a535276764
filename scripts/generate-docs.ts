// Writes the parts of the manual that repeat the code. With --check it writes nothing, and fails if one is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { JOB_HELP } from '../native-host/operations/arguments.ts';
import { ask } from '../native-host/operations/ask.ts';
import { type ArgumentSchema, argumentHelp, inputSchema, valueName } from '../native-host/operations/input-schema.ts';
import { type Operation, optionName } from '../native-host/operations/operation.ts';
import { OPERATIONS } from '../native-host/operations/table.ts';
import { settingsSchema } from '../native-host/system/settings.ts';
import { ERRORS } from '../shared/errors/index.ts';

const MARK = '<!-- `npm run docs` writes everything below this line. -->';

const code = (text: string): string => `\`${text}\``;

function table(head: string[], rows: string[][]): string {
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');
}

/** Options that several commands take are explained once. */
const SHARED: Record<string, string> = Object.fromEntries(
  (['file', 'dry_run', 'topic', 'model', 'effort', 'key', 'detach', 'workspace'] as const).map((argument) => [
    argument,
    JOB_HELP[argument],
  ]),
);

function sharedSection(): string {
  const shared = Object.entries(inputSchema(ask).properties).filter(([argument]) => argument in SHARED);
  const rows = shared.map(([argument, schema]) => [code(optionForm(argument, schema)), SHARED[argument] as string]);
  return `### Common options\n\n${table(['Argument', 'Meaning'], rows)}`;
}

const optionForm = (argument: string, { type }: ArgumentSchema): string =>
  type === 'boolean' ? optionName(argument) : `${optionName(argument)} ${valueName(argument).toUpperCase()}`;

function operationSection(operation: Operation): string {
  const { name, description, cli, tool } = operation;
  const { properties, required = [] } = inputSchema(operation);
  function formOf(argument: string, schema: ArgumentSchema): string {
    if (!cli) return argument;
    return cli.positional?.includes(argument) ? argument.toUpperCase() : optionForm(argument, schema);
  }
  const shared = Object.keys(SHARED).filter(
    (argument) => cli?.help?.[argument] === SHARED[argument] && argument in properties,
  );
  const own = Object.entries(properties).filter(([argument]) => !shared.includes(argument));
  const rows = own.map(([argument, schema]) => [
    code(formOf(argument, schema)),
    argumentHelp(operation, argument, schema, required.includes(argument)),
  ]);
  const title = [
    cli && code(`dualbrain ${name}`),
    tool && `tool ${code(tool.name)}${tool.admin ? ' (with `mcp --admin`)' : ''}`,
  ];
  return [
    `### ${title.filter(Boolean).join(', ')}`,
    description,
    rows.length > 0 && table(['Argument', 'Meaning'], rows),
    shared.length > 0 &&
      `[Common options](#common-options): ${shared.map((argument) => code(optionName(argument))).join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Each code with its message, as a command prints it. */
function errorSection(title: string, status: number): string {
  const errors = Object.entries(ERRORS).filter(([, { exit }]) => exit === status);
  const items = errors.map(([name, { cause, fix }]) => `- ${code(name)}: ${cause} ${fix}`);
  return `### ${title} (exit status ${status})\n\n${items.join('\n')}`;
}

function settingsTable(): string {
  type Setting = ArgumentSchema & { minimum?: number; maximum?: number };
  const { properties } = z.toJSONSchema(settingsSchema, { io: 'input' }) as { properties: Record<string, Setting> };
  const rows = Object.entries(properties).map(([name, setting]) => [
    code(name),
    setting.default === undefined ? 'none' : code(JSON.stringify(setting.default)),
    setting.enum?.join(', ') ??
      (setting.minimum === undefined ? (setting.type ?? '') : `${setting.minimum} to ${setting.maximum}`),
    setting.description ?? '',
  ]);
  return table(['Setting', 'Default', 'Values', 'Meaning'], rows);
}

const pages = {
  'reference.md': [
    sharedSection(),
    ...OPERATIONS.filter(({ cli, tool }) => (cli && !cli.hidden) || tool).map(operationSection),
  ].join('\n\n'),
  'settings.md': settingsTable(),
  'troubleshooting.md': [errorSection('Refused input', 2), errorSection('Failures', 3)].join('\n\n'),
};

for (const [name, generated] of Object.entries(pages)) {
  const path = join(import.meta.dirname, '../docs', name);
  const current = readFileSync(path, 'utf8');
  const wanted = `${current.split(MARK)[0]}${MARK}\n\n${generated}\n`;
  if (!process.argv.includes('--check')) writeFileSync(path, wanted);
  else if (current !== wanted) {
    console.error(`docs/${name} is stale. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
