import { BROWSERS } from './browsers.ts';
import { isPresent, locate, type Machine } from './machine.ts';

/** What will not work on this machine, and why. */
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
    (env.WSL_DISTRO_NAME || env.WSL_INTEROP) &&
      'This is WSL. A browser on Windows will not connect: it looks for hosts in the Windows registry, and cannot start one here. Use a Linux browser inside WSL, or install dualbrain on Windows. Codex and search work as usual.',
    confined.length > 0 &&
      `${confined.join(' and ')} will not connect: a sandboxed browser cannot start programs outside its sandbox. Use one from a .deb or .rpm package.`,
    (env.FLATPAK_ID || env.SNAP_NAME) &&
      `This command runs inside ${env.FLATPAK_ID ? `the Flatpak ${env.FLATPAK_ID}` : `the Snap ${env.SNAP_NAME}`}, whose folders and Node a browser may not see. If the extension does not connect, run \`dualbrain setup\` from an ordinary terminal.`,
  ].filter((warning): warning is string => Boolean(warning));
}
