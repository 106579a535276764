// Starts a link's command, and tells what is wrong if no dualbrain of this protocol answers on it.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { ERRORS, Failure, systemCode } from '../../shared/errors/index.ts';
import { PROTOCOL, VERSION } from '../../shared/identity.ts';
import type { Channel } from '../system/channel.ts';
import { digest } from '../system/digest.ts';
import { startTimer } from '../system/timer.ts';
import { ANY_GREETING, fromBorrower, type FromLender, openWire } from './wire.ts';

/** Long enough to type a password. */
const GREETING_MS = 90_000;
const EXIT_MS = 1000;
const MAX_TEXT = 20_000;
/** OpenSSH's words. Each such try counts towards a ban, or cannot pass without a person. */
const LOGIN_REFUSED =
  /Permission denied \((publickey|password|keyboard|gssapi|hostbased)|Too many authentication failures|Host key verification failed/;

export type LinkCommand = {
  command: string[];
  env?: NodeJS.ProcessEnv;
  /** Gets what the command prints on standard error. Without it, the command also gets no console on Windows. */
  onStderr?: (text: string) => void;
};

export type Connection = {
  channel: Channel<unknown, FromLender>;
  /** Stands for the other machine's state folder, and cannot be claimed by a third. */
  borrower: string;
  hostname: string;
  /** Ends the command, and gives the reason for a link that has dropped. */
  end(): Promise<Failure>;
};

type RunningCommand = {
  child: ChildProcessWithoutNullStreams;
  /** Why the program could not be started, if it could not. */
  startError?: unknown;
  /** The end of what it has printed on standard error. */
  complaint: string;
  stop(): void;
  /** Gives it a moment to end by itself and say why, then stops it. */
  ended(): Promise<void>;
};

function startCommand({ command, env, onStderr }: LinkCommand, signal: AbortSignal): RunningCommand {
  const [program = '', ...args] = command;
  // Without WSL_UTF8, wsl.exe prints its own errors in UTF-16.
  const options = { env: { ...process.env, ...env, WSL_UTF8: '1' }, windowsHide: !onStderr };
  const child = spawn(program, [...args, 'borrow'], options) as ChildProcessWithoutNullStreams;
  const closed = new Promise((resolve) => child.on('close', resolve));

  function stop(): void {
    signal.removeEventListener('abort', stop);
    child.kill();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }
  async function ended(): Promise<void> {
    await Promise.race([closed, sleep(EXIT_MS, undefined, { ref: false })]);
    stop();
  }

  const running: RunningCommand = { child, complaint: '', stop, ended };
  child.on('error', (error) => (running.startError = error));
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    running.complaint = (running.complaint + text).slice(-MAX_TEXT);
    onStderr?.(text);
  });
  signal.addEventListener('abort', stop);
  return running;
}

/** All that is printed up to dualbrain's greeting, or until the command ends or takes too long. */
async function readToGreeting(output: Readable): Promise<string> {
  const timer = startTimer(GREETING_MS, () => output.destroy());
  let printed = '';
  try {
    for await (const bytes of output.iterator({ destroyOnReturn: false })) {
      printed += String(bytes);
      if (ANY_GREETING.test(printed) || printed.length > MAX_TEXT) break;
    }
  } catch {
    // It was stopped, or took too long.
  }
  timer.clear();
  return printed;
}

export async function connectLink(link: LinkCommand, signal: AbortSignal): Promise<Connection> {
  const running = startCommand(link, signal);
  const { child } = running;
  const printed = await readToGreeting(child.stdout);
  const greeting = ANY_GREETING.exec(printed);
  if (!greeting) {
    await running.ended();
    if (signal.aborted) throw new Failure('link_failed', 'The link was stopped.', '');
    throw noGreeting(link, running, printed);
  }
  const fault = greetingFault(greeting);
  if (fault) {
    running.stop();
    throw fault;
  }

  const channel = openWire<unknown, FromLender>(child.stdout, child.stdin);
  channel.send({ type: 'hello' });
  const hello = fromBorrower.safeParse((await channel.messages.next()).value).data;
  const end = async (cause = 'The link dropped.', fix = ''): Promise<Failure> => {
    channel.close();
    await running.ended();
    return new Failure('link_failed', cause + quote(running.complaint), fix);
  };
  if (hello?.type === 'hello')
    return { channel, borrower: digest(hello.secret).slice(0, 32), hostname: hello.hostname, end };
  throw await end(
    'dualbrain started there, but heard nothing.',
    'The command must pass its input on: give `docker exec` the option -i, and `ssh` no -n.',
  );
}

function quote(text: string): string {
  const last = text.trim().split(/\r?\n/).slice(-3).join(' ').slice(-300);
  return last && ` The command said: ${JSON.stringify(last)}.`;
}

function noGreeting({ command }: LinkCommand, running: RunningCommand, printed: string): Failure {
  const { startError, complaint, child } = running;
  if (startError) {
    const cause = `${command[0]} cannot be started on this machine (${systemCode(startError)}).`;
    return new Failure('link_program_missing', cause, 'Install it, or give its full path.');
  }
  const status = child.exitCode;
  const said = quote(complaint.trim() || printed);
  if (LOGIN_REFUSED.test(complaint)) return new Failure('link_login_refused', ERRORS.link_login_refused.cause + said);
  if (said.includes("unknown command 'borrow'")) return otherRelease('is too old to be linked');
  // A shell's statuses for a program that cannot be found or run, and the words of cmd.exe and wsl.exe for it.
  if (status === 126 || status === 127 || /is not recognized|execvpe/.test(said)) {
    return new Failure('link_program_missing', `dualbrain or Node was not found on the other machine.${said}`);
  }
  const what =
    status === null ? 'did not start dualbrain in time' : `ended with status ${status} before dualbrain started`;
  return new Failure('link_failed', `The link's command ${what}.${said}`);
}

function greetingFault(greeting: RegExpExecArray): Failure | undefined {
  const [, protocol, version, carriageReturn] = greeting;
  const { index, input } = greeting;
  if (carriageReturn) {
    return new Failure(
      'link_noise',
      'The command gave dualbrain a terminal, which alters what passes.',
      'Leave out its option -t.',
    );
  }
  if (index > 0)
    return new Failure('link_noise', `Other text came before dualbrain's own.${quote(input.slice(0, index))}`);
  return protocol === PROTOCOL ? undefined : otherRelease(`is ${version?.slice(0, 40)}`);
}

function otherRelease(theirs: string): Failure {
  const cause = `This dualbrain is ${VERSION}, and the one on the other machine ${theirs}.`;
  return new Failure('version_mismatch', cause, 'Install the same release on both, and run `dualbrain setup` on each.');
}
