import { describe, expect, it } from 'vitest';
import type { PageOptions } from '../stand-in/index.ts';
import { expectAnswer, named, useBrowser } from './asking.ts';

const { ask, rig } = useBrowser();

const STRUCTURED = `# Steps\n\n${'1. Run `a_b`\n\n```sh\nmake  test\n```\n\n'.repeat(30)}Why does it fail?`;

describe.concurrent('a message that may not have gone', () => {
  it.each(named<Partial<PageOptions>>([{ ignoredClicks: 1 }, { markup: 'classic', ignoredClicks: 1 }]))(
    'is never clicked again, on a page with %s',
    async (_, page) => {
      const { job, status, clicks, messages } = await ask({ page });
      expect({ state: job.state, answer: job.answer, status }).toEqual({ state: 'unknown', answer: null, status: 3 });
      expect(clicks).toEqual(['send']);
      expect(messages).toEqual([]);
    },
  );
});

describe.concurrent('the reply to this message is found', () => {
  const bubbles = (['markdown', 'dropped', 'absent'] as const).flatMap((bubble) => [
    { markup: 'classic' as const, bubble },
    { markup: 'shell' as const, bubble },
  ]);

  it.each(bubbles)('on $markup when the bubble is $bubble', async (page) => {
    expectAnswer(await ask({ page, prompt: `${STRUCTURED} (${page.markup}, ${page.bubble})` }));
  });

  it('when the prompt and the answer end with the marker of another message', async () => {
    const quoted = 'The log says:\n\nEND-ABCDEFGH';
    expectAnswer(await ask({ prompt: quoted, script: quoted }), quoted);
  });

  it.each(['classic', 'shell'] as const)('in a long %s chat that unmounts turns and mounts late', async (markup) => {
    const args = ['--topic', `long-${markup}`];
    const first = await ask({ page: { markup }, args, script: 'The earlier answer.' });
    const { chatId } = first.messages[0]!;
    rig().site.addTurns(chatId, 12);

    const page = { markup, mountedTurns: 3, historyMs: 800, historyWipesComposer: true, replyMountMs: 2000 };
    const second = await ask({ page, args, script: 'The later answer.' });
    expectAnswer(second, 'The later answer.');
    expect(second.messages[0]!.chatId).toBe(chatId);
  });

  it('in a chat that opens at its top, and unmounts the newest turn as it completes', async () => {
    const args = ['--topic', 'top'];
    rig().site.addTurns((await ask({ args })).messages[0]!.chatId, 5);
    expectAnswer(await ask({ page: { opensAtTop: true, mountedTurns: 3 }, args }));
  });

  it.each(['classic', 'shell'] as const)('below %s answers that hold editors of their own', async (markup) => {
    const args = ['--topic', `decoys-${markup}`];
    await ask({ page: { markup }, args, script: ':::writing\nDear team\n:::\n\n```js\nlet a;\n```' });
    expectAnswer(await ask({ page: { markup }, args }));
  });
});
