import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import which from 'which';
import { EXTENSION_ID, HOST_NAME, PROTOCOL, VERSION } from '../../shared/identity.ts';
import { createSandbox, DIST, type Files, type Sandbox } from '../support/sandbox.ts';

export const MANIFEST = `NativeMessagingHosts/${HOST_NAME}.json`;
export const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
export const readJson = (...path: string[]) => JSON.parse(read(...path));

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Every folder and file below `folder`, with its content. */
export function contents(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(folder, path), entry.isFile() ? readFileSync(path, 'latin1') : null] as const;
  });
  return Object.fromEntries(entries);
}

/** A folder to be all of PATH, so that the agents of whoever runs the tests are not found. */
export function pathWith(sandbox: Sandbox, ...programs: string[]) {
  const folder = join(sandbox.dir, ['path', ...programs].join('-'));
  mkdirSync(folder);
  for (const name of programs) symlinkSync(which.sync(name), join(folder, name));
  return folder;
}

/** A user for one test, with `files` in their home folder, and a state folder whose name is hard to quote. */
export function newUser(files: Files = {}) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.dispose);
  const state = join(sandbox.dir, `张 伟's $HOME "state"`);
  Object.assign(sandbox.env, { DUALBRAIN_HOME: state, PATH: pathWith(sandbox, 'git') });
  writeFiles(sandbox.home, files);
  return { ...sandbox, state, program: join(state, 'program') };
}

/** Makes the scripts below `folder` speak another protocol. */
export function speakProtocol(folder: string, protocol: string) {
  const scripts = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.js'));
  for (const name of scripts) writeFileSync(join(folder, name), read(folder, name).replaceAll(PROTOCOL, protocol));
}

/** The build as another release of it would be: another version, and other names for the host's chunks. */
export function otherRelease(folder: string, version: string, protocol = PROTOCOL) {
  cpSync(DIST, folder, { recursive: true });
  speakProtocol(folder, protocol);
  const chunks = readdirSync(join(folder, 'host'));
  for (const file of ['cli.js', 'extension/manifest.json', ...chunks.map((name) => `host/${name}`)]) {
    const text = read(folder, file).replaceAll(new RegExp(`(["\`])${VERSION}\\1`, 'g'), `"${version}"`);
    writeFileSync(
      join(folder, file),
      chunks.reduce((all, name) => all.replaceAll(`/${name}`, `/${version}-${name}`), text),
    );
  }
  for (const name of chunks) renameSync(join(folder, 'host', name), join(folder, 'host', `${version}-${name}`));
  const manifest = readJson(folder, 'extension/manifest.json');
  const [from, to] = [manifest.background.service_worker, manifest.background.service_worker.replace(VERSION, version)];
  renameSync(join(folder, 'extension', from), join(folder, 'extension', to));
  manifest.background.service_worker = to;
  writeFileSync(join(folder, 'extension/manifest.json'), JSON.stringify(manifest));
  return join(folder, 'cli.js');
}

/** Makes a closed browser treat the extension as Load unpacked does. From the command line, it is installed anew at each start. */
export function recordAsUnpacked(profile: string) {
  const UNPACKED = 4;
  const preferences = readJson(profile, 'Default/Preferences');
  preferences.extensions.settings[EXTENSION_ID].location = UNPACKED;
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify(preferences));
}

/** A model that repeats the message's code block. */
export const echo = ({ text }: { text: string }) => /```python[^]*\n```/.exec(text)![0];
