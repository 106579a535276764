import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromFrames, toFrames } from '../../shared/chunks.ts';

const MIB = 1024 * 1024;

function throughChrome(messages) {
  const received = [];
  const receive = fromFrames((message) => received.push(message));
  for (const frame of messages.flatMap(toFrames)) {
    const bytes = Buffer.from(JSON.stringify(frame));
    expect(bytes.length).toBeLessThanOrEqual(MIB);
    expect(frame.json?.isWellFormed() ?? true).toBe(true);
    receive(JSON.parse(bytes.toString()));
  }
  return received;
}

test('a message of any size and script arrives whole, in frames that Chrome accepts', () => {
  const unit = fc.constantFrom('a', '中', '😀', '"', '\\', '\n', '\u0001', 'é😀');
  const text = fc
    .tuple(fc.string({ maxLength: 3 }), unit, fc.integer({ min: 0, max: 800_000 }))
    .map(([start, repeated, count]) => start + repeated.repeat(count));
  fc.assert(
    fc.property(text, (body) => {
      const messages = [{ type: 'large', body }, { type: 'small' }];
      expect(JSON.stringify(throughChrome(messages)) === JSON.stringify(messages)).toBe(true);
    }),
    { numRuns: 40 },
  );
});

test('an emoji on the edge of a frame is not cut in two', () => {
  for (const start of ['', 'x']) {
    const message = { type: 'large', body: start + '😀'.repeat(400_000) };
    expect(toFrames(message).length).toBeGreaterThan(1);
    expect(throughChrome([message])[0].body === message.body).toBe(true);
  }
});
