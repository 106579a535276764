// Starts a link's command, and tells what is wrong if no dualbrain of this protocol answers on it.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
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

export async function connectLink({ command, env, onStderr }: LinkCommand, signal: AbortSignal): Promise<Connection> {
  const [program = '', ...args] = command;
  // Without WSL_UTF8, wsl.exe prints its own errors in UTF-16.
  const options = { env: { ...process.env, ...env, WSL_UTF8: '1' }, windowsHide: !onStderr };
  const child = spawn(program, [...args, 'borrow'], options) as ChildProcessWithoutNullStreams;
  const closed = new Promise((resolve) => child.on('close', resolve));
  let [printed, complaint] = ['', ''];
  let startError: unknown;
  child.on('error', (error) => (startError = error)).stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-MAX_TEXT);
    onStderr?.(text);
  });

  function stop(): void {
    signal.removeEventListener('abort', stop);
    child.kill();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }
  async function ended(): Promise<string> {
    await Promise.race([closed, sleep(EXIT_MS, undefined, { ref: false })]);
    stop();
    return quote(complaint.trim() || printed.replace(ANY_GREETING, ''));
  }
  signal.addEventListener('abort', stop);

  const timer = startTimer(GREETING_MS, () => child.stdout.destroy());
  try {
    for await (const bytes of child.stdout.iterator({ destroyOnReturn: false })) {
      printed += String(bytes);
      if (ANY_GREETING.test(printed) || printed.length > MAX_TEXT) break;
    }
  } catch {
    // It was stopped, or took too long.
  }
  timer.clear();

  const greeting = ANY_GREETING.exec(printed);
  if (!greeting) {
    const said = await ended();
    if (signal.aborted) throw new Failure('link_failed', 'The link was stopped.', '');
    if (startError)
      throw new Failure(
        'link_program_missing',
        `${program} cannot be started on this machine (${systemCode(startError)}).`,
        'Install it, or give its full path.',
      );
    if (LOGIN_REFUSED.test(complaint)) throw new Failure('link_login_refused', ERRORS.link_login_refused.cause + said);
    throw noGreeting(child.exitCode, said);
  }
  const fault = greetingFault(greeting);
  if (fault) {
    stop();
    throw fault;
  }

  const channel = openWire<unknown, FromLender>(child.stdout, child.stdin);
  channel.send({ type: 'hello' });
  const hello = fromBorrower.safeParse((await channel.messages.next()).value).data;
  const end = async (cause = 'The link dropped.', fix = ''): Promise<Failure> => {
    channel.close();
    return new Failure('link_failed', `${cause}${await ended()}`, fix);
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

function noGreeting(status: number | null, said: string): Failure {
  if (said.includes("unknown command 'borrow'")) return otherRelease('is too old to be linked');
  // A shell's statuses for a program that cannot be found or run, and the words of cmd.exe and wsl.exe for it.
  if (status === 126 || status === 127 || /is not recognized|execvpe/.test(said)) {
    return new Failure('link_program_missing', `dualbrain or Node was not found on the other machine.${said}`);
  }
  const what =
    status === null ? 'did not start dualbrain in time' : `ended with status ${status} before dualbrain started`;
  return new Failure('link_failed', `The link's command ${what}.${said}`);
}

function greetingFault({
  1: protocol,
  2: version,
  3: carriageReturn,
  index,
  input,
}: RegExpExecArray): Failure | undefined {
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
