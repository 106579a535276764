// The zip of the repository, from the CLI through the browser to the stand-in.
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { asUser, startLink } from '../link/support.ts';
import { approve, askFor, BUGGY, START } from '../review/replies.ts';
import type { Message, Step } from '../stand-in/index.ts';
import { allowArchive, tokenIn, unzip } from '../support/archive.ts';
import { createSandbox } from '../support/sandbox.ts';
import { useBrowser } from './asking.ts';

const { rig } = useBrowser();
beforeEach(() => rig().reset());

async function run(args: string[], user = rig().sandbox) {
  const { root, write } = user.repository(START);
  write(BUGGY);
  allowArchive(user.state, root);
  return (await user.json(args, { cwd: root })).value;
}

const tokenOf = ({ uploads }: Message) => tokenIn(uploads[0]!.bytes);

/** The project's own text may read like one of the page's errors, and is then the last thing that the turn shows. */
const SEARCHING: Step[] = [
  { runs: [{ code: 'grep -rh limit repository', output: "You've reached your upload limit." }], stop: false },
  { wait: 2500 },
];

test('a plan that searched the zip and cites its files is whole, and holds nothing of the tool rows', async () => {
  rig().site.reply((message) => [
    ...SEARCHING,
    `${tokenOf(message)}\n\nEdit [[made src/cart.js:5]] and [the rate](sandbox:/mnt/data/repository/src/tax.js).`,
  ]);
  const job = await run(['ask', 'Add a discount.', '--mode', 'plan']);
  expect(job).toMatchObject({ error: null, notes: [], messages: 1 });
  expect(job.answer).toMatch(/^Edit src\/cart\.js:5 and \[?the rate\S*$/);
  expect(job.incomplete).toBeFalsy();
  const [zip] = rig().site.messages[0]!.uploads;
  expect([zip!.type, unzip(zip!.bytes)['repository/src/cart.js']]).toEqual(['application/zip', BUGGY['src/cart.js']]);
});

test('a review that searched the zip takes one message, on the classic page and over a link too', async () => {
  const far = createSandbox();
  const link = await startLink(rig().sandbox, asUser(far));
  onTestFinished(async () => {
    await link.stop();
    far.dispose();
  });
  await expect.poll(async () => (await far.json(['status'])).value.browser.connected).toBe(true);
  rig().site.use({ markup: 'classic' });
  rig().site.reply((message) => [...SEARCHING, `${tokenOf(message)}\n\n${approve(message)}`]);
  expect(await run(['review'], far)).toMatchObject({ error: null, verdict: 'approved', notes: [], messages: 1 });
});

test.each([
  ['the upload fails', 'fails', 0, 'did not take the archive'],
  ['the upload vanishes', 'vanishes', 0, 'does not show that the archive was opened'],
  ['the sandbox does not work', 'works', 1, 'does not show that the archive was opened'],
] as const)('when %s, the review goes on with evidence', async (_, upload, received, note) => {
  const { site } = rig();
  site.use({ upload });
  const failing = { runs: [{ code: 'unzip repository.zip', output: 'ClientError' }] };
  site.reply((message) => [failing, askFor({ type: 'read_file', path: 'src/tax.js' })(message)], approve);
  expect(await run(['review'])).toMatchObject({ verdict: 'approved', notes: [expect.stringContaining(note)] });
  expect(site.messages.map(({ uploads }) => uploads.length)).toEqual([received, 0]);
  expect(site.messages[1]!.text).toContain('export const TAX');
});
