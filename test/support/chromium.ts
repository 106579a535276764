import { spawn } from 'node:child_process';
import type { Browser } from 'puppeteer-core';
import { findChromium } from './find-chromium.ts';

/** None of these touches background throttling, which the usual automation flags switch off. */
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-dev-shm-usage',
  // These preload two pages of browser UI that a headless run never shows.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  '--password-store=basic',
  '--use-mock-keychain',
  '--window-size=1280,900',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export type Chromium = {
  pid: number;
  /** Needs the debugging pipe. */
  attach(): Promise<Browser>;
  /** Resolves with what Chromium wrote to standard error, once it and all its children are gone. */
  closed: Promise<string>;
  end(signal: 'SIGTERM' | 'SIGKILL'): Promise<void>;
};

async function connect(input: NodeJS.WritableStream, output: NodeJS.ReadableStream): Promise<Browser> {
  const { default: puppeteer } = await import('puppeteer-core');
  const { PipeTransport } = await import('puppeteer-core/internal/node/PipeTransport.js');
  const transport = new PipeTransport(input, output);
  const send = transport.send.bind(transport);
  // Puppeteer has each new target pause until it is released, and a service worker that restarts can miss its release.
  transport.send = (message) =>
    send(message.replace('"waitForDebuggerOnStart":true', '"waitForDebuggerOnStart":false'));
  return puppeteer.connect({ transport, defaultViewport: null });
}

export async function launchChromium(flags: string[], env: NodeJS.ProcessEnv, debug = false): Promise<Chromium> {
  const debugging = debug ? ['--remote-debugging-pipe', '--enable-unsafe-extension-debugging'] : [];
  const headless = flags.some((flag) => flag.startsWith('--display=')) ? [] : ['--headless'];
  const child = spawn(await findChromium(), [...FLAGS, ...headless, ...debugging, ...flags, 'about:blank'], {
    env,
    stdio: ['ignore', 'ignore', 'pipe', ...(debug ? (['pipe', 'pipe'] as const) : [])],
  });
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);

  // Chromium's children inherit standard error, so it closes only when the last of them has exited.
  let log = '';
  child.stderr!.on('data', (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
  const closed = new Promise<string>((resolve) => child.on('close', () => resolve(log)));
  void closed.then(() => process.off('exit', kill));

  const [, , , input, output] = child.stdio;
  return {
    pid: child.pid!,
    attach: () => connect(input as NodeJS.WritableStream, output as NodeJS.ReadableStream),
    closed,
    async end(signal) {
      child.kill(signal);
      const stuck = setTimeout(kill, 10_000);
      await closed;
      clearTimeout(stuck);
    },
  };
}
