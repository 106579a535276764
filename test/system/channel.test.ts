import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { openChannel } from '../../native-host/system/channel.ts';
import { connect, isListening, listen } from '../../native-host/system/sockets.ts';

async function encode(messages: unknown[]) {
  const output = new PassThrough();
  const channel = openChannel(new PassThrough(), output);
  for (const message of messages) channel.send(message);
  channel.close();
  return buffer(output);
}

async function decode(pieces: Buffer[]) {
  const messages = [];
  for await (const message of openChannel(Readable.from(pieces), new PassThrough()).messages) messages.push(message);
  return messages;
}

test('a frame starts with its length in bytes, as native messaging asks', async () => {
  expect([...(await encode(['你']))]).toEqual([5, 0, 0, 0, 0x22, 0xe4, 0xbd, 0xa0, 0x22]);
});

test('messages arrive whole and in order, wherever the bytes are cut', async () => {
  const messages = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }, { noNullPrototype: true }));
  await fc.assert(
    fc.asyncProperty(messages, fc.array(fc.nat()), async (sent, places) => {
      const bytes = await encode(sent);
      const cuts = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
      expect(await decode(cuts.slice(1).map((cut, index) => bytes.subarray(cuts[index], cut)))).toEqual(sent);
    }),
  );
});

test('half a frame, or stray text, is never taken for a message', async () => {
  expect(await decode([(await encode([1, 123_456])).subarray(0, -2)])).toEqual([1]);
  expect(await decode([Buffer.from('Welcome to the shell\n'), await encode([1])])).toEqual([]);
});

test.each(['', 'deep-'.repeat(30)])(
  "a socket is the user's alone, however deep the state folder (%#)",
  async (depth) => {
    vi.stubEnv('DUALBRAIN_HOME', join(process.env.DUALBRAIN_HOME!, depth));
    const listener = await listen((channel) => channel.send('hello'));
    vi.unstubAllEnvs();
    expect(statSync(listener.address).mode & 0o777).toBe(0o600);
    expect(statSync(dirname(listener.address)).mode & 0o777).toBe(0o700);
    expect((await (await connect(listener.address))?.messages.next())?.value).toBe('hello');
    listener.close();
    expect(await isListening(listener.address)).toBe(false);
  },
);
