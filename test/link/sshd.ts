// A real OpenSSH server on loopback. It lets the account that runs the tests in, with a scratch user's home.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { installFromDebian } from '../support/install.ts';
import type { Sandbox } from '../support/sandbox.ts';

const SSHD = '/usr/sbin/sshd';
const isRoot = process.getuid?.() === 0;

export function hasSshd(): boolean {
  if (!existsSync(SSHD) && isRoot && existsSync('/etc/debian_version')) {
    // Otherwise the package would start a server for the whole network.
    mkdirSync('/etc/ssh', { recursive: true });
    writeFileSync('/etc/ssh/sshd_not_to_be_run', '');
    installFromDebian('openssh-server', 'openssh-client');
  }
  return existsSync(SSHD);
}

export async function startSshd({ dir, home, state }: Sandbox) {
  const [hostKey, userKey] = ['host-key', 'user-key'].map((name) => join(dir, name)) as [string, string];
  for (const key of [hostKey, userKey]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const config = join(dir, 'sshd_config');
  const variables = `"HOME=${home}" "DUALBRAIN_HOME=${state}" "PATH=${process.env.PATH}"`;
  writeFileSync(
    config,
    `HostKey ${hostKey}\nAuthorizedKeysFile ${userKey}.pub\nPasswordAuthentication yes\nKbdInteractiveAuthentication no\nLogLevel VERBOSE\nStrictModes no\nPermitUserRC no\nSetEnv ${variables}\n`,
  );
  if (isRoot) mkdirSync('/run/sshd', { recursive: true });

  // As under inetd, each connection gets a server of its own. The test so holds the sockets, and can cut them.
  const connections = new Set<Socket>();
  let isDown = false;
  let log = '';
  const server = createServer({ noDelay: true }, (socket) => {
    if (isDown) return void socket.destroy();
    const sshd = spawn(SSHD, ['-i', '-e', '-f', config], { stdio: 'pipe' });
    sshd.stderr.on('data', (bytes) => (log += bytes));
    connections.add(socket);
    socket.on('error', () => {}).on('close', () => sshd.stdin.end());
    socket.pipe(sshd.stdin).on('error', () => {});
    sshd.stdout.pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const options = ['IdentitiesOnly=yes', 'StrictHostKeyChecking=no', 'UserKnownHostsFile=/dev/null', 'LogLevel=ERROR'];
  const port = String((server.address() as AddressInfo).port);
  const cut = () => {
    isDown = true;
    for (const socket of connections) socket.destroy();
  };
  return {
    /** What stands for `ssh devbox`. */
    ssh: [
      'ssh',
      '-F',
      '/dev/null',
      '-i',
      userKey,
      '-p',
      port,
      ...options.flatMap((option) => ['-o', option]),
      '127.0.0.1',
    ],
    userKey,
    /** What the servers have logged since the last call. */
    takeLog() {
      const taken = log;
      log = '';
      return taken;
    },
    /** Drops every connection, and refuses new ones until `mend`. */
    cut,
    mend: () => void (isDown = false),
    stop: () => (cut(), server.close()),
  };
}
