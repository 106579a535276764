import { Command, CommanderError } from 'commander';
import { describeError, ERRORS, Failure } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import type { Operation, Reply } from '../operations/operation.ts';
import { OPERATIONS } from '../operations/table.ts';
import { printable } from '../../shared/printable.ts';
import { addCommand, groupOf, markText } from './commands.ts';
import { openTerminal, type Terminal } from './terminal.ts';

export type ServeMcp = (options: { workspace?: string; admin?: boolean }) => Promise<void>;

export async function runCli(given: string[], serveMcp: ServeMcp): Promise<void> {
  const args = separateCommand(given);
  const commands = OPERATIONS.filter((operation) => operation.cli);
  const name = args.find((argument) => !argument.startsWith('-'));
  const named = commands.filter((operation) => operation.name.split(' ')[0] === name);
  const ownArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const terminal = openTerminal(ownArgs.includes('--json'));
  // A reader that has seen enough, such as `head`, is no fault.
  process.stdout.on('error', () => {});

  let help = '';
  const collect = (text: string): void => void (help += text);
  const program = new Command('dualbrain')
    .description('Plans and code reviews from your own ChatGPT tab. To begin, run `dualbrain setup`.')
    .version(VERSION, '-V, --version', 'Print the version')
    .helpOption('-h, --help', 'Show this help')
    .option('--json', 'Print the result or the error as JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: collect, writeErr: collect })
    .exitOverride();

  // Only the command that was named needs its arguments worked out.
  for (const operation of named.length > 0 || name === 'mcp' ? named : commands) {
    addCommand(program, operation, async (input) => print(await call(operation, input, terminal), terminal));
  }
  program
    .command('mcp')
    .helpGroup(groupOf('mcp'))
    .description('Run the MCP server. Your agents start this themselves.')
    .option('--workspace <dir>', 'The project folder that agents may use')
    .option('--admin', 'Also list the tool that manages search providers')
    .action(serveMcp);

  try {
    await program.parseAsync(args.map(markText), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) printError(error, terminal);
    else if (error.exitCode === 0) print({ json: { help }, text: help.trimEnd() }, terminal);
    else printError(usageError(error, help, named[0] ? `dualbrain ${name}` : 'dualbrain'), terminal);
  }
}

/** In `run npm --version`, the options are npm's, with or without the `--`, which PowerShell may drop. */
function separateCommand(args: string[]): string[] {
  const isWord = (argument: string, index: number): boolean =>
    !argument.startsWith('-') && !['--workspace', '--save'].includes(args[index - 1] ?? '');
  const [name = 0, command] = args.flatMap((argument, index) => (isWord(argument, index) ? [index] : []));
  const takesCommand =
    args[name] === 'run' || (args[name] === 'link' && !['list', 'remove'].includes(args[command ?? 0] ?? ''));
  const isBare = takesCommand && command !== undefined && !args.slice(0, command).includes('--');
  return isBare ? args.toSpliced(command, 0, '--') : args;
}

async function call(operation: Operation, input: Record<string, unknown>, terminal: Terminal): Promise<Reply> {
  const piped = operation.cli?.stdin?.find((name) => input[name] === '-');
  return operation.call(piped ? { ...input, [piped]: await terminal.readInput() } : input, terminal);
}

function usageError(error: CommanderError, help: string, command: string): Failure {
  if (error.code === 'commander.help') return new Failure('usage', 'Name a command.', `\n\n${help}`);
  const cause = error.message
    .replace(/^error: /, '')
    // The value of a mistyped option may be a key.
    .replace(/(unknown option '-[^=']*)=.*'/s, "$1'")
    .replaceAll('\0', '')
    .replaceAll('\n', ' ');
  const option = { 'dualbrain ask': '--file', 'dualbrain review': '--path' }[command];
  const advice = `Put a text of several words in quotes${option ? `, and ${option} before each path or quoted glob` : ''}. `;
  const hint = error.code === 'commander.excessArguments' ? advice : '';
  return new Failure('usage', cause.endsWith('.') ? cause : `${cause}.`, `${hint}See \`${command} --help\`.`);
}

function print({ json, text, aside, exit }: Reply, terminal: Terminal): void {
  terminal.clearProgress();
  const output = terminal.wantsJson ? JSON.stringify(json, null, 2) : text;
  if (output) process.stdout.write(`${printable(output)}\n`);
  if (aside) process.stderr.write(`${printable(aside)}\n`);
  process.exitCode = exit;
}

function printError(thrown: unknown, terminal: Terminal): void {
  const error = describeError(thrown);
  print({ json: { error }, text: '', exit: ERRORS[error.code].exit }, terminal);
  if (!terminal.wantsJson) process.stderr.write(printable(`dualbrain: ${error.message} [${error.code}]\n`));
}
