import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import type { Upload } from '../../native-host/models/model.ts';
import { DEFAULT_ANSWER, type PageOptions } from '../stand-in/index.ts';
import { named, useBrowser } from './asking.ts';
import { openChat } from './chatting.ts';

const { rig } = useBrowser();
beforeEach(() => rig().reset());

function upload(name: string, mediaType: string, size: number): Upload {
  const file = join(rig().sandbox.dir, name);
  writeFileSync(file, randomBytes(size));
  return { name, mediaType, file };
}
const twoFiles = (size = 54) => [
  upload('屏幕 shot.png', 'image/png', size),
  upload('spec.pdf', 'application/pdf', 300),
];
const lastChipCount = () => rig().site.events.findLast(({ type }) => type === 'chips')?.detail;

function expectReceived(uploads: Upload[]): void {
  const received = rig().site.messages[0]!.uploads.map((one) => [one.name, one.type, one.bytes.toString('base64')]);
  expect(received).toEqual(uploads.map(({ name, mediaType, file }) => [name, mediaType, readFileSync(file, 'base64')]));
}

describe('files arrive whole with their message, and not with the next', () => {
  it.each(
    named<Partial<PageOptions>>([
      { uploadMs: [2500, 1000], uploadName: 'counter' },
      { markup: 'classic', locale: 'xx', uploadName: 'webp', upload: 'second-try' },
      { mutation: { seed: 1, kinds: ['rename-all'] }, sendType: 'button', uploadName: 'counter' },
    ]),
  )('on a page with %s', async (_, page) => {
    rig().site.use(page);
    const uploads = twoFiles(2_000_000);
    const chat = openChat(rig());
    expect((await chat.say('What is wrong here?', { uploads })).text).toBe(DEFAULT_ANSWER);
    await chat.say('And then?');
    await chat.close();
    expectReceived(uploads);
    expect(rig().site.messages.map((message) => message.uploads.length)).toEqual([2, 0]);
    expect(rig().site.clicks).toEqual(['send', 'send']);
  });

  it('once each, when the tab is reloaded and the page brings them back', async () => {
    const { site } = rig();
    site.use({ savesUploads: true, pictureChip: 'button', locale: 'zh' });
    const uploads = twoFiles();
    const chat = openChat(rig());
    const answer = chat.say('What is wrong here?', { uploads });
    await expect.poll(() => site.draftFiles).toHaveLength(2);
    site.tell({ do: 'reload' });
    await answer;
    await chat.close();
    expectReceived(uploads);
    expect(site.messages).toHaveLength(1);
  });
});

describe('a message whose files did not all arrive is not sent, and leaves none attached', () => {
  it.each([
    ['fails', /could not upload 屏幕 shot.png/],
    ['toast', /refused an upload|did not take/],
    ['ignored', /did not take 屏幕 shot.png/],
  ] as const)('when the upload %s', async (outcome, why) => {
    rig().site.use({ upload: outcome, locale: 'xx' });
    const chat = openChat(rig());
    await expect(chat.say('Look.', { uploads: twoFiles() })).rejects.toMatchObject({
      code: 'upload_failed',
      message: expect.stringMatching(why),
    });
    await chat.close();
    expect([rig().site.messages, chat.saved.at(-1)?.delivery]).toEqual([[], 'unsent']);
    await expect.poll(() => lastChipCount() ?? '0').toBe('0');
  });

  it('when it is cancelled during an upload that never ends', async () => {
    rig().site.use({ upload: 'hangs' });
    const cancel = new AbortController();
    const chat = openChat(rig(), { signal: cancel.signal });
    const answer = chat.say('Look.', { uploads: twoFiles() });
    await expect.poll(lastChipCount).toBe('2');
    cancel.abort(new Error('Cancelled'));
    await expect(answer).rejects.toThrow('Cancelled');
    await chat.close();
    expect(rig().site.messages).toEqual([]);
    await expect.poll(lastChipCount).toBe('0');
  });
});

it('a file that a person left attached is neither sent nor removed', async () => {
  rig().site.use({ savesUploads: true });
  const theirs = [{ id: 'theirs', name: 'passport.png' }];
  rig().site.draftFiles = theirs;
  const chat = openChat(rig());
  await expect(chat.say('Look.', { uploads: twoFiles() })).rejects.toThrow(/holds an attachment/);
  await chat.close();
  expect([rig().site.messages, rig().site.clicks, rig().site.draftFiles]).toEqual([[], [], theirs]);
});
