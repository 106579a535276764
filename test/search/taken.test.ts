import { afterAll, expect, test, vi } from 'vitest';
import { post } from '../../native-host/search/gateway.ts';
import { startGateway } from '../support/gateway.ts';

const [gateway, stopped] = [await startGateway(), await startGateway()];
stopped.stop();
afterAll(() => gateway.stop());

async function isSafeToRepeat(baseUrl: string) {
  const limits = { totalSeconds: 30, idleSeconds: 30, signal: new AbortController().signal, onNotTaken: vi.fn() };
  await expect(post({ baseUrl, model: 'm', tool: 'none' }, 'chat', {}, limits).next()).rejects.toThrow(/./);
  return limits.onNotTaken.mock.calls.length > 0;
}

test.each([
  [307, true],
  [429, true],
  [503, true],
  [500, false],
  [502, false],
])('after status %i, a request may be sent again: %s', async (status, expected) => {
  gateway.respond = (response) => response.writeHead(status).end();
  expect(await isSafeToRepeat(gateway.url)).toBe(expected);
});

test('a request may be sent again if the connection or its TLS handshake failed', async () => {
  expect(await isSafeToRepeat(stopped.url)).toBe(true);
  expect(await isSafeToRepeat(gateway.url.replace('http', 'https'))).toBe(true);
});
