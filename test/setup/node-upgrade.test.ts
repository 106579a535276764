// As Homebrew upgrades Node: the old one is deleted, or loses a library, and a new one is on PATH.
import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../shared/identity.ts';
import { openChannel } from '../../native-host/system/channel.ts';
import { startGateway } from '../support/gateway.ts';
import { connectAgent } from '../support/mcp.ts';
import { CLI } from '../support/sandbox.ts';
import { run } from './run.ts';
import { newUser, read } from './support.ts';

const LOSSES = {
  deleted: (node: string) => rmSync(node),
  broken: (node: string) => writeFileSync(node, '#!/bin/sh\necho dyld: Library not loaded >&2\nexit 134'),
};

test.runIf(process.platform !== 'win32').each(Object.entries(LOSSES))(
  'a running server, a running host and the launchers go on with the Node on PATH once theirs is %s',
  async (_, lose) => {
    const user = newUser();
    const gateway = await startGateway();
    onTestFinished(() => gateway.stop());
    const [old, upgraded, started] = ['old/node', 'new/node', 'started'].map((path) => join(user.dir, path));
    for (const [node, first] of [
      [old!, ''],
      [upgraded!, `echo "$2" >> '${started}'`],
    ] as const) {
      mkdirSync(dirname(node));
      writeFileSync(node, `#!/bin/sh\n${first}\nexec '${process.execPath}' "$@"`, { mode: 0o755 });
    }
    // Homebrew's own folder comes first on PATH, and may still lead to the old one.
    user.env.PATH = `${dirname(old!)}:${dirname(upgraded!)}:${user.env.PATH}`;
    writeFileSync(join(user.dir, 'as-old.cjs'), `process.execPath = ${JSON.stringify(old)};`);
    const withOld = (...args: string[]) => ['--require', join(user.dir, 'as-old.cjs'), CLI, ...args];

    await run(process.execPath, withOld('setup'), user);
    await user.run(['provider', 'set', 'test', '--base-url', gateway.url, '--model', 'm', '--tool', 'web_search']);
    const agent = await connectAgent(user, { server: { command: process.execPath, args: withOld('mcp') } });
    onTestFinished(agent.close);
    const host = spawn(process.execPath, withOld('native'), { env: user.env });
    onTestFinished(() => void host.kill());
    const popup = openChannel<any, object>(host.stdout, host.stdin);
    lose(old!);

    expect((await agent.finish('web_search', { query: 'q' })).text).toContain('An answer.');
    popup.send({ type: 'popup', message: { type: 'call', id: '1', operation: 'project choices', input: {} } });
    for await (const { message } of popup.messages) {
      if (message?.type !== 'result') continue;
      expect(message).toEqual({ type: 'result', id: '1', value: expect.anything() });
      break;
    }
    expect((await run(join(user.program, 'bin/dualbrain'), ['--version'], user)).stdout.trim()).toBe(VERSION);
    expect(read(started!).split('\n').filter(Boolean)).toEqual(['worker', 'popup', '--version']);
  },
);
