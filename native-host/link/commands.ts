// What `link`, `link --save`, `link list` and `link remove` do and say.
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorInfo, ERRORS, Failure } from '../../shared/errors/index.ts';
import type { LinkStatus } from '../../shared/popup-messages.ts';
import { printable } from '../../shared/printable.ts';
import { requireBrowser } from '../browser/browsers.ts';
import { edit } from '../jobs/edit.ts';
import { timeoutSignal } from '../system/timer.ts';
import { connectLink } from './connect.ts';
import { variablesToSave } from './environment.ts';
import { lend } from './lend.ts';
import { linkStatuses } from './report.ts';
import { linksFile } from './saved.ts';

const START_MS = 30_000;

type LinkReply = { json: unknown; text: string };

const say = (text: string): void => void process.stderr.write(printable(text));

export async function linkNow(command: string[], signal: AbortSignal): Promise<LinkReply> {
  await requireBrowser();
  const onStatus = ({ name, up, error }: LinkStatus): void =>
    say(
      up
        ? `Linked to ${name}. Its jobs now use this browser. Ctrl-C ends the link.\n`
        : `${error?.message} Trying again.\n`,
    );
  await lend({ command, onStderr: say, onStatus }, signal);
  return { json: null, text: 'The link has ended.' };
}

export async function saveLink(name: string, given: string[], signal: AbortSignal): Promise<LinkReply> {
  const [program = '', ...args] = given;
  const command = [/[\\/]/.test(program) ? resolve(program) : program, ...args];
  await (await connectLink({ command, onStderr: say }, signal)).end();

  const before = linksFile.read().links[name];
  const { kept, secrets } = variablesToSave(process.env);
  const link = { command, env: kept, savedAt: Date.now() };
  await edit(() => linksFile.set(['links', name], link));
  const status = await firstStatus(link.savedAt, signal);
  if (status?.error) {
    await edit(() => linksFile.set(['links', name], before));
    throw notSaved(status.error, secrets);
  }
  const when = status ? 'It is up, and comes back whenever the browser runs.' : 'It comes up when the browser runs.';
  return { json: { name, command, up: status !== undefined }, text: `Saved the link ${name}. ${when}` };
}

/** The command has just worked in the terminal, so the cause lies in what differs for a saved link. */
function notSaved({ code, message }: ErrorInfo, secrets: string[]): Failure {
  if (code === 'link_exists') return new Failure(code, `The link was not saved. ${message}`, '');
  const reason = message.replace(ERRORS[code].fix, '').trim();
  const cause = `The link was not saved: its command works in this terminal, but not when the browser starts it. ${reason}`;
  if (code === 'link_login_refused')
    return new Failure(
      code,
      cause,
      'A saved link cannot ask for a password. Use an SSH key, and load it with `ssh-add`.',
    );
  const lacking =
    secrets.length > 0 ? ` It does not get these variables, which may hold secrets: ${secrets.join(', ')}.` : '';
  return new Failure(code, cause, `A saved link starts in your home folder, and cannot ask for input.${lacking}`);
}

/** Nothing, if no host has tried the link. */
async function firstStatus(savedAt: number, signal: AbortSignal): Promise<LinkStatus | undefined> {
  for (const late = timeoutSignal(START_MS); !late.aborted && !signal.aborted; await sleep(100)) {
    const statuses = await linkStatuses();
    const status = statuses?.find((each) => each.savedAt === savedAt);
    if (status || !statuses) return status;
  }
  return undefined;
}

export async function listLinks(): Promise<LinkReply> {
  const statuses = await linkStatuses();
  const saved = Object.entries(linksFile.read().links).map(([name, { command, savedAt }]) => {
    const { up = false, error = null } = statuses?.find((each) => each.name === name && each.savedAt === savedAt) ?? {};
    return { name, command, up, error };
  });
  const unsaved = (statuses ?? [])
    .filter(({ savedAt }) => savedAt === undefined)
    .map(({ name, up, error = null }) => ({ name, command: null, up, error }));
  const links = [...saved, ...unsaved];
  const lines = links.map(({ name, command, up, error }) => {
    const why = up ? '' : `\n  ${error?.message ?? (statuses ? 'It is connecting.' : 'No browser is running.')}`;
    return `${name}  ${up ? 'up' : 'down'}  ${command?.join(' ') ?? '(in a terminal)'}${why}`;
  });
  return { json: links, text: lines.join('\n') || 'No links. `dualbrain link --save NAME -- COMMAND` adds one.' };
}

export async function removeLink(name: string): Promise<LinkReply> {
  if (!Object.hasOwn(linksFile.read().links, name))
    throw new Failure('usage', `There is no saved link named ${name}.`, '`dualbrain link list` shows them.');
  await edit(() => linksFile.set(['links', name], undefined));
  return { json: { name }, text: `Removed the link ${name}.` };
}
