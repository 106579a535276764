import { PAGE_HEADER, type Report } from '../protocol.ts';
import { boot } from './setup.ts';

/** The most that a request which outlives its page may carry is 64 KiB, shared by all such requests. */
const KEEPALIVE_LENGTH = 4000;

export function call(name: string, value: unknown, outlivesPage = false): Promise<Response> {
  const body = JSON.stringify(value);
  const keepalive = outlivesPage && body.length < KEEPALIVE_LENGTH;
  return fetch(`/backend-api/${name}`, { method: 'POST', headers: { [PAGE_HEADER]: `${boot.page}` }, body, keepalive });
}

/** A call whose answer does not matter. */
export function notify(name: string, value: unknown): void {
  call(name, value, true).catch(() => {});
}

/** Hands over each line of a streamed response. Resolves when the stream ends or breaks. */
export async function follow<T>(name: string, value: unknown, onLine: (line: T) => void): Promise<void> {
  const response = await call(name, value).catch(() => null);
  const reader = response?.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (;;) {
    const chunk = await reader?.read().catch(() => null);
    if (!chunk || chunk.done) return;
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop()!;
    for (const line of lines) onLine(JSON.parse(line));
  }
}

export function reportOf(type: Report['type'], detail?: string): Report {
  return { type, detail, url: location.href, visibility: document.visibilityState };
}

export function report(type: Report['type'], detail?: string): void {
  notify('report', reportOf(type, detail));
}
