import { shellQuote } from '../../shared/text.ts';
import { BROWSERS } from './browsers.ts';
import { launcherPath } from './launchers.ts';
import { isPresent, locate, type Machine } from './machine.ts';

/** What will not work on this machine, and what to do instead. */
export function confinementWarnings(machine: Machine): string[] {
  if (machine.platform !== 'linux') return [];
  const { env } = machine;
  const has = (folder: string, name: string | undefined): boolean =>
    name !== undefined && isPresent(locate(machine, `{home}/${folder}/${name}`));
  const confined = BROWSERS.flatMap(({ name, snap, flatpak }) => [
    ...(has('snap', snap) ? [`${name} (Snap)`] : []),
    ...(has('.var/app', flatpak) ? [`${name} (Flatpak)`] : []),
  ]);
  return [
    linkAdvice(machine),
    confined.length > 0 &&
      `${confined.join(' and ')} will not connect: a sandboxed browser cannot start programs outside its sandbox. Use one from a .deb or .rpm package.`,
    (env.FLATPAK_ID || env.SNAP_NAME) &&
      `This command runs inside ${env.FLATPAK_ID ? `the Flatpak ${env.FLATPAK_ID}` : `the Snap ${env.SNAP_NAME}`}, whose folders and Node a browser may not see. If the extension does not connect, run \`dualbrain setup\` from an ordinary terminal.`,
  ].filter((warning): warning is string => Boolean(warning));
}

/** For a machine whose browser is elsewhere: the command that lends it. The launcher needs no PATH, which neither gives. */
export function linkAdvice(machine: Machine): string | undefined {
  const { WSL_DISTRO_NAME: distro, WSL_INTEROP, SSH_CONNECTION, USER } = machine.env;
  const launcher = launcherPath(machine, 'command');
  // Both cmd.exe and PowerShell take double quotes.
  const quoted = (word: string): string => (/^[\w./@-]+$/.test(word) ? word : `"${word}"`);
  if (distro || WSL_INTEROP) {
    const name = distro?.replaceAll(/[^\w.-]/g, '-').slice(0, 40) ?? 'wsl';
    const words = ['wsl.exe', ...(distro ? ['-d', distro] : []), ...(USER ? ['-u', USER] : []), '-e', launcher];
    return `This is WSL. A browser on Windows cannot start dualbrain here, as it looks for hosts in the Windows registry. To use
that browser, install and set up dualbrain on Windows too, then run this on the Windows side:

  dualbrain link --save ${name} -- ${words.map(quoted).join(' ')}`;
  }
  if (!SSH_CONNECTION) return undefined;
  // ssh gives its words to a shell once more.
  return `If your browser is on the machine that you logged in from, set up dualbrain there too, then run this there, with
your usual ssh destination for HOST:

  dualbrain link --save HOST -- ssh HOST ${quoted(quoted(launcher) === launcher ? launcher : shellQuote(launcher))}`;
}
